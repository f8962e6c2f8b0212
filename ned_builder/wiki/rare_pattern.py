"""Patterns that are searched by leaping to a character that is rare in a text."""

import re
from collections.abc import Callable, Iterator


class RarePattern:
    """`re` steps over every character. This leaps with `str.find`, and tries the pattern only at `first`.

    That pays where `first` is hundreds of characters apart. `rest` is the pattern that follows it.
    """

    def __init__(self, first: str, rest: str, flags: re.RegexFlag = re.NOFLAG) -> None:
        self._first, self._match = first, re.compile(f"{re.escape(first)}(?:{rest})", flags).match

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        first, position = self._first, 0
        while (position := text.find(first, position)) >= 0:
            if match := self._match(text, position):
                yield match
                position = match.end()
            else:
                position += 1

    def sub(self, replacement: Callable[[re.Match[str]], str], text: str) -> str:
        parts: list[str] = []
        position = 0
        for match in self.finditer(text):
            parts += (text[position : match.start()], replacement(match))
            position = match.end()
        parts.append(text[position:])
        return "".join(parts)


class PrefixPattern(RarePattern):
    """For links with a prefix. `first` is common, so this leaps to a colon, at most `reach` after it."""

    def __init__(self, first: str, rest: str, reach: int) -> None:
        super().__init__(first, rest)
        self._reach = len(first) + reach

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        first, reach, position = self._first, self._reach, 0
        while (colon := text.find(":", position)) >= 0:
            start = text.rfind(first, colon - reach if colon - reach > position else position, colon)
            if start >= 0 and (match := self._match(text, start)):
                yield match
                position = match.end()
            else:
                position = colon + 1
