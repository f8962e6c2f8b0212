"""`evaluate --task participation`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ned_builder.cli.printing import print_summary, print_table
lazy from ned_builder.methods.participation import tables
lazy from ned_builder.methods.participation.stage import RESULTS_FILE
lazy from ned_builder.methods.participation.task import evaluate_participation
lazy from ned_builder.project.folder import Dataset


def run_participation(
    dataset: Dataset,
    methods: Sequence[str],
    vectors: Sequence[str],
    events: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    results, summary = evaluate_participation(dataset, methods, vectors, events, **options)
    if as_json:
        click.echo(json.dumps(results, indent=1))
        return
    print_summary("participation", summary)
    click.echo(tables.describe(results))
    for heading, rows in (
        ("Precision@1 by mode and vectors", tables.mode_rows(results)),
        ("Precision@1 by the answer's mentions in training", tables.frequency_rows(results)),
        ("Precision@1 by the number of seeds", tables.band_rows(results, "seeds")),
    ):
        if len(rows) > 1:
            click.echo(f"\n{heading}")
            print_table(rows)
    click.echo(f"\nWrote {dataset.build / RESULTS_FILE}")
