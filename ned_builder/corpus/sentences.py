"""Where sentences start, in encyclopedias and in novels."""

import re
from itertools import groupby

from ned_builder.corpus.word_lists import (
    BEFORE_NUMBERS,
    LEADING_ABBREVIATIONS,
    OTHER_ABBREVIATIONS,
    SPEECH_VERBS,
    STARTERS,
)
from ned_builder.wiki.rare_pattern import RarePattern

_OPENERS, _QUOTES = "\"'“‘«„([¿¡", "\"'”’»"
_ABBREVIATIONS = sorted(word for word in LEADING_ABBREVIATIONS | OTHER_ABBREVIATIONS if word[-2:].isalpha())
# A look-behind has one length.
_PLAIN_WORD = r"(?:(?<=[^.][^.][a-z]{2}\.)|(?<=\d{3}\.)|(?<=[)\"”]\.))" + "".join(
    rf"(?<!\b(?:{'|'.join(words)})\.)" for _, words in groupby(sorted(_ABBREVIATIONS, key=len), len)
)
_CLOSED = rf"[{_QUOTES})\]]{{0,4}}+ (?![a-z,;:.])"
# Group 1 is a full stop after a word that is plainly no abbreviation, before a capital.
_AFTER_MARK = rf"((?= [A-Z]){_PLAIN_WORD} )|{_CLOSED}"
# A pattern for each mark, since one that starts with a single character is searched ten times as fast.
_ENDINGS: tuple[re.Pattern[str] | RarePattern, ...] = (
    re.compile(rf"\.(?:{_AFTER_MARK})"),
    *(RarePattern(mark, _CLOSED) for mark in "!?…"),
)
_NEXT_WORD = re.compile(rf"[{re.escape(_OPENERS)}]{{0,4}}+[$£€]?(\w{{1,30}}+)(\.?)")
_WORD_BREAK = re.compile(r"[\n–—/(\[\"“‘]|--|^'")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.-?)++[^\W\d]|[^\W\da-z]|[A-Z]\.[A-Z][a-z]{1,3}")
_SPEECH_TAG = re.compile(r"(?:[A-Z][\w'’.-]{0,30}+ ){1,4}(?:[a-z]{2,20}ly )?(\w++)(?![,:] [\"“‘'])")
_LOOK_BACK = 12


def starts_within_lines(text: str) -> list[int]:
    """The offset of each sentence that follows another after one space, in no order."""
    return [
        ending.end()
        for pattern in _ENDINGS
        for ending in pattern.finditer(text)
        if ending.lastindex or _ends_sentence(text, *ending.span())
    ]


def _ends_sentence(text: str, stop: int, after: int) -> bool:
    """Whether the mark at `stop` ends a sentence, given what follows at `after`."""
    following = _NEXT_WORD.match(text, after)
    if following is None:
        return False
    next_word, in_quotes = following[1], text[after - 2] in _QUOTES
    if next_word[0].islower():
        return False
    if text[stop] != "." or text[stop - 2 : stop] in ("..", ". "):
        if in_quotes:
            # "Stop!" Dorothy cried.
            tag = _SPEECH_TAG.match(text, after)
            return not (tag and tag[1] in SPEECH_VERBS)
        # "Well... I think so" is one sentence.
        return (next_word in STARTERS and next_word != "I") or (
            text[after] != "(" and text[after - 2] not in ")]" and text[stop] in "!?"
        )
    before = text[max(stop - _LOOK_BACK, 0) : stop]
    word = _last_word(before)
    if word in LEADING_ABBREVIATIONS:
        return False
    if word in BEFORE_NUMBERS and next_word[0].isdigit():
        return False
    if word.isdigit():
        # "1. Boil the water" is one sentence.
        return len(word) > 2 or before[: -len(word)][-1:] not in ("", "\n")
    if not in_quotes and (word in OTHER_ABBREVIATIONS or _INITIALS.fullmatch(word)):
        is_initial = len(next_word) == 1 and bool(following[2])
        return next_word in STARTERS and not is_initial
    return True


def _last_word(before: str) -> str:
    word = before.rpartition(" ")[2]
    return word if word.isalnum() else _WORD_BREAK.split(word)[-1]
