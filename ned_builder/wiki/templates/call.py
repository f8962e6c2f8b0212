"""One use of a template, with its arguments."""

import re
from collections.abc import Callable
from dataclasses import dataclass

_ARGUMENT = re.compile(r"\|((?:[^|\[]++|\[\[[^\[\]]*+\]\]|\[)*+)")
_NAMED = re.compile(r"([^=\[<]*+)=")


@dataclass(frozen=True)
class Call:
    name: str
    """In lower case, with spaces for underscores."""
    written: list[str]
    """The arguments as written, with the templates inside them rendered."""
    arguments: dict[str, str]
    """By name. Those with none are "1", "2" and so on."""

    @classmethod
    def parse(cls, name: str, arguments: str) -> Call:
        """`arguments` starts at the first bar."""
        written = _ARGUMENT.findall(arguments) if "[[" in arguments else arguments.split("|")[1:]
        by_name, position = {}, 0
        for argument in written:
            if "=" in argument and (named := _NAMED.match(argument)):
                by_name[named[1].strip()] = argument[named.end() :].strip()
            else:
                position += 1
                by_name[str(position)] = argument
        return cls(name, written, by_name)

    def get(self, *names: str | int) -> str:
        """The first of these arguments that is given, or nothing."""
        for name in names:
            if value := self.arguments.get(str(name), "").strip():
                return value
        return ""

    @property
    def positional(self) -> list[str]:
        """The arguments with no name, without empty ones."""
        return [
            kept for name, value in self.arguments.items() if name.isdecimal() and (kept := value.strip())
        ]


Rule = Callable[[Call], str | None]
"""Gives the wikitext that a call shows, or None when it cannot tell."""
