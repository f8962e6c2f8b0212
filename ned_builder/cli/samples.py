from typing import Any

import click

from ned_builder.cli.options import pass_dataset, worker_options
from ned_builder.cli.printing import print_summary
lazy from ned_builder.project.folder import Dataset
lazy from ned_builder.runner.workers import Workers
lazy from ned_builder.samples import generate
lazy from ned_builder.samples.stage import SAMPLES


def _sizes(context: click.Context, option: click.Parameter, given: str | None) -> list[int] | None:
    """Read "0,1,2" or "0-2"."""
    if given is None:
        return None
    try:
        ranges = [[int(end) for end in part.split("-", 1)] for part in given.split(",")]
    except ValueError:
        raise click.BadParameter("give numbers such as 0,1,2 or a range such as 0-2.") from None
    return [size for ends in ranges for size in range(ends[0], min(ends[-1], 100) + 1)]


def _count(name: str, text: str) -> Any:
    return click.option(name, type=int, metavar="N", help=text)


@click.command()
@click.option("--no-corpus/--corpus", default=None, help="Work from the sheets alone: every member counts.")
@click.option("--preset", type=click.Choice(["default", "paper"]), help="paper: the paper's split sizes.")
@click.option("--liked", callback=_sizes, metavar="SIZES", help="Sizes of A_pos.  [default: 0,1,2]")
@click.option("--disliked", callback=_sizes, metavar="SIZES", help="Sizes of A_neg.  [default: 0,1,2]")
@_count("--positive-seeds", "Seeds from P.  [default: 5]")
@_count("--negative-seeds", "Seeds from N.  [default: 3]")
@_count("--min-positives", "The smallest P.  [default: 10]")
@_count("--min-negatives", "The smallest N.  [default: 4]")
@_count("--max-classes", "Semantic classes of a coarse class.  [default: 250]")
@_count("--test-classes", "Of those, in test: a quarter at most.  [default: 30]")
@_count("--validation-classes", "Of those, in validation: an eighth at most.  [default: 15]")
@_count("--samples-per-class", "Samples of a training class.  [default: 24]")
@_count("--eval-samples-per-class", "Samples of a validation or test class.  [default: 3]")
@_count("--seed", "The random seed.  [default: 0]")
@worker_options
@pass_dataset
def generate_samples(dataset: Dataset, workers: Workers, **options: Any) -> None:
    """Draw queries and their answers from the sheets, under both protocols."""
    parameters = SAMPLES.configured(dataset).changed(**options)
    print_summary("generate-samples", generate.generate_samples(dataset, parameters, workers))
