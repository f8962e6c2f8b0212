"""Text as people save it: with a byte order mark, in UTF-8, or in Windows-1252."""

from pathlib import Path

lazy from bs4 import UnicodeDammit


def decode(content: bytes) -> str:
    if not content:
        return ""
    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def read_text(path: Path) -> str:
    return decode(path.read_bytes())
