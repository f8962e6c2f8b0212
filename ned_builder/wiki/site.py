"""A wiki as its dump's header describes it, and the way that it spells titles."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote, urlsplit

from ned_builder.wiki.rare_pattern import RarePattern

MEDIA, ARTICLE, FILE, CATEGORY = -2, 0, 6, 14
# Every wiki accepts the English names beside its own.
ENGLISH_NAMESPACES = {
    "media": MEDIA,
    "special": -1,
    "talk": 1,
    "user": 2,
    "user talk": 3,
    "project": 4,
    "wikipedia": 4,
    "wp": 4,
    "file": FILE,
    "image": FILE,
    "mediawiki": 8,
    "template": 10,
    "help": 12,
    "category": CATEGORY,
    "portal": 100,
}
# Pages get copied between wikis, and a header lists no older names such as Bild.
_BORROWED_NAMESPACES = dict.fromkeys(("datei", "bild", "fichier", "archivo", "imagen"), FILE) | dict.fromkeys(
    ("kategorie", "catégorie", "categoría"), CATEGORY
)
# Wikinews and Wikidata are left out: their text is under other licences.
_SHARE_ALIKE_HOST = re.compile(r"[\w-]+\.wik(?:ipedia|tionary|ibooks|iquote|isource|iversity|ivoyage)\.org")
_SECTION = RarePattern("#", ".*")
_SPACES = re.compile("  +")


@dataclass(frozen=True)
class Site:
    name: str = ""
    database: str = ""
    base_url: str = ""
    language: str = "en"
    namespaces: Mapping[int, str] = field(default_factory=dict)
    capital_titles: bool = True

    @cached_property
    def _numbers(self) -> dict[str, int]:
        own = {name.lower(): key for key, name in self.namespaces.items() if name}
        return _BORROWED_NAMESPACES | ENGLISH_NAMESPACES | own

    def namespace(self, prefix: str) -> int:
        """The namespace of a title that starts with this prefix and a colon."""
        return self._numbers.get(prefix.lower().replace("_", " ").strip(), ARTICLE)

    def title(self, written: str) -> str:
        """The page that a link leads to: "tin_can#History" gives "Tin can"."""
        return self.titles([written.replace("\n", " ").strip().removeprefix(":")])[0]

    def titles(self, written: Sequence[str]) -> list[str]:
        """Many titles at once, each on one line."""
        lines = "\n".join(written)
        if "%" in lines:
            lines = "\n".join(
                " ".join(unquote(title).split()) if "%" in title else title for title in written
            )
        lines = _SECTION.sub(lambda _: "", lines).replace("_", " ")
        if "  " in lines:
            lines = _SPACES.sub(" ", lines)
        titles = map(str.strip, lines.split("\n") if written else ())
        if not self.capital_titles:
            return list(titles)
        return [title if title < "a" else title[0].title() + title[1:] for title in titles]

    @property
    def is_share_alike(self) -> bool:
        """Whether this is a Wikimedia project whose text is under CC BY-SA."""
        try:
            return bool(_SHARE_ALIKE_HOST.fullmatch(urlsplit(self.base_url).netloc))
        except ValueError:
            return False


ENGLISH = Site()
