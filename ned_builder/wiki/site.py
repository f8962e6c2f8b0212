"""A wiki as its dump's header describes it, and the way that it spells titles."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote, urlsplit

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
# Wikinews and Wikidata are left out: their text is under other licences.
_SHARE_ALIKE_HOST = re.compile(r"[\w-]+\.wik(?:ipedia|tionary|ibooks|iquote|isource|iversity|ivoyage)\.org")
_UNUSUAL_TITLE = re.compile(r"[#_%]|  ")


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
        return ENGLISH_NAMESPACES | {name.lower(): key for key, name in self.namespaces.items() if name}

    def namespace(self, prefix: str) -> int:
        """The namespace of a title that starts with this prefix and a colon."""
        return self._numbers.get(prefix.replace("_", " ").strip().lower(), ARTICLE)

    def title(self, written: str) -> str:
        """The page that a link leads to: "tin_can#History" gives "Tin can"."""
        if _UNUSUAL_TITLE.search(written):
            written = " ".join(unquote(written).partition("#")[0].replace("_", " ").split())
        title = written.strip(" \n").removeprefix(":")
        return title[:1].title() + title[1:] if self.capital_titles and title[:1].islower() else title

    @property
    def is_share_alike(self) -> bool:
        """Whether this is a Wikimedia project whose text is under CC BY-SA."""
        try:
            return bool(_SHARE_ALIKE_HOST.fullmatch(urlsplit(self.base_url).netloc))
        except ValueError:
            return False


ENGLISH = Site()
