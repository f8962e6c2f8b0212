"""A wiki's pages, categories and redirects, read through its API."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from ned_builder.wiki.api import Api, Json
from ned_builder.wiki.infobox_fields import Infobox
from ned_builder.wiki.prose import read_article
from ned_builder.wiki.site import ARTICLE, CATEGORY

MAX_REDIRECT_HOPS = 5


@dataclass(frozen=True)
class ApiPages:
    api: Api

    def __str__(self) -> str:
        return self.api.url

    def redirects(self, titles: Collection[str]) -> dict[str, str]:
        targets = self._about("titles", titles, lambda page: page["title"], "")
        return {title: target for title, target in targets.items() if target is not None and target != title}

    def list_wikitext(self, title: str) -> str | None:
        return self._wikitexts([title]).get(title) or None

    def infoboxes(self, titles: Collection[str]) -> dict[str, list[Infobox]]:
        texts = self._wikitexts(titles)
        return {title: [*read_article(title, text).infoboxes] for title, text in texts.items() if text}

    def categorised(self, categories: Collection[str]) -> list[str]:
        options = {"cmnamespace": f"{ARTICLE}|{CATEGORY}", "cmlimit": "max"}
        return self._listed(
            "categorymembers", "cmtitle", [f"Category:{name}" for name in categories], options
        )

    def with_infobox(self, infobox_type: str) -> list[str]:
        name = infobox_type.removeprefix("Template:")
        options = {"einamespace": str(ARTICLE), "eilimit": "max"}
        for template in [name] if "box" in name.lower() else [f"Infobox {name}", name]:
            if titles := self._listed("embeddedin", "eititle", [f"Template:{template}"], options):
                return titles
        return []

    def _wikitexts(self, titles: Collection[str]) -> Json:
        return self._about(
            "pages", titles, _wikitext, None, prop="revisions", rvprop="content", rvslots="main"
        )

    def _about(
        self, kind: str, titles: Collection[str], read: Callable[[Json], Any], in_section: Any, **options: str
    ) -> Json:
        """What `read` finds on the page that each title leads to; `in_section` if that is a part of one."""

        def fetch(batch: list[str]) -> Json:
            moves: dict[str, Json] = {}
            found = {}
            for part in self.api.query(titles="|".join(batch), redirects=1, **options):
                moves |= {
                    move["from"]: move for key in ("normalized", "redirects") for move in part.get(key, [])
                }
                pages = part.get("pages", [])
                # Older wikis know only the first format, which keys pages by id.
                for page in pages.values() if isinstance(pages, dict) else pages:
                    if "title" in page and "invalid" not in page and (value := read(page)):
                        found[page["title"]] = value
            ends = {title: _followed(title, moves) for title in batch}
            return {title: found.get(end) if end else in_section for title, end in ends.items()}

        return self.api.cached(kind, [title for title in titles if title and "|" not in title], fetch)

    def _listed(self, module: str, parameter: str, titles: list[str], options: dict[str, str]) -> list[str]:
        def fetch(batch: list[str]) -> Json:
            return {
                title: [
                    f"Category:{page['title'].partition(':')[2]}" if page["ns"] == CATEGORY else page["title"]
                    for part in self.api.query(list=module, **{parameter: title}, **options)
                    for page in part.get(module, [])
                    if page["ns"] in (ARTICLE, CATEGORY)
                ]
                for title in batch
            }

        return [title for listed in self.api.cached(module, titles, fetch).values() for title in listed]


def _followed(title: str, moves: dict[str, Json]) -> str:
    for _ in range(MAX_REDIRECT_HOPS):
        if title in moves:
            if moves[title].get("tofragment"):
                return ""
            title = moves[title]["to"]
    return title


def _wikitext(page: Json) -> str | None:
    revision = (page.get("revisions") or [{}])[0]
    main = revision.get("slots", {}).get("main", revision)
    return main.get("content", main.get("*"))
