"""The fields of the infobox that describes a page's subject."""

import re
from collections.abc import Mapping, Sequence

from ned_builder.text_tables import header_key
from ned_builder.wiki.cells import plain_text
from ned_builder.wiki.shielding import template_fields

Infobox = Mapping[str, str]
"""`type` and `wikitext`, as in the corpus's table of pages."""

_NAMED_A_BOX = re.compile(r"infobox|(?<!side)(?<!quote)(?<![ _])box$", re.IGNORECASE)
_KIND_FIELD = re.compile(r"(.+)_type(\d*)")


def type_key(infobox_type: str) -> str:
    """What "Template:Infobox video game" and "Video game" have in common."""
    return header_key(infobox_type).removeprefix("template").replace("infobox", "")


def main_infoboxes(infoboxes: Sequence[Infobox]) -> Sequence[Infobox]:
    """A later infobox is about something else, like a film's soundtrack. Small wikis name theirs freely."""
    return [box for box in infoboxes if _NAMED_A_BOX.search(box["type"])][:1] or infoboxes


def infobox_fields(infoboxes: Sequence[Infobox]) -> dict[str, str]:
    """The wikitext of each field that is filled in, by its name in lower case."""
    fields = {
        name.lower(): value
        for box in reversed(main_infoboxes(infoboxes))
        for name, value in template_fields(box["wikitext"])[1].items()
        if value and not name.isdigit()
    }
    # subdivision_type = Country, subdivision_name = Italy: a reader sees a field called Country.
    for name, value in list(fields.items()):
        if (kind := _KIND_FIELD.fullmatch(name)) and (paired := fields.get(f"{kind[1]}_name{kind[2]}")):
            fields.setdefault(plain_text(value).lower(), paired)
    return fields
