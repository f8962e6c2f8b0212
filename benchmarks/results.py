"""Run every method on the reference corpus and on Oz, and write docs/results.md.

    python -m benchmarks.results PROJECT [--encoder NAME] [--pool N] [--margin N] [--workers N] [--out FILE]

The project's datasets `wiki` and `oz` need their sources set. Whatever is up to date is not made again.
"""

import argparse
import sys
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from benchmarks import result_tables
from benchmarks.result_runs import run_methods, veto_on_validation
from benchmarks.result_tables import Experiment
from benchmarks.timing import machine
from ned_builder import NedError, files
from ned_builder.evaluation.tables import figure
from ned_builder.methods.embedding import embed
from ned_builder.methods.participation.tables import describe
from ned_builder.methods.participation.task import evaluate_participation
from ned_builder.methods.pool import describe_pool
from ned_builder.methods.registry import REFERENCE_ROWS
from ned_builder.methods.stage import VECTORS
from ned_builder.pipeline.run import build_release
from ned_builder.project.folder import Dataset, Project
from ned_builder.release.loading import load
from ned_builder.runner.workers import Workers, every_core

HERE = Path(__file__).parent
METHODS = ("setexpan", "case", "cgexpan", "sum", "negese-no-neg", "negese", "veto", *REFERENCE_ROWS)
POSTER_EPOCHS = 2


def experiments(dataset: Dataset, embedding: dict[str, Any], workers: Workers) -> dict[str, Experiment]:
    list(build_release(dataset, workers))
    embed(dataset, dataset.settings.embed.changed(**embedding), workers)
    found = {}
    for protocol in ("strict", "paper"):
        print(f"{dataset.name}, {protocol}", file=sys.stderr)
        ned = load(dataset.build / "release", protocol)
        found[protocol] = Experiment(ned, run_methods(dataset, ned, METHODS, workers))
    return found


def page(project: Project, embedding: dict[str, Any], workers: Workers) -> str:
    wiki, oz = project.dataset("wiki"), project.dataset("oz")
    environment = Environment(
        loader=FileSystemLoader(HERE), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters |= {"table": result_tables.markdown, "figure": figure, "number": "{:,}".format}
    return environment.get_template("results_page.md").render(
        oz=experiments(oz, embedding, workers),
        wiki=experiments(wiki, embedding, workers),
        by_cost={"Reference corpus": veto_on_validation(wiki), "Oz": veto_on_validation(oz)},
        poster=evaluate_participation(wiki, epochs=POSTER_EPOCHS)[0],
        embedded=VECTORS.parameters(wiki),
        pool=describe_pool(VECTORS.parameters(wiki).pool),
        tables=result_tables,
        describe_poster=describe,
        machine=machine(),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--pool", default="3000")
    parser.add_argument("--margin", type=int, default=4)
    parser.add_argument("--workers", type=int, default=every_core())
    parser.add_argument("--out", type=Path, default=HERE.parent / "docs" / "results.md")
    given = parser.parse_args()
    embedding = {"encoder": given.encoder, "pool": given.pool, "margin": given.margin}
    try:
        text = page(Project.open(given.project), embedding, Workers(given.workers))
    except NedError as error:
        sys.exit(f"Error: {error}")
    files.write_text(given.out, text)
    print(f"Wrote {given.out}")


if __name__ == "__main__":
    main()
