"""A file that came back: which copy it is, and who sent it."""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ned_builder.errors import NedError
from ned_builder.files import fingerprint
from ned_builder.project.folder import Project
from ned_builder.project.schema import ENTITY_COLUMN, OPTIONAL_COLUMNS
from ned_builder.sheets.copies import ROW_ID, Copy, copy_path, list_copies, parse_row_id
from ned_builder.sheets.sheet import Sheet, keep_as_text
from ned_builder.sheets.spreadsheet_text import tidy
from ned_builder.text_tables import TextTable, header_key, parse_table, table_bytes


@dataclass
class Return:
    """`sender` is the annotator's name, or else the file's name, "@" and a hash of its folder."""

    sheet: Sheet
    copy: Copy
    sender: str
    checksum: str

    @property
    def label(self) -> str:
        return sender_label(self.sender)


def sender_label(sender: str) -> str:
    return sender.rsplit("@", 1)[0]


def read_returns(project: Project, paths: Sequence[Path], coarse_class: str | None) -> list[Return]:
    """Files that stem from one copy share its record."""
    known = {copy.id: copy for copy in list_copies(project)}
    opened: dict[tuple[str, str], Copy] = {}
    returns = []
    for path in {path.resolve(): path for path in paths}.values():
        content = table_bytes(path)
        table = parse_table(path, content, (ENTITY_COLUMN, ROW_ID, *OPTIONAL_COLUMNS), keep_as_text)
        sender = f"{path.stem}@{fingerprint(os.path.relpath(path.resolve().parent, project.root))[:6]}"
        copy = _handed_out(table, known) or Copy(
            coarse_class or _guess_class(project, table), f"r{fingerprint(sender)[:8]}"
        )
        if coarse_class not in (None, copy.coarse_class):
            raise NedError(f"{path} is a copy of {copy.coarse_class}, not of {coarse_class}. Name no class.")
        if path.resolve() == project.sheet_path(copy.coarse_class).resolve():
            raise NedError(f"{path} is the sheet itself, whose edits count already. Name a copy of it.")
        if (key := (copy.coarse_class, copy.id)) not in opened:
            record = copy_path(project, *key)
            opened[key] = Copy.read(record) if record.exists() else copy
        sheet = Sheet(table, project.schema(copy.coarse_class))
        returns.append(Return(sheet, opened[key], sender, hashlib.sha256(content).hexdigest()))
    files = Counter(returned.copy.id for returned in returns)
    for returned in returns:
        # Of two files from one copy, neither is known to be the later word of its annotator.
        if returned.copy.annotator and files[returned.copy.id] == 1:
            returned.sender = returned.copy.annotator
    return returns


def _handed_out(table: TextTable, known: dict[str, Copy]) -> Copy | None:
    """The copy that most rows come from; without row ids, the only one given to a person under this name."""
    position = table.column(ROW_ID)
    ids = [] if position is None else [parse_row_id(tidy(row[position])) for _, row in table.rows()]
    if counts := Counter(row_id[0] for row_id in ids if row_id):
        return known.get(counts.most_common(1)[0][0])
    named = [copy for copy in known.values() if copy.annotator and Path(copy.file).stem == table.path.stem]
    return named[0] if len(named) == 1 else None


def _guess_class(project: Project, table: TextTable) -> str:
    """Of the classes with an attribute among the columns, the only one or the one in the file's name."""
    headings = set(map(header_key, table.header))
    names = project.schema_names
    fitting = [name for name in names if headings & set(map(header_key, project.schema(name).attributes))]
    named = [name for name in fitting if header_key(name) in header_key(table.path.stem)]
    if named or len(fitting) == 1:
        return max(named or fitting, key=len)
    raise NedError(f"{table.path} does not show which class it belongs to. Name the class before the file.")
