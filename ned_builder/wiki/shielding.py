"""Hiding the punctuation inside templates and links, so that what is around them can be split with `str`."""

import re

# XML cannot carry these control characters, so no page has them.
_PUNCTUATION, _STAND_INS = "|\n!=", "\x11\x12\x13\x14"
_BRACKETS = re.compile(r"\{\{|\}\}|\[\[|\]\]")
_OPENER_OF = {"}}": "{{", "]]": "[["}
_BROKEN_LINK = re.compile(r"[^|\]\n]{0,300}\n")


def outer_spans(wikitext: str) -> list[tuple[int, int]]:
    """Where each outermost template or link starts and ends. A bracket with no partner is plain text."""
    opened: dict[str, list[int]] = {"{{": [], "[[": []}
    spans: list[tuple[int, int]] = []
    for bracket in _BRACKETS.finditer(wikitext):
        if bracket[0] in opened:
            opened[bracket[0]].append(bracket.start())
        elif starts := opened[_OPENER_OF[bracket[0]]]:
            start = starts.pop()
            if bracket[0] == "]]" and _BROKEN_LINK.match(wikitext, start):
                continue
            for others in opened.values():
                while others and others[-1] > start:
                    others.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, bracket.end()))
    return spans


def shielded(wikitext: str) -> str:
    parts: list[str] = []
    position = 0
    for start, end in outer_spans(wikitext):
        parts += (wikitext[position:start], _swapped(wikitext[start:end], _PUNCTUATION, _STAND_INS))
        position = end
    return "".join(parts) + wikitext[position:]


def unshielded(text: str) -> str:
    return _swapped(text, _STAND_INS, _PUNCTUATION)


def _swapped(text: str, old: str, new: str) -> str:
    # str.translate is many times slower than this on text that is not ASCII.
    for character, replacement in zip(old, new, strict=True):
        text = text.replace(character, replacement)
    return text


def template_fields(template: str) -> tuple[str, dict[str, str]]:
    """The name of `{{name|a|key=b}}`, and its fields. Those with no name are numbered from 1."""
    name, *arguments = shielded(template.strip().removeprefix("{{").removesuffix("}}")).split("|")
    fields, position = {}, 0
    for argument in arguments:
        key, named, value = argument.partition("=")
        if not named:
            position += 1
            key, value = str(position), argument
        fields[unshielded(key).strip()] = unshielded(value).strip()
    return " ".join(unshielded(name).replace("_", " ").split()), fields
