"""`embed`, `train`, `evaluate`, `expand` and `sheets suggest`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ned_builder.cli.options import Command, Place, pass_dataset, worker_options
from ned_builder.cli.printing import print_summary, print_table
from ned_builder.cli.results import print_counts, print_evaluation, print_results, print_skipped
from ned_builder.methods import registry

if TYPE_CHECKING:
    from ned_builder.project.folder import Dataset
    from ned_builder.runner.workers import Workers

A_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
protocol_option = click.option(
    "--protocol",
    type=click.Choice(["strict", "paper"]),
    default="strict",
    show_default=True,
    help="Which splits.",
)
top_option = click.option(
    "--top", type=click.IntRange(min=1), default=20, show_default=True, metavar="N", help="Names to show."
)


def methods_option(choices: str) -> Callable[[Command], Command]:
    def each(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[str]:
        return [name.strip().lower() for names in given for name in names.split(",") if name.strip()]

    return click.option(
        "--method",
        "methods",
        multiple=True,
        callback=each,
        metavar="NAME",
        help=f"May be repeated. {choices}",
    )


@click.command()
@click.option(
    "--encoder", metavar="NAME", help="A Hugging Face model or a folder.  [default: bert-base-cased]"
)
@click.option("--contexts", type=int, metavar="N", help="Sentences an entity, at most.  [default: 50]")
@click.option("--pool", metavar="N", help="Keep the members and N other candidates.  [default: all]")
@click.option(
    "--margin", type=int, metavar="N", help="Word pieces read on each side of a mention.  [default: 4]"
)
@click.option(
    "--precision",
    type=click.Choice(["auto", "fp32", "bf16", "int8"]),
    help="auto is bf16 where the machine has it, or else int8.  [default: auto]",
)
@pass_dataset
@worker_options
def embed(dataset: "Dataset", workers: "Workers", encoder: str | None, **options: Any) -> None:
    """Give each candidate a vector, from its contexts.

    Work is cached by content: after an edit to a sheet, only names whose contexts changed are encoded.
    """
    from ned_builder.methods import embedding
    from ned_builder.methods.stage import VECTORS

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
def train(dataset: "Dataset", methods: list[str], protocol: str, workers: int | None, **options: Any) -> None:
    """Train NegESE, its ablation and veto on the vectors."""
    from ned_builder.methods import training
    from ned_builder.runner.workers import Workers, every_core

    parameters = dataset.settings.train.changed(**options)
    trained = training.train(dataset, methods, protocol, parameters, workers=Workers(workers or every_core()))
    for name, summary in trained.items():
        print_summary(f"train {name} ({protocol})", summary)


def baseline_options(command: Command) -> Command:
    """Options that only some baselines read."""
    trained = "Of vectors trained on the corpus."
    for option in (
        click.option("--language-model", metavar="NAME", help="CGExpan's masked language model."),
        click.option("--seed", type=int, metavar="N", help=f"{trained}  [default: 0]"),
        click.option("--epochs", type=int, metavar="N", help=f"{trained}  [default: 5]"),
        click.option("--dimensions", type=int, metavar="N", help=f"{trained}  [default: 100]"),
        click.option("--window", type=int, metavar="N", help=f"{trained}  [default: 21]"),
    ):
        command = option(command)
    return command


@click.command()
@methods_option(f"docs/methods.md lists them.  [default: {', '.join(registry.QUICK)}]")
@protocol_option
@click.option(
    "--split",
    type=click.Choice(["test", "validation"]),
    default="test",
    show_default=True,
    help="What to score.",
)
@click.option("--pool", metavar="members|N", help="Rank only the members, or those and N other candidates.")
@click.option(
    "--predictions",
    type=A_FILE,
    help="Score these rankings: JSON, JSON Lines, a TREC run, CSV or TSV.",
)
@click.option(
    "--release",
    type=click.Path(path_type=Path),
    metavar="PATH",
    help="The release that --predictions are for; no project folder is needed.  [default: the dataset's]",
)
@click.option(
    "--task",
    type=click.Choice(["expansion", "participation"]),
    default="expansion",
    show_default=True,
    help="participation: given all but one entity of an event, find the last.",
)
@click.option(
    "--events",
    type=A_FILE,
    help="The events for participation, as a table or JSON.  [default: sentences of held-out documents]",
)
@click.option(
    "--vectors",
    type=click.Choice([registry.ENCODER, *registry.CORPUS_VECTORS]),
    multiple=True,
    help=f"What {', '.join(registry.MODES)} combine; may be repeated.  [default: encoder]",
)
@baseline_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON, not tables.")
@click.pass_obj
def evaluate(
    place: Place, methods: list[str], vectors: tuple[str, ...], as_json: bool, **options: Any
) -> None:
    """Score methods, or your own rankings, with MAP@k and MeanNeg@k."""
    protocol, split, predictions, release, task, events = (
        options.pop(name) for name in ("protocol", "split", "predictions", "release", "task", "events")
    )
    participation = task == "participation" or events
    if predictions:
        pool = options.pop("pool")
        if methods or vectors or participation or any(value is not None for value in options.values()):
            raise click.UsageError("--predictions scores a file: leave out the options that choose a method.")
        _score_file(place, predictions, release, protocol, split, pool, as_json)
    elif release:
        raise click.UsageError("--release goes with --predictions FILE. Methods run in a project folder.")
    elif participation:
        from ned_builder.cli.participation import run_participation

        del options["language_model"]
        run_participation(place.dataset(), methods, vectors, events, as_json, **options)
    else:
        _score_methods(
            place.dataset(), registry.with_vectors(methods, vectors), protocol, split, options, as_json
        )


def _score_methods(
    dataset: "Dataset", methods: list[str], protocol: str, split: str, options: dict[str, Any], as_json: bool
) -> None:
    from ned_builder.methods.stage import default_ranking
    from ned_builder.methods.testing import evaluate_methods

    evaluation = evaluate_methods(
        dataset, methods, protocol, split, default_ranking(dataset).changed(**options)
    )
    if as_json:
        click.echo(json.dumps(evaluation.results, indent=1))
        print_skipped(evaluation, err=True)
    else:
        print_evaluation(evaluation, details=True)


def _score_file(
    place: Place,
    predictions: Path,
    release: Path | None,
    protocol: str,
    split: str,
    pool: str | None,
    as_json: bool,
) -> None:
    from ned_builder.evaluation.predictions import read_predictions
    from ned_builder.evaluation.scoring import evaluate
    from ned_builder.release.loading import load
    from ned_builder.release.stage import RELEASE

    if release is None:
        RELEASE.require(place.dataset())
    ned = load(release or place.dataset().build / "release", protocol)
    scores = evaluate(ned, read_predictions(predictions), split, pool)
    if as_json:
        click.echo(json.dumps(scores, indent=1))
    else:
        print_results({predictions.stem: scores}, details=True)
        print_counts(scores)


@click.command()
@click.option("--like", multiple=True, required=True, metavar="NAME", help="A liked seed; may be repeated.")
@click.option("--dislike", multiple=True, metavar="NAME", help="A disliked seed; may be repeated.")
@click.option("--method", default="veto", show_default=True, metavar="NAME", help="Trained first if need be.")
@protocol_option
@top_option
@pass_dataset
def expand(
    dataset: "Dataset", like: tuple[str, ...], dislike: tuple[str, ...], method: str, protocol: str, top: int
) -> None:
    """Show the ranking for your own seeds, with what the sheets say of each name."""
    from ned_builder.methods import expansion

    found = expansion.expand(dataset, like, dislike, method, protocol, top)
    rows = [(str(rank), entry.name, entry.coarse_class, entry.values) for rank, entry in enumerate(found, 1)]
    print_table([("rank", "name", "class", "values"), *rows], 4)


@click.command()
@click.argument("coarse_class", metavar="CLASS")
@top_option
@pass_dataset
def suggest(dataset: "Dataset", coarse_class: str, top: int) -> None:
    """Offer candidates that are like a sheet's members and not in it. The sheet is not changed."""
    from ned_builder.methods import suggestions

    found = suggestions.suggest(dataset, coarse_class, top)
    print_table([("rank", "name"), *((str(rank), name) for rank, name in enumerate(found.names, 1))], 2)
    click.echo(found.note)
