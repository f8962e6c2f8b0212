"""Marks that travel in wikitext while it is rendered. They are control characters, which XML cannot hold."""

import re

GAP = "\x03"
"""Stands where something invisible was, so that what follows is not taken for the start of a line."""
HOLE_START, HOLE_END = "\x04", "\x05"
HOLE = re.compile(rf"{HOLE_START}(\w*+){HOLE_END}")
"""Stands where a reader sees words that could not be rendered, and holds the cause."""
HOLES = re.compile(rf"{HOLE_START}\w*+{HOLE_END}(?: ?{HOLE_START}\w*+{HOLE_END})*+")

_NOT_A_WORD = re.compile(r"[\W_]+")
_ESCAPES = {ord(character): f"&#{ord(character)};" for character in "[]{}|<>'=*:_!"}


def hole(cause: str) -> str:
    return f"{HOLE_START}{_NOT_A_WORD.sub('_', cause[:60]).strip('_') or 'unnamed'}{HOLE_END}"


def without_marks(text: str) -> str:
    """Make room for the marks in text that did not come from XML."""
    return text.replace(HOLE_START, "").replace(HOLE_END, "")


def literal(text: str) -> str:
    """Escape text so that no later step reads it as markup."""
    return text.translate(_ESCAPES)
