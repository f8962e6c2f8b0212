"""`sheets export`: copies of a sheet for people to fill in, each recorded so that it can be merged."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from ned_builder.errors import NedError
from ned_builder.files import file_sha256, write_bytes
from ned_builder.project.folder import Dataset
from ned_builder.project.schema import ENTITY_COLUMN
from ned_builder.runner.collector import paused_collector
from ned_builder.runner.summary import Summary
from ned_builder.sheets.copies import FILLED_FROM, ROW_ID, Copy, CopyRow, is_copy_column, list_copies, new_id
from ned_builder.sheets.editing import SheetEditor, editing
from ned_builder.sheets.members import existing_sheet
from ned_builder.sheets.saving import require_closed
from ned_builder.sheets.sharing import Sharing
from ned_builder.sheets.spreadsheet_text import guard
from ned_builder.text_tables import Record, TextTable
lazy from ned_builder.sheets.workbook_copy import workbook_bytes

FORMATS = ("xlsx", "csv")
DEFAULT_FOLDER = "handouts"
# A blind copy shows which entity is meant, and nothing that could give a value away.
SHOWN_WHEN_BLIND = (ENTITY_COLUMN, "aliases", "page", "exclude")


@dataclass(frozen=True)
class _Handout:
    path: Path
    copy: Copy
    content: bytes


@paused_collector()
def export_sheets(
    dataset: Dataset,
    classes: Sequence[str] = (),
    out: Path | None = None,
    file_format: str | None = None,
    sharing: Sharing | None = None,
) -> Summary:
    """Write a file for each class and annotator. `out` is a folder, or the name of the only file."""
    project, sharing, summary = dataset.project, sharing or Sharing(), Summary()
    classes = list(dict.fromkeys(classes or dataset.classes))
    if not classes:
        raise NedError(f"The dataset has no class to export. {dataset.command('sheets new CLASS')} adds one.")
    paths = _paths(classes, sharing, out or project.root / DEFAULT_FOLDER, file_format)
    _require_free(dataset, list(paths.values()))
    handouts = []
    for coarse_class in classes:
        existing_sheet(dataset, coarse_class)
        with editing(project, coarse_class) as editor:
            batch = new_id()
            names = editor.names if sharing.annotators else list(editor.sheet.rows)
            for annotator, share in sharing.shares(names).items():
                path = paths[coarse_class, annotator]
                copy = Copy(coarse_class, new_id(), batch, annotator, path.name, sharing.blind)
                handouts.append(_hand_out(editor, copy, share, path, project.settings.api))
            summary.read.update(sheets=1, rows=len(editor.sheet.rows))
            summary.dropped["excluded rows"] += len(editor.sheet.rows) - len(names)
    for handout in handouts:
        handout.copy.write(project)  # First, so that no copy exists without its record.
        write_bytes(handout.path, handout.content)
        summary.wrote["copies"] += 1
        summary.notes.append(f"{handout.path}: {len(handout.copy.rows):,} rows")
    summary.notes.append(f"When they come back, run {dataset.command('sheets merge FILE...')}.")
    return summary


def _paths(
    classes: list[str], sharing: Sharing, out: Path, file_format: str | None
) -> dict[tuple[str, str], Path]:
    wanted = [(name, annotator) for name in classes for annotator in sharing.annotators or ("",)]
    suffix = out.suffix.casefold().removeprefix(".")
    if file_format not in (None, *FORMATS):
        raise NedError(f"{file_format!r} is not a format. Choose {' or '.join(FORMATS)}.")
    if suffix not in FORMATS or out.is_dir():
        return {key: out / ".".join(filter(None, (*key, file_format or FORMATS[0]))) for key in wanted}
    if len(wanted) > 1:
        raise NedError(f"This export has {len(wanted)} files, and {out} names one. Give --out a folder.")
    if file_format not in (None, suffix):
        raise NedError(f"{out} is not a name for a {file_format} file. Leave out --format, or rename it.")
    return {wanted[0]: out}


def _require_free(dataset: Dataset, paths: list[Path]) -> None:
    """A file may be replaced only if it is as it was exported, or as it was last merged."""
    project = dataset.project
    known = {checksum for copy in list_copies(project) if copy.batch for checksum in copy.checksums}
    for path in paths:
        if path.resolve().parent == (project.root / "annotations").resolve():
            raise NedError(f"{path.parent} holds the sheets themselves. Give --out another folder.")
        if path.exists() and file_sha256(path) not in known:
            raise NedError(
                f"{path} exists and may hold edits that are not merged yet. "
                f"Run {dataset.command(f'sheets merge {path}')} first, or give --out another place."
            )
        require_closed(path)


def _hand_out(editor: SheetEditor, copy: Copy, names: list[str], path: Path, api: str) -> _Handout:
    records = _records(editor, copy, names)
    if path.suffix.casefold() == ".csv":
        content = TextTable(path, [list(map(guard, record)) for record in records], 0).to_csv()
    else:
        content = workbook_bytes(
            editor.schema, records, [page_link(api, editor.page(name)) for name in names]
        )
    copy.checksums.append(hashlib.sha256(content).hexdigest())
    return _Handout(path, copy, content)


def _records(editor: SheetEditor, copy: Copy, names: list[str]) -> list[Record]:
    """The copy's header and rows, which are also entered in its record."""
    copy.rows = {name: CopyRow(number) for number, name in enumerate(names, 1)}
    columns: dict[str, list[str]] = {}
    for column in dict.fromkeys((ENTITY_COLUMN, *editor.sheet.columns, "exclude", "notes")):
        hidden = copy.blind and column not in SHOWN_WHEN_BLIND
        if is_copy_column(column) or (hidden and column not in (*editor.schema.attributes, "notes")):
            continue
        cells = dict(zip(editor.sheet.rows, editor.sheet.texts(column), strict=True))
        for name, row in copy.rows.items():
            if cells[name]:
                (row.withheld if hidden else row.given)[column] = cells[name]
        columns[column] = ["" if hidden else cells[name] for name in names]
    if not copy.blind and any(evidence := [_evidence(editor, name) for name in names]):
        columns[FILLED_FROM] = evidence
    columns[ROW_ID] = [f"{copy.id}-{row.number}" for row in copy.rows.values()]
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def _evidence(editor: SheetEditor, name: str) -> str:
    fillings = editor.history.rows[name].cells.items()
    return "; ".join(
        f"{column}: {filling.origin}, {filling.evidence}" for column, filling in fillings if filling.by_tool
    )


def page_link(api: str, page: str) -> str:
    """The address of a page on the wiki whose API is at `api`."""
    if re.match("https?://", page):
        return page
    site = api.removesuffix("api.php").removesuffix("/w/").rstrip("/")
    return f"{site}/wiki/{quote(page.replace(' ', '_'), safe='/:(),')}"
