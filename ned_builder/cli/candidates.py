"""The `extract-candidates`, `show` and `train-extractor` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ned_builder.cli.options import pass_dataset, worker_options
from ned_builder.cli.printing import print_summary
from ned_builder.errors import NedError

if TYPE_CHECKING:
    from ned_builder.project.folder import Dataset
    from ned_builder.sheets.members import Member

MOST_REDIRECTS = 10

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
def extract_candidates(dataset: "Dataset", workers: Any, **options: Any) -> None:
    """Find the corpus's noun phrases and names, and count them.

    Another --min-frequency is only a recount.
    """
    from ned_builder.candidates import extract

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
def train_extractor(dataset: "Dataset", also: tuple[str, ...], pipeline: str | None, **options: Any) -> None:
    """Train the fast extractor on a corpus, with spaCy as its teacher."""
    from ned_builder.candidates import training
    from ned_builder.candidates.stage import spacy_pipeline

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
def show(dataset: "Dataset", words: tuple[str, ...], sentences: int) -> None:
    """Print a phrase's frequency, aliases, classes and a few sentences, or the nearest names."""
    from ned_builder.candidates.lookup import look_up
    from ned_builder.candidates.matching import CandidateIndex
    from ned_builder.candidates.stage import CANDIDATES

    asked, index = " ".join(" ".join(words).split()), CandidateIndex.read(dataset)
    memberships = _memberships(dataset, asked)
    names = dict.fromkeys(name for _, member in memberships for name in (member.name, *member.aliases))
    candidate = next(filter(None, map(index.resolve, [asked, *names])), None)
    phrase = look_up(dataset, candidate or asked, sentences)

    click.secho(candidate or asked, bold=True)
    least = CANDIDATES.parameters(dataset).min_frequency
    _print_fact(
        "frequency",
        [f"{phrase.frequency:,}", *([] if candidate else [f"not a candidate, which takes {least}"])],
    )
    others = (name for name in names if name != (candidate or asked))
    _print_fact(
        "aliases",
        [f"{name} ({index.frequency(name):,})" if index.frequency(name) else name for name in others],
    )
    _print_fact(
        "redirects", phrase.redirects[:MOST_REDIRECTS] + ["..."] * (len(phrase.redirects) > MOST_REDIRECTS)
    )
    _print_fact("classes", list(dict.fromkeys(coarse_class for coarse_class, _ in memberships)))
    _print_fact(
        "nearest",
        [] if candidate else [f"{name} ({index.frequency(name):,})" for name in index.nearest(asked, 5)],
    )
    for example in phrase.examples:
        text, mention = example.text, click.style(example.text[example.start : example.end], bold=True)
        click.echo(f"\n  {text[: example.start]}{mention}{text[example.end :]}  [{example.title}]")


def _print_fact(label: str, values: list[str]) -> None:
    if values:
        click.echo(f"  {label:<11}{', '.join(values)}")


def _memberships(dataset: "Dataset", name: str) -> list[tuple[str, "Member"]]:
    """The members that go by a name, with their classes. Faulty sheets do not hide the rest of the answer."""
    from ned_builder.candidates.matching import loose_key
    from ned_builder.sheets.members import load_classes

    try:
        members = [(coarse.name, member) for coarse in load_classes(dataset) for member in coarse.members]
    except NedError:
        click.echo(f"Classes and aliases are left out: {dataset.command('sheets check')} says why.", err=True)
        return []
    key = loose_key(name)
    return [
        (coarse, member)
        for coarse, member in members
        if key in map(loose_key, (member.name, *member.aliases))
    ]


def _parameters(dataset: "Dataset", **options: Any) -> Any:
    """A path is typed from the shell's folder, and recorded from the project's."""
    for option in ("pipeline", "weights"):
        if (typed := options.get(option)) and Path(typed).exists():
            path, root = Path(typed).resolve(), dataset.project.root
            options[option] = str(path.relative_to(root) if path.is_relative_to(root) else path)
    if options.get("pipeline") and not options.get("extractor"):
        options["extractor"] = "spacy"
    return dataset.settings.candidates.changed(**options)
