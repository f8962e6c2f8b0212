"""`download`."""

from typing import Any

import click

from ned_builder.cli.options import pass_dataset
from ned_builder.cli.printing import print_summary
lazy from ned_builder.project.folder import Dataset
lazy from ned_builder.wiki.download import download as fetch

contact_option = click.option(
    "--contact", metavar="ADDRESS", help="Your e-mail or web address, sent with each request."
)


@click.command()
@click.argument("wiki")
@click.option("--date", metavar="YYYYMMDD", help="The dump's date.  [default: the newest complete one]")
@click.option("--mirror", metavar="URL", help="A mirror of https://dumps.wikimedia.org.")
@contact_option
@click.option("--dry-run", is_flag=True, help="Show the dump's date and size, and fetch nothing.")
@pass_dataset
def download(dataset: Dataset, wiki: str, **options: Any) -> None:
    """Fetch a Wikimedia dump, such as enwiki or simplewiki.

    The files go to dumps/ and become the dataset's sources. An interrupted download goes on where it stopped.
    """
    print_summary("download", fetch(dataset, wiki, announce=click.echo, **options))
