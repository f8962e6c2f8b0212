"""A wiki's pages, categories and redirects, read from the tables that `ingest` wrote."""

import glob
from collections.abc import Collection
from functools import cached_property
from typing import Any

lazy import duckdb

from ned_builder.corpus.stage import CORPUS
from ned_builder.errors import NedError
from ned_builder.project.folder import Dataset
from ned_builder.wiki.infobox_fields import Infobox, main_infoboxes, type_key

MAX_REDIRECT_HOPS = 5
_WANTED = "(SELECT unnest(string_split($wanted, chr(10))))"


class CorpusPages:
    """A dataset with no corpus yet is a wiki with no pages."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.is_built = CORPUS.stamp(dataset) is not None

    def __str__(self) -> str:
        return "the corpus" if self.is_built else f"the corpus, which {self.dataset.command('ingest')} builds"

    def redirects(self, titles: Collection[str]) -> dict[str, str]:
        ends = {title: title for title in titles}
        moving = set(titles)
        for _ in range(MAX_REDIRECT_HOPS):
            rows = self._select("redirects", "title, target, to_section", f"title IN {_WANTED}", moving)
            hops = {title: "" if to_section else target for title, target, to_section in rows}
            ends = {title: hops.get(end, end) for title, end in ends.items()}
            moving = set(hops.values()) - {""}
        return {title: end for title, end in ends.items() if end != title}

    def list_wikitext(self, title: str) -> str | None:
        found = self._of_pages("list_wikitext", [title])
        return (found[title] or "") if found else None

    def infoboxes(self, titles: Collection[str]) -> dict[str, list[Infobox]]:
        return self._of_pages("infoboxes", titles)

    def categorised(self, categories: Collection[str]) -> list[str]:
        condition = "list_has_any(categories, string_split($wanted, chr(10)))"
        return sorted(title for (title,) in self._select("pages", "title", condition, categories))

    def with_infobox(self, infobox_type: str) -> list[str]:
        key = type_key(infobox_type)
        spellings = [spelling for spelling in self._infobox_types if type_key(spelling) == key]
        types = "list_transform(infoboxes, lambda box: box.type)"
        rows = self._select(
            "pages", f"title, {types}", f"list_has_any({types}, string_split($wanted, chr(10)))", spellings
        )
        return sorted(
            title
            for title, names in rows
            if any(box["type"] in spellings for box in main_infoboxes([{"type": name} for name in names]))
        )

    @cached_property
    def _infobox_types(self) -> list[str]:
        rows = self._select("pages", "DISTINCT unnest(infoboxes).type", "$wanted = ''", [""])
        return [name for (name,) in rows]

    def _of_pages(self, column: str, titles: Collection[str]) -> dict[str, Any]:
        """Titles are looked up first, so that the long columns are read only from files that have them."""
        files = [
            file for (file,) in self._select("pages", "DISTINCT filename", f"title IN {_WANTED}", titles)
        ]
        return dict(self._select("pages", f"title, {column}", f"title IN {_WANTED}", titles, sorted(files)))

    def _select(
        self,
        table: str,
        columns: str,
        condition: str,
        wanted: Collection[str],
        files: list[str] | None = None,
    ) -> list[Any]:
        files = self._files[table] if files is None else files
        if not files or not wanted:
            return []
        query = f"SELECT {columns} FROM read_parquet(string_split($files, chr(10))) WHERE {condition}"
        try:
            values = {"files": "\n".join(map(glob.escape, files)), "wanted": "\n".join(wanted)}
            return self._connection.execute(query, values).fetchall()
        except duckdb.Error as error:
            raise NedError(
                f"{self.dataset.build / 'corpus' / table} cannot be read ({error!s:.200}). "
                f"Build it again with {self.dataset.command('ingest')}."
            ) from None

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        folder = self.dataset.build / "corpus"
        return {
            table: sorted(map(str, (folder / table).glob("*.parquet"))) if self.is_built else []
            for table in ("pages", "redirects")
        }

    @cached_property
    def _connection(self) -> Any:
        return duckdb.connect()
