"""The `extract-candidates`, `show` and `train-extractor` commands."""

from pathlib import Path
from typing import Any

import click

from ned_builder.cli.options import pass_dataset, worker_options
from ned_builder.cli.printing import print_summary
from ned_builder.errors import NedError
lazy from ned_builder.candidates import extract, training
lazy from ned_builder.candidates.lookup import look_up
lazy from ned_builder.candidates.matching import CandidateIndex
lazy from ned_builder.candidates.stage import CANDIDATES, spacy_pipeline
lazy from ned_builder.project.folder import Dataset
lazy from ned_builder.project.parameters.candidates import CandidateParameters
lazy from ned_builder.runner.workers import Workers
lazy from ned_builder.sheets.members import load_classes

MOST_REDIRECTS = 10
NEAREST_NAMES = 5

pipeline_option = click.option(
    "--pipeline",
    metavar="NAME",
    help="spaCy's pipeline, by name or folder.  [default: $NED_SPACY_MODEL, or else en_core_web_sm]",
)


@click.command("extract-candidates")
@click.option(
    "--min-frequency",
    type=click.IntRange(min=1),
    metavar="N",
    help="Mentions that a candidate needs.  [default: 11]",
)
@click.option(
    "--extractor", type=click.Choice(["fast", "spacy"]), help="[default: fast, or spacy with --pipeline]"
)
@click.option("--plain-chunks/--whole-names", default=None, help="Only bare noun chunks, as in the paper.")
@pipeline_option
@click.option("--weights", metavar="FILE", help="Weights from train-extractor, in place of the shipped ones.")
@worker_options
@pass_dataset
def extract_candidates(dataset: Dataset, workers: Workers, **options: Any) -> None:
    """Find the corpus's noun phrases and names, and count them.

    Another --min-frequency is only a recount.
    """
    print_summary(
        "extract-candidates", extract.extract_candidates(dataset, _parameters(dataset, **options), workers)
    )


@click.command("train-extractor")
@click.argument("out", type=click.Path(path_type=Path), metavar="FILE.npz")
@click.option("--also", multiple=True, metavar="DATASET", help="Learn from this dataset's corpus too.")
@click.option(
    "--sentences",
    type=click.IntRange(min=1),
    default=250_000,
    show_default=True,
    metavar="N",
    help="At most so many of each corpus.",
)
@click.option(
    "--epochs",
    type=click.IntRange(min=1),
    default=4,
    show_default=True,
    metavar="N",
    help="Passes over them.",
)
@pipeline_option
@worker_options
@pass_dataset
def train_extractor(dataset: Dataset, also: tuple[str, ...], pipeline: str | None, **options: Any) -> None:
    """Train the fast extractor on a corpus, with spaCy as its teacher."""
    datasets = [dataset.project.dataset(name) for name in dict.fromkeys([dataset.name, *also])]
    teacher = spacy_pipeline(dataset, _parameters(dataset, pipeline=pipeline))
    print_summary("train-extractor", training.train_extractor(datasets, pipeline=teacher, **options))


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="NAME")
@click.option(
    "--sentences",
    type=click.IntRange(0, 1000),
    default=3,
    show_default=True,
    metavar="N",
    help="Examples to print.",
)
@pass_dataset
def show(dataset: Dataset, words: tuple[str, ...], sentences: int) -> None:
    """Print a phrase's frequency, aliases, classes and a few sentences, or the nearest names."""
    asked, index = " ".join(" ".join(words).split()), CandidateIndex.read(dataset)
    name = index.resolve(asked) or asked
    phrase, (classes, aliases) = look_up(dataset, name, sentences), _in_sheets(dataset, index, name)

    def with_frequencies(names: list[str]) -> list[str]:
        return [
            f"{other} ({index.frequency(other):,})" if index.frequency(other) else other for other in names
        ]

    least = CANDIDATES.parameters(dataset).min_frequency
    is_candidate = phrase.frequency >= least
    facts = {
        "frequency": [f"{phrase.frequency:,}" + ("" if is_candidate else f" (a candidate needs {least})")],
        "aliases": with_frequencies(aliases),
        "redirects": phrase.redirects[:MOST_REDIRECTS] + ["..."] * (len(phrase.redirects) > MOST_REDIRECTS),
        "classes": classes,
        "nearest": [] if is_candidate else with_frequencies(index.nearest(name, NEAREST_NAMES)),
    }
    click.secho(name, bold=True)
    for label, values in facts.items():
        if values:
            click.echo(f"  {label:<11}{', '.join(values)}")
    for title, text, start, end in phrase.examples:
        click.echo(f"\n  {text[:start]}{click.style(text[start:end], bold=True)}{text[end:]}  [{title}]")


def _in_sheets(dataset: Dataset, index: CandidateIndex, name: str) -> tuple[list[str], list[str]]:
    """The classes of the members that go by a name, and those members' other names."""
    try:
        coarse_classes = load_classes(dataset)
    except NedError:
        click.echo(f"Classes and aliases are left out: {dataset.command('sheets check')} says why.", err=True)
        return [], []
    classes, aliases = set(), set()
    for coarse in coarse_classes:
        for member in coarse.members:
            spellings = {index.resolve(spelling) or spelling for spelling in (member.name, *member.aliases)}
            if name in spellings:
                classes.add(coarse.name)
                aliases |= spellings - {name}
    return sorted(classes), sorted(aliases)


def _parameters(dataset: Dataset, **options: Any) -> CandidateParameters:
    """A path is typed from the shell's folder, and recorded from the project's."""
    for option in ("pipeline", "weights"):
        if (typed := options.get(option)) and Path(typed).exists():
            path, root = Path(typed).resolve(), dataset.project.root
            options[option] = str(path.relative_to(root) if path.is_relative_to(root) else path)
    if options.get("pipeline") and not options.get("extractor"):
        options["extractor"] = "spacy"
    return dataset.settings.candidates.changed(**options)
