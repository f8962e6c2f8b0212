"""`embed`, `train`, `expand` and `sheets suggest`."""

from pathlib import Path
from typing import Any

import click

from ned_builder.cli.method_options import intrusion_cost_option, methods_option, protocol_option
from ned_builder.cli.options import pass_dataset, worker_options
from ned_builder.cli.printing import print_summary, print_table
from ned_builder.methods import registry
lazy from ned_builder.methods import embedding, expansion, suggestions, training
lazy from ned_builder.methods.stage import VECTORS
lazy from ned_builder.project.folder import Dataset
lazy from ned_builder.runner.workers import Workers, every_core

top_option = click.option(
    "--top", type=click.IntRange(min=1), default=20, show_default=True, metavar="N", help="Names to show."
)


@click.command()
@click.option(
    "--encoder", metavar="NAME", help="A Hugging Face model or a folder.  [default: bert-base-cased]"
)
@click.option("--contexts", type=int, metavar="N", help="Sentences an entity, at most.  [default: 50]")
@click.option("--pool", metavar="N", help="Keep the members and N other candidates.  [default: all]")
@click.option(
    "--margin", type=int, metavar="N", help="Word pieces read on each side of a mention.  [default: 6]"
)
@click.option(
    "--precision",
    type=click.Choice(["auto", "fp32", "bf16", "int8"]),
    help="auto is bf16 where the machine has it, or else int8.  [default: auto]",
)
@pass_dataset
@worker_options
def embed(dataset: Dataset, workers: Workers, encoder: str | None, **options: Any) -> None:
    """Give each candidate a vector, from its contexts.

    Work is cached by content: after an edit to a sheet, only names whose contexts changed are encoded.
    """
    if encoder and Path(encoder).expanduser().is_dir():
        encoder = str(Path(encoder).expanduser().resolve())
    parameters = VECTORS.configured(dataset).changed(encoder=encoder, **options)
    print_summary("embed", embedding.embed(dataset, parameters, workers))


@click.command()
@methods_option(f"Any of {', '.join(registry.TRAINED)}.  [default: all three]")
@protocol_option
@click.option("--seed", type=int, metavar="N", help="The random seed.  [default: 0]")
@click.option(
    "--steps", type=int, metavar="N", help="NegESE's steps, unless it stops early.  [default: 1200]"
)
@click.option("--hidden", type=int, metavar="N", help="NegESE's hidden size.  [default: the encoder's]")
@click.option(
    "--workers", type=click.IntRange(min=1), metavar="N", help="Models at a time.  [default: every core]"
)
@pass_dataset
def train(dataset: Dataset, methods: list[str], protocol: str, workers: int | None, **options: Any) -> None:
    """Train NegESE, its ablation and veto on the vectors."""
    parameters = dataset.settings.train.changed(**options)
    trained = training.train(dataset, methods, protocol, parameters, workers=Workers(workers or every_core()))
    for name, summary in trained.items():
        print_summary(f"train {name} ({protocol})", summary)


@click.command()
@click.option("--like", multiple=True, required=True, metavar="NAME", help="A liked seed; may be repeated.")
@click.option("--dislike", multiple=True, metavar="NAME", help="A disliked seed; may be repeated.")
@click.option("--method", default="veto", show_default=True, metavar="NAME", help="Trained first if need be.")
@protocol_option
@intrusion_cost_option
@top_option
@pass_dataset
def expand(dataset: Dataset, like: tuple[str, ...], dislike: tuple[str, ...], **options: Any) -> None:
    """Show the ranking for your own seeds, with what the sheets say of each name."""
    found = expansion.expand(dataset, like, dislike, **options)
    rows = [(str(rank), entry.name, entry.coarse_class, entry.values) for rank, entry in enumerate(found, 1)]
    print_table([("rank", "name", "class", "values"), *rows], 4)


@click.command()
@click.argument("coarse_class", metavar="CLASS")
@top_option
@pass_dataset
def suggest(dataset: Dataset, coarse_class: str, top: int) -> None:
    """Offer candidates that are like a sheet's members and not in it. The sheet is not changed."""
    found = suggestions.suggest(dataset, coarse_class, top)
    print_table([("rank", "name"), *((str(rank), name) for rank, name in enumerate(found.names, 1))], 2)
    click.echo(found.note)
