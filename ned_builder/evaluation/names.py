"""Which of a release's names a predicted name stands for."""

import unicodedata
from collections.abc import Iterable
from functools import cached_property

from ned_builder.candidates.matching import loose_key
from ned_builder.release.loading import Release

_PLAIN_PUNCTUATION = str.maketrans("‘’“”–—", "''\"\"--")


class NameMatcher:
    def __init__(self, ned: Release) -> None:
        entities = ned.table("entities", ["name", "aliases", "candidate_names"]).to_pylist()
        self.members = {entity["name"] for entity in entities}
        spellings = [
            (spelling, entity["name"])
            for entity in entities
            for spelling in (entity["name"], *entity["aliases"], *entity["candidate_names"])
        ]
        self._aliases = _unambiguous(spellings)
        self._loose_members = _unambiguous((_folded(spelling), name) for spelling, name in spellings)
        self._candidates = set(ned.table("candidates", ["name"])["name"].to_pylist())

    def match(self, name: str, *, cased: bool) -> str | None:
        """A member, another candidate, or None.

        With `cased`, the candidate "china" is not the member "China". Without it, the run's letter case
        tells nothing, so a member comes first.
        """
        if name in self.members:
            return name
        if cased and name in self._candidates:
            return name
        key = _folded(name)
        if member := self._aliases.get(name) or self._loose_members.get(key):
            return member
        return name if name in self._candidates else self._loose_candidates.get(key)

    @cached_property
    def _loose_candidates(self) -> dict[str, str | None]:
        return _unambiguous((_folded(name), name) for name in self._candidates)


def _folded(name: str) -> str:
    plain = unicodedata.normalize("NFC", name).translate(_PLAIN_PUNCTUATION)
    return loose_key(" ".join(plain.casefold().split()))


def _unambiguous(pairs: Iterable[tuple[str, str]]) -> dict[str, str | None]:
    names: dict[str, str | None] = {}
    for key, name in pairs:
        names[key] = name if names.get(key, name) == name else None
    return names
