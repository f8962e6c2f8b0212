"""Cut a sentence down to the word pieces around its mentions."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass
class Window:
    """A run of a sentence's pieces. A mention is (its number, first piece, the piece after its last)."""

    start: int
    end: int
    mentions: list[tuple[int, int, int]]


def windows_around(
    offsets: Sequence[tuple[int, int]], mentions: Iterable[tuple[int, int, int]], margin: int, longest: int
) -> list[Window]:
    """Windows of at most `longest` pieces, with `margin` on each side of a mention. Neighbours share one.

    `offsets` are the pieces' characters, and a mention is (its number, start, end) in characters.
    Every mention gets at least one piece: if the tokenizer dropped its characters, the nearest.
    """
    starts, ends = zip(*offsets, strict=True)
    windows: list[Window] = []
    for number, start, end in sorted(mentions, key=lambda mention: mention[1:]):
        first = min(bisect_right(ends, start), len(offsets) - 1)
        after = min(max(bisect_left(starts, end), first + 1), first + longest)
        room = min(margin, (longest - (after - first)) // 2)
        left, right = max(first - room, 0), min(after + room, len(offsets))
        if windows and windows[-1].start <= left <= windows[-1].end and right - windows[-1].start <= longest:
            windows[-1].end = max(windows[-1].end, right)
        else:
            windows.append(Window(left, right, []))
        windows[-1].mentions.append((number, first, after))
    return windows
