"""`sheets import` and `sheets merge`: taking back the files that people have filled in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ned_builder.project.folder import Dataset, Project
from ned_builder.runner.collector import paused_collector
from ned_builder.runner.lock import locked
from ned_builder.runner.summary import Summary
from ned_builder.sheets.agreement import Agreement, agreements
from ned_builder.sheets.changes import Change, find_changes
from ned_builder.sheets.conflicts import Conflicts, conflicts_path
from ned_builder.sheets.copies import Copy, copy_path, list_copies
from ned_builder.sheets.editing import editing
from ned_builder.sheets.members import existing_sheet
from ned_builder.sheets.problems import raise_errors
from ned_builder.sheets.returns import read_returns
from ned_builder.sheets.three_way import ThreeWayMerge


@dataclass
class Merged:
    summary: Summary = field(default_factory=Summary)
    agreements: list[Agreement] = field(default_factory=list)
    open_conflicts: int = 0


@paused_collector()
def merge_files(dataset: Dataset, paths: Sequence[Path], coarse_class: str | None = None) -> Merged:
    """Merge copies, or other tables, into their sheets. An error in any file stops it before it writes."""
    project, merged = dataset.project, Merged()
    with locked(project.history):
        returns = read_returns(project, paths, coarse_class)
        found = [find_changes(returned) for returned in returns]
        raise_errors((error for changes in found for error in changes.errors), "Nothing was merged")
        for returned, changes in zip(returns, found, strict=True):
            merged.summary.read.update(files=1, rows=len(returned.sheet.rows), changes=len(changes.cells))
            merged.summary.notes += map(str, changes.warnings)
            if not returned.copy.batch:
                merged.summary.notes.append(
                    f"{returned.sheet.path} is no copy that this project handed out, so where it differs "
                    "from a person's value, that is a conflict."
                )
        for name in dict.fromkeys(returned.copy.coarse_class for returned in returns):
            copies = {
                returned.copy.id: returned.copy for returned in returns if returned.copy.coarse_class == name
            }
            cells = [
                change
                for changes in found
                for change in changes.cells
                if change.returned.copy.coarse_class == name
            ]
            _merge_class(dataset, name, cells, list(copies.values()), merged)
    return merged


def _merge_class(
    dataset: Dataset, coarse_class: str, changes: list[Change], copies: list[Copy], merged: Merged
) -> None:
    """Conflicts are saved first and the copies' records last, so that after a kill a rerun does the rest."""
    project = dataset.project
    if any(copy.batch for copy in copies):
        existing_sheet(dataset, coarse_class)
    with editing(project, coarse_class) as editor:
        conflicts = Conflicts(conflicts_path(project, coarse_class))
        ThreeWayMerge(editor, conflicts, merged.summary).apply(changes)
        conflicts.save()
    for copy in copies:
        copy.write(project)
    merged.agreements += agreements(editor.schema, [*copies, *_returned_earlier(project, copies)])
    if conflicts.cells:
        merged.open_conflicts += len(conflicts.cells)
        merged.summary.notes.append(
            f"Open conflicts: {len(conflicts.cells):,}. Fill in the decision column of {conflicts.path}, "
            f"then run {dataset.command(f'sheets resolve {coarse_class}')}."
        )


def _returned_earlier(project: Project, copies: list[Copy]) -> list[Copy]:
    """The other copies of the same exports that have come back."""
    batches, ids = {copy.batch for copy in copies if copy.batch}, {copy.id for copy in copies}
    others = (
        copy for copy in list_copies(project) if copy.batch in batches and copy.id not in ids and copy.senders
    )
    return [Copy.read(copy_path(project, copy.coarse_class, copy.id)) for copy in others]
