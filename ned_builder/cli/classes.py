"""`import-classes`, `sheets new` and `sheets prefill`."""

from functools import wraps
from pathlib import Path
from typing import Any

import click

from ned_builder.cli.download import contact_option
from ned_builder.cli.options import Command, pass_dataset
from ned_builder.cli.printing import print_summary
lazy from ned_builder.classes.pages import Network
lazy from ned_builder.project.folder import Dataset
lazy from ned_builder.sheets.import_preview import preview as preview_lines
lazy from ned_builder.sheets.importing_members import import_classes as import_members
lazy from ned_builder.sheets.new_class import new_class, sources_from_options
lazy from ned_builder.sheets.prefill import prefill as fill_blanks
lazy from ned_builder.sheets.tick_list import offer_names


def network_options(command: Command) -> Command:
    """Add --api, --contact and --refresh, which reach the command as one `network` argument."""

    @click.option("--api", is_flag=True, help="Read pages from the wiki's API instead of the corpus.")
    @contact_option
    @click.option("--refresh", is_flag=True, help="Ask again for what the API answered in the last week.")
    @wraps(command)
    def with_network(
        *arguments: Any, api: bool, contact: str | None, refresh: bool, wikidata: bool = False, **options: Any
    ) -> Any:
        return command(*arguments, network=Network(api, wikidata, contact, refresh), **options)

    return with_network


@click.command()
@click.argument("classes", nargs=-1, metavar="[CLASS]...")
@click.option(
    "--preview",
    is_flag=True,
    help="Show each source's tables, columns and bullets, and write nothing. CLASS may be a page's title.",
)
@click.option(
    "--offer",
    type=click.IntRange(min=1),
    metavar="N",
    help="Write the corpus's N most frequent names to lists/CLASS.csv, for you to tick the members.",
)
@click.option("--shared", is_flag=True, help="Also add members that another class has.")
@network_options
@pass_dataset
def import_classes(
    dataset: Dataset,
    classes: tuple[str, ...],
    preview: bool,
    offer: int | None,
    shared: bool,
    network: Network,
) -> None:
    """Add the members that the schemas' sources list to the sheets.

    A row that a person deleted or excluded does not come back.
    """
    if offer and (len(classes) != 1 or preview):
        raise click.UsageError("--offer takes one CLASS, and no --preview.")
    if preview:
        click.echo("\n".join(preview_lines(dataset, classes, network=network)))
    elif offer:
        print_summary("import-classes", offer_names(dataset, classes[0], offer))
    else:
        print_summary("import-classes", import_members(dataset, classes, network=network, shared=shared))


@click.command()
@click.argument("coarse_class", metavar="CLASS")
@click.option("--list", multiple=True, metavar="TITLE", help="A list page that names the members.")
@click.option("--category", multiple=True, metavar="NAME", help="A category of the members' pages.")
@click.option("--infobox", multiple=True, metavar="TYPE", help='The members\' infobox, such as "video game".')
@click.option("--file", multiple=True, metavar="PATH", help="A text, CSV or XLSX file of names.")
@click.option("--setexpan", multiple=True, metavar="PATH", help="A SetExpan gold or query file.")
@click.option(
    "--column", multiple=True, metavar="HEADING", help="The column of the list or file with the names."
)
@click.option("--section", multiple=True, metavar="HEADING", help="Take only this section of the list.")
@network_options
@pass_dataset
def new(dataset: Dataset, coarse_class: str, network: Network, **given: tuple[str, ...]) -> None:
    """Start a class: write its schema and add it to the dataset.

    Attributes are proposed from the commonest fields of the members' infoboxes.
    """
    sources = sources_from_options(dataset, given)
    print_summary("sheets new", new_class(dataset, coarse_class, sources, network=network))


@click.command()
@click.argument("classes", nargs=-1, metavar="[CLASS]...")
@click.option("--wikidata", is_flag=True, help="Also ask Wikidata's API.")
@click.option(
    "--wikidata-dump",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Also read this Wikidata JSON dump.",
)
@network_options
@pass_dataset
def prefill(dataset: Dataset, classes: tuple[str, ...], **options: Any) -> None:
    """Fill blank cells from list columns, infoboxes and Wikidata.

    A cell that holds anything, or that a person has cleared, is left alone.
    """
    print_summary("sheets prefill", fill_blanks(dataset, classes, **options))
