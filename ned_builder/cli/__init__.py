"""The `ned-build` command: options and printing, no logic."""

import io
import sys
from pathlib import Path

import click

from ned_builder.cli.group import CommandGroup
from ned_builder.cli.options import Place
from ned_builder.version import __version__

COMMANDS = {
    "demo": "demo:demo",
    "init": "project:init",
    "status": "project:status",
    "run": "project:run",
    "download": "download:download",
    "ingest": "corpus:ingest",
    "extract-candidates": "candidates:extract_candidates",
    "show": "candidates:show",
    "train-extractor": "candidates:train_extractor",
    "import-classes": "classes:import_classes",
    "sheets": "sheets:sheets",
    "generate-samples": "samples:generate_samples",
    "release": "release:release",
    "verify": "release:verify",
    "report": "publishing:report",
    "export": "publishing:export",
    "embed": "methods:embed",
    "train": "methods:train",
    "evaluate": "evaluate:evaluate",
    "expand": "methods:expand",
}


@click.group(cls=CommandGroup, homes=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C", "folder", type=click.Path(path_type=Path), default=".", metavar="DIR", help="The project folder."
)
@click.option("-d", "--dataset", metavar="NAME", help="A dataset of ned.toml.  [default: wiki]")
@click.version_option(__version__, prog_name="ned-builder")
@click.pass_context
def main(context: click.Context, folder: Path, dataset: str | None) -> None:
    """Build, release and score negative-aware entity set expansion datasets."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A pipe's encoding may lack a name's letters.
    context.obj = Place(folder, dataset)
