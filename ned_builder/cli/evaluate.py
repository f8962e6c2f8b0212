"""`evaluate`: of the project's methods, of a file of rankings, or on the participation task."""

import json
from pathlib import Path
from typing import Any

import click

from ned_builder.cli.method_options import intrusion_cost_option, methods_option, protocol_option
from ned_builder.cli.options import Command, Place
from ned_builder.cli.results import print_counts, print_evaluation, print_results, print_skipped
from ned_builder.methods import registry
lazy from ned_builder.cli.participation import run_participation
lazy from ned_builder.evaluation.predictions import read_predictions
lazy from ned_builder.evaluation.scoring import evaluate as score
lazy from ned_builder.methods.stage import default_ranking
lazy from ned_builder.methods.testing import evaluate_methods
lazy from ned_builder.project.folder import Dataset
lazy from ned_builder.release.loading import load
lazy from ned_builder.release.stage import RELEASE

A_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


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
@intrusion_cost_option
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
        del options["language_model"], options["intrusion_cost"]
        run_participation(place.dataset(), methods, vectors, events, as_json, **options)
    else:
        _score_methods(
            place.dataset(), registry.with_vectors(methods, vectors), protocol, split, options, as_json
        )


def _score_methods(
    dataset: Dataset, methods: list[str], protocol: str, split: str, options: dict[str, Any], as_json: bool
) -> None:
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
    if release is None:
        RELEASE.require(place.dataset())
    ned = load(release or place.dataset().build / "release", protocol)
    scores = score(ned, read_predictions(predictions), split, pool)
    if as_json:
        click.echo(json.dumps(scores, indent=1))
    else:
        print_results({predictions.stem: scores}, details=True)
        print_counts(scores)
