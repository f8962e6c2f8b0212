"""The form of the files under history/: a line that states the format, then one JSON object a line."""

import json
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from ned_builder.errors import NedError

FORMAT = 1


def stored_text(head: dict[str, Any], lines: Iterable[dict[str, Any]]) -> str:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    return "".join(encode(line) + "\n" for line in ({"format": FORMAT, **head}, *lines))


def read_stored[T](
    path: Path, convert: Callable[[Any], T] | None, convert_head: Callable[[Any], dict[str, Any]] = dict
) -> tuple[dict[str, Any], list[T]]:
    """What the converters make of a file's first line and of each other one, which None leaves unread."""
    items: list[T] = []
    number = 1
    try:
        with path.open(encoding="utf-8-sig") as file:
            first = json.loads(file.readline())
            if first["format"] != FORMAT:
                raise NedError(
                    f"{path} has format {first['format']}, and this version reads format {FORMAT}. "
                    "Upgrade ned-builder."
                )
            head = convert_head(first)
            if convert is not None:
                for number, line in enumerate(file, 2):  # noqa: B007
                    if line.strip():
                        items.append(convert(json.loads(line)))
    except ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError:
        raise NedError(
            f"{path}, line {number}: this is not what ned-build wrote there. "
            "Mend the line, or restore the file from version control or a backup."
        ) from None
    return head, items


def require_text(*groups: Iterable[str]) -> None:
    """Refuse anything but writable text where a stored file should have it."""
    "".join(chain(*groups)).encode()
