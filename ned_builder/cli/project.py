from pathlib import Path

import click

from ned_builder.cli.options import Place, pass_dataset, worker_options
from ned_builder.cli.printing import counted, print_summary, print_table
lazy from ned_builder.cli.results import print_evaluation
lazy from ned_builder.errors import require_extra
lazy from ned_builder.methods.testing import evaluate_methods
lazy from ned_builder.pipeline.plan import next_command, states
lazy from ned_builder.pipeline.run import Steps, build_release, fit_methods
lazy from ned_builder.project.folder import Dataset
lazy from ned_builder.project.starter import init_project
lazy from ned_builder.runner.workers import Workers
lazy from ned_builder.sheets.editing import remember_sheets

FOLDER = click.Path(path_type=Path, file_okay=False)


def print_steps(steps: Steps) -> None:
    for command, summary in steps:
        if summary.up_to_date:
            click.echo(f"{command}: up to date")
        else:
            print_summary(command, summary)


@click.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, default=".")
@click.option("--empty", is_flag=True, help="Leave out the shipped schemas and sheets.")
@click.pass_obj
def init(place: Place, folder: Path, empty: bool) -> None:
    """Make a project folder with the shipped ned.toml, schemas and sheets."""
    project = init_project(place.folder / folder, empty=empty)
    remember_sheets(project)
    datasets = ", ".join(sorted(project.dataset_names))
    then = (
        "`ned-build sheets new CLASS`" if empty else "`ned-build run`; or `ned-build run --no-corpus` alone"
    )
    click.echo(f"Made {project.root} with {len(project.schema_names)} classes. Datasets: {datasets}.")
    click.echo(f"Next, in that folder: `ned-build ingest SOURCE...`, then {then}.")


@click.command()
@pass_dataset
def status(dataset: Dataset) -> None:
    """Show which stages are built, which are stale and why."""
    click.echo(f"Dataset {dataset.name} in {dataset.project.root}: {len(dataset.classes)} classes")
    for source in dataset.sources:
        click.echo(f"  source {source.path}")
    found = states(dataset)
    rows = [(state.command, state.state, counted(state.wrote)) for state in found]
    print_table([("stage", "state", "output"), *rows], text_columns=3)
    if words := next_command(dataset, found):
        click.echo(f"Next: {dataset.command(words)}")


@click.command()
@click.option("--validate", is_flag=True, help="Go on to embed, train and evaluate.")
@click.option("--no-corpus", is_flag=True, help="Work from the sheets alone.")
@worker_options
@pass_dataset
def run(dataset: Dataset, workers: Workers, validate: bool, no_corpus: bool) -> None:
    """Redo what is stale, up to the release. Each stage keeps the options that it was last given."""
    if validate:
        require_extra("model", "torch", "transformers")
    print_steps(build_release(dataset, workers, no_corpus=no_corpus or None))
    if validate:
        print_steps(fit_methods(dataset, workers))
        print_results(dataset)


def print_results(dataset: Dataset) -> None:
    print_evaluation(evaluate_methods(dataset))
