"""Entities from a Wikidata JSON dump: an entity a line, plain or packed. Only the wanted lines are parsed."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from ned_builder.corpus.streams import Stream, after_last
from ned_builder.errors import NedError
from ned_builder.runner.progress import progress_bar
from ned_builder.wiki.api import Json
from ned_builder.wiki.wikidata import Site, title_of

STRETCH_BYTES = 4_000_000
_ITEM_ID = re.compile(rb'"id"\s*+:\s*+("Q\d++")')


@dataclass(frozen=True)
class DumpEntities:
    path: Path
    site: Site

    def by_title(self, titles: Collection[str]) -> dict[str, Json]:
        site = re.escape(self.site.id.encode())
        sitelink = re.compile(rb'"%b"\s*+:\s*+\{[^{}]*?"title"\s*+:\s*+("(?:[^"\\]++|\\.)*+")' % site)
        return self._scan("items", titles, sitelink, lambda entity: title_of(entity, self.site))

    def by_id(self, ids: Collection[str]) -> dict[str, Json]:
        return self._scan("labels", ids, _ITEM_ID, lambda entity: entity["id"])

    def _scan(
        self, kind: str, wanted: Collection[str], clue: re.Pattern[bytes], key_of: Callable[[Json], str]
    ) -> dict[str, Json]:
        found: dict[str, Json] = {}
        with progress_bar(f"Reading Wikidata's {kind}", self.path.stat().st_size, "B") as bar:
            stream = Stream(self.path)
            for number, line in enumerate(_lines(stream) if wanted else (), 1):
                try:
                    if line.strip() and not (
                        line.rstrip(b", \r").endswith((b"}", b"]")) or line.strip() == b"["
                    ):
                        raise ValueError
                    if (match := clue.search(line)) and json.loads(match[1]) in wanted:
                        entity = json.loads(line.rstrip(b", \r"))
                        found[key_of(entity)] = entity
                except ValueError, KeyError, TypeError, AttributeError, RecursionError:
                    raise NedError(
                        f"{self.path}, line {number:,}: this is not a whole entity. Give a Wikidata JSON "
                        "dump, which has one entity on each line."
                    ) from None
                if len(found) == len(wanted):
                    break
                bar.update(stream.position - bar.n)
        return found


def _lines(stream: Stream) -> Iterator[bytes]:
    for stretch in stream.stretches(STRETCH_BYTES, after_last(b"\n")):
        yield from stretch.split(b"\n")[:-1]
    yield stream.rest
