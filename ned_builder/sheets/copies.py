"""The record of each copy that was handed out: what it held then, and what has come back in it since."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ned_builder.files import write_text
from ned_builder.project.folder import Project, file_name
from ned_builder.sheets.stored import read_stored, require_text, stored_text
from ned_builder.text_tables import header_key

# Columns that a copy has and a sheet has not.
ROW_ID, FILLED_FROM = "row_id", "filled_from"

_ROW_ID = re.compile(r"(r[0-9a-f]{8})-(\d{1,9})")


def is_copy_column(column: str) -> bool:
    return header_key(column) in (header_key(ROW_ID), header_key(FILLED_FROM))


def new_id() -> str:
    """It starts with a letter, so no spreadsheet takes it for a number."""
    return f"r{os.urandom(4).hex()}"


def parse_row_id(cell: str) -> tuple[str, int] | None:
    match = _ROW_ID.fullmatch(cell.casefold())
    return (match[1], int(match[2])) if match else None


@dataclass(slots=True)
class CopyRow:
    """`number` is 0 for a row that a person added. `returned` lists each sender's changes to each cell."""

    number: int = 0
    given: dict[str, str] = field(default_factory=dict)
    withheld: dict[str, str] = field(default_factory=dict)
    returned: dict[str, dict[str, list[str]]] = field(default_factory=dict)

    def latest(self, sender: str, column: str) -> str:
        return self.versions(sender, column)[-1] if self.returned else self.given.get(column, "")

    def versions(self, sender: str, column: str) -> list[str]:
        """A cell as it was handed out, then after each change that came back."""
        return [self.given.get(column, ""), *self.returned.get(sender, {}).get(column, ())]


@dataclass
class Copy:
    """Copies made by one export share a `batch`. A table that was never handed out has none."""

    coarse_class: str
    id: str
    batch: str = ""
    annotator: str = ""
    file: str = ""
    blind: bool = False
    senders: list[str] = field(default_factory=list)
    checksums: list[str] = field(default_factory=list)
    rows: dict[str, CopyRow] = field(default_factory=dict)

    def write(self, project: Project) -> None:
        head = {key: getattr(self, key) for key in _HEAD}
        lines = (
            {"entity": name} | {key: getattr(row, key) for key in CopyRow.__slots__ if getattr(row, key)}
            for name, row in self.rows.items()
        )
        write_text(copy_path(project, self.coarse_class, self.id), stored_text(head, lines))

    @classmethod
    def read(cls, path: Path, with_rows: bool = True) -> Copy:
        head, rows = read_stored(path, _row_from_json if with_rows else None, _head_from_json)
        return cls(path.parent.stem, path.stem, **head, rows=dict(rows))


_HEAD = {"batch": str, "annotator": str, "file": str, "blind": bool, "senders": list, "checksums": list}


def copy_path(project: Project, coarse_class: str, copy_id: str) -> Path:
    # Not inside history/<class>/, where a new copy would make the samples stale.
    return project.history / f"{file_name(coarse_class)}.copies" / f"{copy_id}.jsonl"


def list_copies(project: Project) -> list[Copy]:
    """Every copy's record, without its rows."""
    return [Copy.read(path, with_rows=False) for path in sorted(project.history.glob("*.copies/r*.jsonl"))]


def _head_from_json(line: Any) -> dict[str, Any]:
    head = {key: kind(line[key]) for key, kind in _HEAD.items()}
    require_text(head["senders"], head["checksums"])
    return head


def _row_from_json(line: Any) -> tuple[str, CopyRow]:
    name, row = line.pop("entity"), CopyRow(**line)
    row.number = int(row.number)
    changes = (cells for sent in row.returned.values() for cells in sent.values())
    require_text([name], row.given.values(), row.withheld.values(), *changes)
    return name, row
