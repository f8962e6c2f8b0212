"""Results as rows of text, for the terminal and for Markdown. The first row is the header."""

from collections.abc import Mapping, Sequence
from typing import Any

from ned_builder.evaluation.metrics import MAP_CUTOFFS, MEANNEG_CUTOFFS

Results = Mapping[str, Mapping[str, Any]]
Rows = list[list[str]]

MAP = [f"map@{k}" for k in MAP_CUTOFFS]
MEANNEG = [f"meanneg@{k}" for k in MEANNEG_CUTOFFS]
ULTRAWIKI = [f"{side}map@{k}" for k in (10, 100) for side in ("pos", "neg", "comb")]
_TITLES = {"map": "MAP", "meanneg": "MeanNeg", "posmap": "Pos", "negmap": "Neg", "combmap": "Comb"}


def title(metric: str) -> str:
    name, _, cutoff = metric.partition("@")
    return f"{_TITLES[name]}@{cutoff}"


def figure(value: float | None, interval: Sequence[float] | None = None) -> str:
    if value is None:
        return "-"
    return f"{value:.1f}" + (f" [{interval[0]:.1f}, {interval[1]:.1f}]" if interval else "")


def metric_rows(results: Results, metrics: Sequence[str], *, intervals: bool = True) -> Rows:
    return [["method", *map(title, metrics)]] + [
        [name, *(figure(row[metric], row["intervals"][metric] if intervals else None) for metric in metrics)]
        for name, row in results.items()
    ]


def cost_rows(results: Results) -> Rows:
    return [["method", "seconds", "memory (MB)"]] + [
        [name, f"{row['seconds']:.2f}", f"{row['megabytes']:,}"] for name, row in results.items()
    ]


def group_rows(results: Results, grouping: str, heading: str, metric: str) -> Rows:
    """One metric with a row for each group of `grouping` and a column for each method."""
    groups = next(iter(results.values()))[grouping]
    return [[heading, "samples", *results]] + [
        [group, str(first["samples"]), *(figure(row[grouping][group][metric]) for row in results.values())]
        for group, first in groups.items()
    ]
