"""What a page says, as a value of an attribute. Where that is in doubt there is no value, only the reason."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ned_builder.classes.value_parts import Part, parts, spelt_out, whole
from ned_builder.project.schema import NO, NOT_APPLICABLE, SEPARATOR, YES, Attribute
from ned_builder.wiki.cells import Item
from ned_builder.wiki.entry_names import MONTH

ANYTHING = "*"
MOST_WORDS = 8
SEVERAL = "cells with several values to choose from (see `take` and `multiple`)"
UNKNOWN = "cells with a value that the schema does not know (see `map`)"
DAMAGED = "cells whose source holds an unknown template"

_BOOLEANS = dict.fromkeys(("y", "true", "✓", "✔"), YES) | dict.fromkeys(("n", "false", "✗", "✘"), NO)
_GENERIC_WORDS = re.compile(r"^the | (?:music|language|film|industry|video game)$")
_HEDGE = re.compile(
    r"\b(?:no|not|non|former(?:ly)?|previously|except|until|semi|part(?:ly|ially)|possibly)\b|\?"
)
_YEAR = re.compile(
    r"(?<![\w,.$£€])(?:AD ?(\d{1,4})|(\d{1,4}) ?(?:(B\.?C)|AD|CE)\.?E?|(\d{3,4}))(?![\w']|[,.]\d| years)"
)
# "Xbox 360" and "Atari 2600" stand among dates of release.
_MODEL_NUMBER = re.compile(
    rf"\b(?!{MONTH}|AD|Circa|Around|About|Founded)[A-Z][\w-]++ (?:\d{{3}}|2[1-9]\d\d|[3-9]\d{{3}})\b"
    r"(?! ?(?:AD|B\.?C))"
)
_VAGUE_TIME = re.compile(
    r"century|millennium|\d0'?s|\b(?:before|after|between|or|AH)\b|\bby \d|\?", re.IGNORECASE
)


class Reading(NamedTuple):
    values: tuple[str, ...] = ()
    doubt: str = ""
    unknown: tuple[str, ...] = ()


def _key(text: str) -> str:
    return " ".join(text.replace("–", "-").casefold().split())


class ValueReader:
    """`spellings` are the values that the sheet has: a new one that differs only in case takes theirs."""

    def __init__(self, attribute: Attribute, spellings: Iterable[str] = ()) -> None:
        self.attribute = attribute
        self._spellings = {_key(value): value for value in spellings}
        self._known = _BOOLEANS.copy() if attribute.type == "boolean" else {}
        self._known |= {_key(value): value for value in attribute.vocabulary}
        self._known |= {_key(written): value for written, value in attribute.map.items()}
        self._otherwise = self._known.pop(ANYTHING, None)
        words = sorted(self._known if attribute.values else (), key=len, reverse=True)
        self._known_words = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, words)) or '(?!)'})(?![\w-])")

    def read_items(self, items: Sequence[Item]) -> Reading:
        if any(item.holes for item in items):
            return Reading(doubt=DAMAGED)
        found: list[Part] = []
        for item in items:
            if self.attribute.type == "year":
                found.append(Part(item.text))
            elif (line := whole(item)).text and self._is_known(line.text):
                found.append(line)
            else:
                found += parts(item)
        return self.read_parts(found)

    def read_parts(self, found: Sequence[Part]) -> Reading:
        attribute = self.attribute
        meanings = [(part, self._meanings(part)) for part in found]
        values = list(dict.fromkeys(value for _, meant in meanings for value in meant or () if value))
        unknown = tuple(part.text for part, meant in meanings if meant is None)
        # A cell of several values has to be complete, and the first of an open list has to be the first.
        is_open = not attribute.vocabulary
        if unknown and (not values or attribute.multiple or is_open):
            return Reading(doubt=UNKNOWN, unknown=unknown)
        if attribute.take:
            values = values[:1] if attribute.take == "first" else values[-1:]
        if values[1:] and (not attribute.multiple or NOT_APPLICABLE in values):
            return Reading(doubt=SEVERAL)
        return Reading(tuple(values))

    def _is_known(self, text: str) -> bool:
        return _key(text) in self._known or _key(text) in self._spellings

    def _meanings(self, part: Part) -> list[str] | None:
        """None if the part cannot be read; nothing if it says nothing."""
        for name in (part.text, *part.other_names):
            if _key(name) in self._known:
                return [self._known[_key(name)]]
        if self.attribute.type == "year":
            return _years(part.text)
        key = _key(part.text)
        inside = [self._known[words] for words in self._known_words.findall(key)]
        if inside:
            return None if _HEDGE.search(key) else inside
        if self._otherwise is not None:
            return [self._otherwise]
        if self.attribute.vocabulary or not key or key.count(" ") >= MOST_WORDS or SEPARATOR in key:
            return None
        return [self._open_value(part)]

    def _open_value(self, part: Part) -> str:
        """Rock and "rock music" are one value, spelt as it was first met."""
        keys = [_key(part.text), _key(spelt_out(part))]
        keys.append(_GENERIC_WORDS.sub("", keys[0]))
        value = next((self._spellings[key] for key in keys if key in self._spellings), spelt_out(part))
        for key in keys:
            self._spellings.setdefault(key, value)
        return value


def _years(text: str) -> list[str] | None:
    if _VAGUE_TIME.search(text):
        return None
    years = list(_YEAR.finditer(_MODEL_NUMBER.sub("", text)))
    # In "384–322 BC" the era is written once.
    is_ancient = bool(years and years[-1][3])
    return [
        f"{'-' * bool(year[3] or (is_ancient and year[4]))}{int(year[1] or year[2] or year[4])}"
        for year in years
    ]
