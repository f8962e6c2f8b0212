"""`ned-build sheets`: checking sheets, handing them out and taking them back."""

from typing import TYPE_CHECKING

import click

from ned_builder.cli.group import CommandGroup
from ned_builder.cli.options import pass_dataset
from ned_builder.cli.printing import counted, print_table

if TYPE_CHECKING:
    from ned_builder.project.folder import Dataset

COMMANDS = {
    "check": "sheets:check",
}


@click.group(cls=CommandGroup, homes=COMMANDS)
def sheets() -> None:
    """Fill, check, share out and merge annotation sheets."""


@click.command()
@click.argument("classes", nargs=-1, metavar="[CLASS]...")
@pass_dataset
def check(dataset: "Dataset", classes: tuple[str, ...]) -> None:
    """Report every problem in the sheets, and their progress.

    The exit status is 1 if there are errors. Warnings stop nothing.
    """
    from ned_builder.sheets.check import check_sheets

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
    for label, colour, problems in (("warning", "yellow", report.warnings), ("error", "red", report.errors)):
        if problems:
            prefix = click.style(f"{label}:", fg=colour)
            click.echo("\n".join(f"{prefix} {problem}" for problem in problems))
    totals = {"sheets": len(report.members), "members": sum(report.members.values())}
    click.echo(counted(totals | {"errors": len(report.errors), "warnings": len(report.warnings)}))
    if report.errors:
        raise SystemExit(1)
