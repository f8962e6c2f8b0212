"""`release` and `verify`."""

from pathlib import Path

import click

from ned_builder.cli.options import Place, pass_dataset, worker_options
from ned_builder.cli.printing import print_summary
lazy from ned_builder.project.folder import Dataset
lazy from ned_builder.release.stage import RELEASE
lazy from ned_builder.release.verifying import verify as verify_release
lazy from ned_builder.release.writing import write_release
lazy from ned_builder.runner.workers import Workers
lazy from ned_builder.samples.generate import generate_samples
lazy from ned_builder.samples.stage import SAMPLES

FOLDER = click.Path(path_type=Path)


def chosen_release(place: Place, path: Path | None) -> Path:
    """The release that was named, or else the dataset's own, which must be up to date."""
    if path:
        return path
    dataset = place.dataset()
    RELEASE.require(dataset)
    return dataset.build / "release"


@click.command()
@click.option("--out", type=FOLDER, metavar="DIR", help="Keep a copy here. It is never written over another.")
@click.option("--contexts", type=int, metavar="N", help="The most contexts for a name.  [default: 50]")
@click.option("--no-corpus", is_flag=True, help="Work from the sheets alone: no contexts, and members only.")
@worker_options
@pass_dataset
def release(
    dataset: Dataset, out: Path | None, contexts: int | None, no_corpus: bool, workers: Workers
) -> None:
    """Write a folder that is ready for the Hugging Face Hub."""
    parameters = RELEASE.configured(dataset).changed(contexts=contexts)
    if no_corpus:
        sampled = generate_samples(dataset, SAMPLES.parameters(dataset).changed(no_corpus=True), workers)
        if not sampled.up_to_date:
            print_summary("generate-samples", sampled)
    print_summary("release", write_release(dataset, parameters, workers, out))


@click.command()
@click.argument("path", type=FOLDER, required=False)
@click.option("--release", "named", type=FOLDER, metavar="PATH", help="The same as PATH.")
@click.pass_obj
def verify(place: Place, path: Path | None, named: Path | None) -> None:
    """Check a release from its files alone.

    Checks the checksums, recomputes each sample's answer from the entities' values, and tests every
    guarantee of both protocols. PATH needs no project folder; without it, the dataset's release is checked.
    """
    if not (path := path or named):
        dataset = place.dataset()
        path = dataset.build / "release"
        if not path.is_dir():
            path = chosen_release(place, None)
    print_summary("verify", verify_release(path))
