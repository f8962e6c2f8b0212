"""Plain text that knows where its links are, and where words were lost."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ned_builder.wiki.marks import HOLE, HOLE_START, HOLES
from ned_builder.wiki.rare_pattern import RarePattern

_ODD_CHARACTERS = dict.fromkeys("\t\r\x85\xa0\u2002\u2003\u2005\u2007\u2009\u200a\u2028\u202f", " ")
_ODD_CHARACTERS |= dict.fromkeys("\xad\u200b\u200e\u200f\u2060\ufeff", "")
# A space before another, or before a mark that ends a phrase. ". . ." stays.
_SPARE_SPACE = re.compile(r" (?: |(?<=[^.] )[,.;](?![^ \n])(?! +\.))")
_AFTER_SPARE_SPACE = b" ,.;"
_IS_AFTER_SPARE_SPACE = np.array([code in _AFTER_SPARE_SPACE for code in range(256)])
_LOOSE_BREAK = RarePattern("\n", r"\s|(?<=\s.)", re.DOTALL)
_UNTIDY_BRACKETS = RarePattern(
    "(",
    rf"(?:[ ,;{HOLE_START}][^()\n]*+|[^()\n]*+(?<=[ ,;])|(?<![^ \n]\()|"
    r"[^();\n]*+;(?:(?<=,.)|(?<=, .)| *+[,;])[^()\n]*+)\)",
)
_MARKS_IN_A_ROW = re.compile(r"[,;](?: *+[,;])++")


class Link(NamedTuple):
    start: int
    end: int
    target: str


@dataclass(frozen=True)
class LinkedText:
    """A paragraph a line. Links are kept as columns, since a dump has hundreds of millions."""

    text: str
    starts: Sequence[int] = ()
    ends: Sequence[int] = ()
    targets: Sequence[str] = ()
    holes: Sequence[tuple[int, str]] = ()
    """Where words were lost, and to what."""

    @property
    def links(self) -> list[Link]:
        links = map(Link, self.starts, self.ends, self.targets, strict=True)
        return [link for link in links if link.target and link.start < link.end]

    @classmethod
    def join(cls, parts: list[str]) -> LinkedText:
        """Take the links and holes out of a text that a pattern has split.

        Between each two stretches of text are a link's target, its label, and letters that join the label.
        """
        targets = parts[1::4]
        del parts[1::4]
        offsets = list(accumulate(map(len, parts)))
        linked = cls("".join(parts), offsets[:-1:3], offsets[2::3], targets)
        return linked._without_holes() if HOLE_START in linked.text else linked

    def _without_holes(self) -> LinkedText:
        kept, holes, places, removed = [], [], [], [0]
        position = 0
        for match in HOLES.finditer(self.text):
            start, end = match.span()
            before, after = self.text[start - 1 : start], self.text[end : end + 1]
            if after == " " and before in ("", " ", "\n", "("):
                end += 1
            elif before == " " and after in "\n.,;:)" and start > position:
                start -= 1
            kept.append(self.text[position:start])
            holes += [(start - removed[-1], cause.replace("_", " ")) for cause in HOLE.findall(match[0])]
            places.append(start)
            removed.append(removed[-1] + end - start)
            position = end

        def moved(offset: int) -> int:
            passed = bisect_left(places, offset)
            return (
                max(offset - removed[passed], places[passed - 1] - removed[passed - 1]) if passed else offset
            )

        return replace(
            self,
            text="".join([*kept, self.text[position:]]),
            starts=list(map(moved, self.starts)),
            ends=list(map(moved, self.ends)),
            holes=holes,
        )


def plain_spaces(text: str) -> str:
    """One space between words, one line break between paragraphs, and nothing invisible."""
    for character, plain in _ODD_CHARACTERS.items():
        if character in text:
            text = text.replace(character, plain)
    text = text.strip()
    if any(_LOOSE_BREAK.finditer(text)):
        text = "\n".join(filter(None, map(str.strip, text.split("\n"))))
    spare = [
        -1,
        *(place for place in _spaces_before_marks(text) if _SPARE_SPACE.match(text, place)),
        len(text),
    ]
    return "".join([text[last + 1 : place] for last, place in pairwise(spare)])


def _spaces_before_marks(text: str) -> list[int]:
    """Spaces are so many that a pattern's search takes three times as long as these comparisons."""
    codes = np.frombuffer(text.encode("latin-1", "replace"), np.uint8)
    after = codes[1:]
    places = ((codes[:-1] == ord(" ")) & (after <= max(_AFTER_SPARE_SPACE))).nonzero()[0]
    return places[_IS_AFTER_SPARE_SPACE.take(after.take(places))].tolist()


def tidy_brackets(text: str) -> str:
    """Mend the "()" and "(; born 1900)" that dropped markup leaves. "f()" stays."""
    return _UNTIDY_BRACKETS.sub(_tidied, text)


def _tidied(brackets: re.Match[str]) -> str:
    kept = _MARKS_IN_A_ROW.sub(lambda marks: max(marks[0]), brackets[0][1:-1].strip(" ,;"))
    if HOLE.sub("", kept).strip(" ,;"):
        return f"({kept})"
    return "".join(hole[0] for hole in HOLE.finditer(kept))
