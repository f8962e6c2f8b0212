"""Plain text that knows where its links are, and where words were lost."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from ned_builder.wiki.marks import HOLE, HOLE_START

_ODD_CHARACTERS = dict.fromkeys("\t\r\x85\xa0\u2002\u2003\u2005\u2007\u2009\u200a\u2028\u202f", " ")
_ODD_CHARACTERS |= dict.fromkeys("\xad\u200b\u200e\u200f\u2060\ufeff", "")
# Each starts at the mark, which is much quicker to find than a space before it. ". . ." stays.
_LOOSE_MARKS = {mark: re.compile(rf"[{mark}](?<=[^.\n] .)(?![^ \n])(?! \.)") for mark in ",.;"}
_UNTIDY_BRACKETS = re.compile(
    rf"\((?:[ ,;{HOLE_START}][^()\n]*+|[^()\n]*+(?<=[ ,;])|(?<![^ \n]\()|"
    r"[^();\n]*+;(?:(?<=,.)|(?<=, .)| *+[,;])[^()\n]*+)\)"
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
        links = map(Link, self.starts, self.ends, self.targets)
        return [link for link in links if link.target and link.start < link.end]

    @classmethod
    def cut(cls, marked: str, link: re.Pattern[str]) -> "LinkedText":
        """Take the links and holes out of a text.

        The groups of `link` are the target, the label if there is one, and letters that join the label.
        """
        parts = link.split(marked)
        targets = parts[1::4]
        parts[2::4] = [
            target if label is None else label for target, label in zip(targets, parts[2::4], strict=True)
        ]
        del parts[1::4]
        offsets = list(accumulate(map(len, parts)))
        linked = cls("".join(parts), offsets[:-1:3], offsets[2::3], targets)
        return linked._without_holes() if HOLE_START in linked.text else linked

    def _without_holes(self) -> "LinkedText":
        kept, holes, places, removed = [], [], [], [0]
        position = 0
        for match in HOLE.finditer(self.text):
            start, end = match.span()
            before, after = self.text[start - 1 : start], self.text[end : end + 1]
            if after == " " and before in ("", " ", "\n", "("):
                end += 1
            elif before == " " and after in "\n.,;:)" and start > position:
                start -= 1
            kept.append(self.text[position:start])
            holes.append((start - removed[-1], match[1].replace("_", " ").strip()))
            places.append(start)
            removed.append(removed[-1] + end - start)
            position = end

        def moved(offset: int) -> int:
            passed = bisect_left(places, offset)
            return max(offset - removed[passed], holes[passed - 1][0]) if passed else offset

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
    text = " ".join(filter(None, [piece.strip(" ") for piece in text.split("  ")]))
    text = "\n".join(filter(None, map(str.strip, text.split("\n"))))
    for mark, after_space in _LOOSE_MARKS.items():
        text = mark.join([piece.removesuffix(" ") for piece in after_space.split(text)])
    return text


def tidy_brackets(text: str) -> str:
    """Mend the "()" and "(; born 1900)" that dropped markup leaves. "f()" stays."""
    return _UNTIDY_BRACKETS.sub(_tidied, text)


def _tidied(brackets: re.Match[str]) -> str:
    kept = _MARKS_IN_A_ROW.sub(lambda marks: max(marks[0]), brackets[0][1:-1].strip(" ,;"))
    if HOLE.sub("", kept).strip(" ,;"):
        return f"({kept})"
    return "".join(hole[0] for hole in HOLE.finditer(kept))
