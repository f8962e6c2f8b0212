"""`ned-build sheets`: checking sheets, handing them out and taking them back."""

from pathlib import Path

import click

from ned_builder.cli.group import CommandGroup
from ned_builder.cli.options import pass_dataset
from ned_builder.cli.printing import counted, print_summary, print_table
from ned_builder.errors import NedError, did_you_mean
from ned_builder.files import files_under
lazy from ned_builder.project.folder import Dataset
lazy from ned_builder.sheets.check import check_sheets
lazy from ned_builder.sheets.exporting import export_sheets
lazy from ned_builder.sheets.merging import merge_files
lazy from ned_builder.sheets.resolving import resolve_conflicts
lazy from ned_builder.sheets.sharing import Sharing

COMMANDS = {
    "new": "classes:new",
    "prefill": "classes:prefill",
    "suggest": "methods:suggest",
    "check": "sheets:check",
    "export": "sheets:export",
    "import": "sheets:import_",
    "merge": "sheets:merge",
    "resolve": "sheets:resolve",
}


@click.group(cls=CommandGroup, homes=COMMANDS)
def sheets() -> None:
    """Fill, check, share out and merge annotation sheets."""


@click.command()
@click.argument("classes", nargs=-1, metavar="[CLASS]...")
@pass_dataset
def check(dataset: Dataset, classes: tuple[str, ...]) -> None:
    """Report every problem in the sheets, and their progress.

    The exit status is 1 if there are errors. Warnings and notes stop nothing.
    """
    report = check_sheets(dataset, classes)
    rows = [
        (
            row.coarse_class,
            row.attribute,
            *(f"{count:,}" for count in (row.members, row.known, row.unsure, row.blank, row.values)),
        )
        for row in report.progress
    ]
    if rows:
        print_table([("class", "attribute", "members", "known", "unsure", "blank", "values"), *rows], 2)
    for label, colour, problems in (
        ("note", None, report.notes),
        ("warning", "yellow", report.warnings),
        ("error", "red", report.errors),
    ):
        if problems:
            prefix = click.style(f"{label}:", fg=colour)
            click.echo("\n".join(f"{prefix} {problem}" for problem in problems))
    totals = {"sheets": len(report.members), "members": sum(report.members.values())}
    click.echo(counted(totals | {"errors": len(report.errors), "warnings": len(report.warnings)}))
    if report.errors:
        raise SystemExit(1)


@click.command()
@click.argument("classes", nargs=-1, metavar="[CLASS]...")
@click.option(
    "--out",
    "-o",
    type=click.Path(path_type=Path),
    help="A folder, or the name of the only file.  [default: handouts]",
)
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["xlsx", "csv"], case_sensitive=False),
    help="[default: xlsx]",
)
@click.option(
    "--annotators", multiple=True, metavar="NAMES", help="Share the rows out: ann,ben or a number of people."
)
@click.option("--overlap", metavar="AMOUNT", help="Rows that every annotator gets: 20%, 0.2 or 50 rows.")
@click.option("--blind", is_flag=True, help="Hide the values that the sheet has already.")
@pass_dataset
def export(
    dataset: Dataset,
    classes: tuple[str, ...],
    out: Path | None,
    file_format: str | None,
    annotators: tuple[str, ...],
    overlap: str | None,
    blind: bool,
) -> None:
    """Write copies of sheets for people to fill in."""
    sharing = Sharing.from_options(annotators, overlap, blind)
    print_summary("sheets export", export_sheets(dataset, classes, out, file_format, sharing))


@click.command("import")
@click.argument("words", nargs=-1, required=True, metavar="[CLASS] FILE...")
@pass_dataset
def import_(dataset: Dataset, words: tuple[str, ...]) -> None:
    """Take an edited copy, or any CSV or XLSX table, into its sheet.

    This is `merge` without the table of agreement. A copy from `export` knows its class.
    """
    print_summary("sheets import", merge_files(dataset, *_files_and_class(dataset, words)).summary)


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="[CLASS] FILE...")
@pass_dataset
def merge(dataset: Dataset, words: tuple[str, ...]) -> None:
    """Merge annotators' copies, and report their agreement.

    Each file is compared with the copy that its person was given, so a stale copy undoes nothing.
    Where people differ, the cell stays as it is and goes to annotations/CLASS.conflicts.csv.
    """
    merged = merge_files(dataset, *_files_and_class(dataset, words))
    print_summary("sheets merge", merged.summary)
    rows = [
        (
            row.coarse_class,
            row.attribute,
            row.measure,
            f"{row.cells:,}",
            f"{row.prefilled:,}",
            f"{row.observed:.1%}",
            "-" if row.kappa is None else f"{row.kappa:.3f}",
        )
        for row in merged.agreements
    ]
    if rows:
        print_table([("class", "attribute", "measure", "cells", "prefilled", "agree", "kappa"), *rows], 3)


@click.command()
@click.argument("words", nargs=-1, metavar="[CLASS] [FILE]...")
@click.option("--prefer", metavar="NAME", help="Settle undecided conflicts for this person, or for `sheet`.")
@pass_dataset
def resolve(dataset: Dataset, words: tuple[str, ...], prefer: str | None) -> None:
    """Apply the decisions in the sheets of conflicts.

    A decision is a value, or the heading of the column that has it. FILE is a copy of such a sheet.
    """
    files, coarse_class = _files_and_class(dataset, words, files_needed=False)
    print_summary("sheets resolve", resolve_conflicts(dataset, coarse_class, files, prefer))


def _files_and_class(
    dataset: Dataset, words: tuple[str, ...], files_needed: bool = True
) -> tuple[list[Path], str | None]:
    """A folder stands for the tables in it."""
    classes = dataset.project.schema_names
    coarse_class = words[0] if words and words[0] in classes else None
    files: list[Path] = []
    for path in map(Path, words[1:] if coarse_class else words):
        if not path.exists():
            raise NedError(f"{path} is neither a file nor a class.{did_you_mean(str(path), classes)}")
        inside = (file for file in files_under(path) if file.suffix.casefold() in (".csv", ".tsv", ".xlsx"))
        files += [file for file in inside if not file.name.startswith("~$")] if path.is_dir() else [path]
    if files_needed and not files:
        raise click.UsageError("Name the CSV or XLSX files that came back, or a folder that holds some.")
    return files, coarse_class
