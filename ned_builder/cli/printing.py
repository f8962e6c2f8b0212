"""Summaries and tables on the terminal."""

from collections.abc import Mapping, Sequence

import click

from ned_builder.runner.summary import Summary


def print_summary(title: str, summary: Summary) -> None:
    click.secho(f"{title}: up to date" if summary.up_to_date else title, bold=True)
    for verb, counts in (("read", summary.read), ("wrote", summary.wrote)):
        if counts:
            click.echo(f"  {verb:<8}{counted(counts)}")
    for reason, count in summary.dropped.most_common():
        if count:
            click.echo(f"  dropped {count:,} {reason}")
    for note in summary.notes:
        click.echo(f"  {note}")


def counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {noun}" for noun, count in counts.items())


def print_table(rows: Sequence[Sequence[str]], text_columns: int = 1) -> None:
    """The first row is the header. Columns after the first `text_columns` hold numbers, and align right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for number, row in enumerate(rows):
        cells = (
            cell.ljust(width) if position < text_columns else cell.rjust(width)
            for position, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        click.secho("  ".join(cells).rstrip(), bold=number == 0)
