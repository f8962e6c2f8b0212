"""`report` and `export`."""

from pathlib import Path
from typing import Any

import click

from ned_builder.cli.options import Place
from ned_builder.cli.printing import print_summary
from ned_builder.cli.release import FOLDER, chosen_release
lazy from ned_builder.release.exports.exporting import export as export_release
lazy from ned_builder.release.loading import load
lazy from ned_builder.release.report.page import write_report

release_option = click.option(
    "--release", "path", type=FOLDER, metavar="PATH", help="Any release.  [default: the dataset's own]"
)


@click.command()
@release_option
@click.option("--results", type=FOLDER, metavar="DIR", help="Where `evaluate` wrote <protocol>.json.")
@click.option("--out", type=FOLDER, metavar="FILE", help="[default: build/<dataset>/report.html]")
@click.pass_obj
def report(place: Place, path: Path | None, results: Path | None, out: Path | None) -> None:
    """Write one offline HTML page about a release.

    It shows sizes beside the paper's, granularity, each sheet's coverage, leakage, ambiguity, results and
    a searchable list of the samples. With --release, the default is report.html in the current folder.
    """
    release = chosen_release(place, path)
    default = Path("report.html") if path else release.parent / "report.html"
    print_summary("report", write_report(release, out or default, results))


@click.command()
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["setexpan", "ultrawiki", "trec", "jsonl", "queries"], case_sensitive=False),
    required=True,
    help="setexpan also feeds CGExpan and ProbExpan; queries has no answers.",
)
@release_option
@click.option("--protocol", type=click.Choice(["strict", "paper"]), default="strict", show_default=True)
@click.option(
    "--split",
    "splits",
    type=click.Choice(["train", "validation", "test"]),
    multiple=True,
    help="May be repeated.  [default: test; for jsonl, all]",
)
@click.option("--out", type=FOLDER, metavar="DIR", help="[default: build/<dataset>/export/<format>]")
@click.option(
    "--positive-seeds", type=click.IntRange(min=1), metavar="N", help="Keep N liked seeds: ProbExpan takes 3."
)
@click.option("--local-text", is_flag=True, help="Let text with no open licence leave the build folder.")
@click.pass_obj
def export(
    place: Place, format_name: str, path: Path | None, protocol: str, out: Path | None, **options: Any
) -> None:
    """Write a release in another tool's format.

    With --release, the default folder is export/<format> in the current one.
    """
    folder = chosen_release(place, path)
    release = load(folder, protocol, corpus=place.folder)
    default = (Path() if path else folder.parent) / "export" / format_name
    print_summary(
        "export", export_release(release, format_name, out or default, in_build=not (path or out), **options)
    )
