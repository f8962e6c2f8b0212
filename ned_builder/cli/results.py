"""Results tables on the terminal."""

from collections.abc import Mapping
from typing import Any

import click

from ned_builder.cli.printing import print_table
lazy from ned_builder.evaluation import tables
lazy from ned_builder.methods.pool import describe_pool
lazy from ned_builder.methods.testing import Evaluation

COUNT_WORDS = {
    "missing_rankings": "samples have no ranking, and get each metric's worst value",
    "short_rankings": "rankings end before 200 judged names; each is an intrusion at later cutoffs",
    "unmatched_names": "names match no candidate, and count as misses",
    "repeated_names": "names repeat an earlier one, and are left out",
    "unknown_samples": "rankings are for no sample of this split, and are left out",
}


def print_evaluation(evaluation: Evaluation, *, details: bool = False) -> None:
    print_results(evaluation.results, details=details)
    print_skipped(evaluation)
    if evaluation.file:
        click.echo(f"Wrote {evaluation.file}")


def print_skipped(evaluation: Evaluation, *, err: bool = False) -> None:
    by_reason: dict[str, list[str]] = {}
    for name, reason in evaluation.skipped.items():
        by_reason.setdefault(reason, []).append(name)
    for reason, names in by_reason.items():
        click.echo(f"Skipped {', '.join(names)}: {reason}", err=err)


def print_results(results: Mapping[str, Mapping[str, Any]], *, details: bool) -> None:
    first = next(iter(results.values()))
    click.secho(
        f"{first['protocol']}, {first['split']} split: {first['samples']:,} samples of {first['classes']:,} "
        "classes, with 95% intervals over classes",
        bold=True,
    )
    if "pool" in first:
        encoders = "".join({f"; encoder {row['encoder']}" for row in results.values() if "encoder" in row})
        click.echo(f"Ranked {first['candidates']:,} names ({describe_pool(first['pool'])}){encoders}")
    sections = {
        "Higher is better": tables.metric_rows(results, tables.MAP),
        "Lower is better": tables.metric_rows(results, tables.MEANNEG),
    }
    if details:
        sections["UltraWiki's MAP scores, on samples with a dislike"] = tables.metric_rows(
            results, tables.ULTRAWIKI, intervals=False
        )
        sections["MAP@10 by granularity"] = tables.group_rows(
            results, "by_granularity", "liked+disliked", "map@10"
        )
        sections["MAP@10 by coarse class"] = tables.group_rows(results, "by_coarse_class", "class", "map@10")
        if "seconds" in first:
            sections["Cost of ranking"] = tables.cost_rows(results)
    for heading, rows in sections.items():
        click.echo(f"\n{heading}")
        print_table(rows)
    click.echo()


def print_counts(scores: Mapping[str, Any]) -> None:
    for key, words in COUNT_WORDS.items():
        if scores[key]:
            click.echo(f"{scores[key]:,} {words}")
