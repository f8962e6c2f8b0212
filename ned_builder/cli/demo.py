from pathlib import Path
from textwrap import shorten

import click

from ned_builder.cli.options import Place, worker_options
from ned_builder.cli.printing import print_summary, print_table
from ned_builder.cli.project import FOLDER, print_results, print_steps
from ned_builder.errors import MissingExtra
lazy from ned_builder.candidates.stage import CANDIDATES
lazy from ned_builder.methods.hub import EncoderUnavailable
lazy from ned_builder.methods.stage import VECTORS
lazy from ned_builder.pipeline.demo import demo_dataset, demo_steps
lazy from ned_builder.pipeline.run import fit_methods
lazy from ned_builder.project.tables import PROTOCOLS, SPLITS
lazy from ned_builder.release.loading import Release, load
lazy from ned_builder.release.verifying import verify
lazy from ned_builder.runner.workers import Workers


@click.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, default="demo")
@worker_options
@click.pass_obj
def demo(place: Place, folder: Path, workers: Workers) -> None:
    """Build, release and validate a small real dataset in DIR (default: ./demo)."""
    dataset = demo_dataset(place.folder / folder)
    click.echo(
        "The corpus is the excerpt of English Wikipedia that gensim ships. Since it is small, the demo\n"
        f"uses --min-frequency {CANDIDATES.parameters(dataset).min_frequency} "
        f"and the encoder {VECTORS.parameters(dataset).encoder}.\n"
    )
    print_steps(demo_steps(dataset, workers))
    print_summary("verify", verify(dataset.build / "release"))
    skipped = ""
    try:
        print_steps(fit_methods(dataset, workers))
    except (MissingExtra, EncoderUnavailable) as error:
        skipped = f"Skipped embed, train and the methods that need them. {error}"
    _print_release(load(dataset.build / "release"))
    print_results(dataset)
    if skipped:
        click.echo(skipped)


def _print_release(ned: Release) -> None:
    entities = ned.entities
    click.secho(
        f"\n{ned.path}: {len(entities):,} entities of {entities['coarse_class'].nunique()} coarse classes, "
        f"among {len(ned.candidates):,} candidates",
        bold=True,
    )
    rows = [["samples (classes)", *SPLITS]]
    for protocol in PROTOCOLS:
        splits = map(ned.under(protocol).split, SPLITS)
        rows.append([protocol, *(f"{len(split):,} ({split['class_id'].nunique():,})" for split in splits)])
    print_table(rows)
    samples = ned.test if len(ned.test) else ned.train
    if len(samples):
        sample = min(
            samples.to_dict("records"),
            key=lambda row: (not len(row["negative_seeds"]), len(row["description"])),
        )
        click.secho(f"\nA sample: {sample['description']}", bold=True)
        answer = [name for name in sample["positives"] if name not in sample["positive_seeds"]]
        for label, names in (
            ("like", sample["positive_seeds"]),
            ("dislike", sample["negative_seeds"]),
            ("answer", answer),
        ):
            click.echo(f"  {label:<8}{shorten(', '.join(names), 100, placeholder=' ...')}")
    click.echo()
