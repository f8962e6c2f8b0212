"""The `ingest` command."""

import os
from pathlib import Path
from typing import Any

import click

from ned_builder.cli.options import Place, worker_options
from ned_builder.cli.printing import print_summary
lazy from ned_builder.corpus.ingest import ingest_sources
lazy from ned_builder.runner.allocator import keep_freed_memory


@click.command()
@click.argument("sources", nargs=-1, type=click.Path(path_type=Path), metavar="[SOURCE]...")
@click.option(
    "--licence", metavar="NAME", help="The sources' licence, such as 'CC BY-SA 4.0' or 'public domain'."
)
@click.option("--attribution", metavar="TEXT", help="Whom a release credits for the sources.")
@click.option("--replace", is_flag=True, help="Give up a corpus that was built from other sources.")
@click.option(
    "--allow-truncated", is_flag=True, help="Take what is whole of a file that is cut short or corrupt."
)
@worker_options
@click.pass_obj
def ingest(place: Place, /, sources: tuple[Path, ...], **options: Any) -> None:
    """Turn dumps, extracted articles and books into sentences.

    A SOURCE is a MediaWiki XML dump, WikiExtractor's output, JSON Lines or Parquet with `title` and `text`,
    SetExpan's sentences.json, a book as text or EPUB, or a folder of these. Files may be packed with bzip2,
    gzip or xz. The sources are recorded in ned.local.toml; with none, the recorded ones are read.
    """
    # Ingest does no linear algebra, and the threads that NumPy starts for it would spin in each process.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    keep_freed_memory()
    project = place.project()
    name = place.chosen_dataset or project.default_dataset
    print_summary("ingest", ingest_sources(project, name, sources, **options))
