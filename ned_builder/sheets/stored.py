"""The form of the files under history/: a line that states the format, then one JSON object a line."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from ned_builder.errors import NedError

FORMAT = 1

T = TypeVar("T")


def stored_text(head: dict[str, Any], lines: Iterable[dict[str, Any]]) -> str:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    return "".join(encode(line) + "\n" for line in ({"format": FORMAT, **head}, *lines))


def read_stored(path: Path, convert: Callable[[Any], T]) -> tuple[dict[str, Any], list[T]]:
    """A file's first line, and what `convert` makes of each other one."""
    head, items, number = None, [], 1
    try:
        for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):  # noqa: B007
            if head is None:
                head = json.loads(line)
                if head["format"] != FORMAT:
                    raise NedError(
                        f"{path} has format {head['format']}, and this version reads format {FORMAT}. "
                        "Upgrade ned-builder."
                    )
            elif line.strip():
                items.append(convert(json.loads(line)))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise NedError(
            f"{path}, line {number}: this is not what ned-build wrote there. "
            "Mend the line, or restore the file from version control or a backup."
        ) from None
    return head or {}, items


def text(value: object) -> str:
    """Refuse anything but text where a stored file should have it."""
    if not isinstance(value, str):
        raise TypeError(value)
    return value
