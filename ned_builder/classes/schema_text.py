"""Schemas as TOML text for a person to go on editing."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomlkit

from ned_builder.classes.proposals import Proposal
from ned_builder.files import write_text
from ned_builder.project.schema import MemberSource
from ned_builder.project.toml_files import Table
from ned_builder.text_files import read_text

_EXAMPLE_SOURCE = """
# Where the members come from: list, category, infobox, file or setexpan. Several may be given.
# [[members]]
# list = "List of cities in Italy"
# column = "City"
"""
_EXAMPLE_ATTRIBUTE = """
# A table for each attribute. Its type may also be "boolean" or "year".
# [attributes.location]
# description = "Whether it lies on the sea."
# values = ["coastal", "inland"]
"""


def schema_text(coarse_class: str, sources: Sequence[MemberSource]) -> str:
    title = coarse_class.replace("_", " ")
    head = tomlkit.dumps({"title": title[:1].upper() + title[1:], "description": ""})
    members = tomlkit.dumps({"members": [_given(source) for source in sources]})
    return head + (f"\n{members}" if sources else _EXAMPLE_SOURCE)


def attributes_text(chosen: Sequence[Proposal], others: Sequence[Proposal]) -> str:
    """The `others` are written as comments."""
    text = "".join(f"\n# Found {proposal.evidence}\n{_table(proposal)}" for proposal in chosen)
    for proposal in others:
        text += f"\n# Also found {proposal.evidence}\n"
        text += "".join(f"# {line}\n" for line in _table(proposal).splitlines())
    return text or _EXAMPLE_ATTRIBUTE


def add_source(schema_path: Path, source: MemberSource) -> None:
    document = tomlkit.parse(read_text(schema_path))
    document.setdefault("members", tomlkit.aot()).append(_given(source))
    write_text(schema_path, tomlkit.dumps(document))


def _table(proposal: Proposal) -> str:
    return tomlkit.dumps({"attributes": {proposal.name: {"description": "", **_given(proposal.attribute)}}})


def _given(table: Table) -> dict[str, Any]:
    return table.model_dump(mode="json", by_alias=True, exclude_defaults=True)
