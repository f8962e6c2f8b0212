"""The tables of the results page, as rows of text. The first row is the header."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from benchmarks import paper_results
from benchmarks.result_runs import KINDS, SEEDED, Runs
from ned_builder.evaluation.intervals import intervals, means
from ned_builder.evaluation.scoring import granularities
from ned_builder.evaluation.tables import MAP, MEANNEG, Rows, figure, title
from ned_builder.methods.participation.stage import NETWORK
from ned_builder.methods.participation.tables import frequency_rows, mode_rows
from ned_builder.release.loading import Release

WITH_INTERVALS = ("map@10", "meanneg@20")
DISLIKE_METRICS = ("map@10", "map@20", "meanneg@20", "meanneg@100")


@dataclass(frozen=True)
class Experiment:
    """Every method's runs on one dataset under one protocol."""

    ned: Release
    runs: Mapping[str, Runs]

    def mean(self, method: str, metric: str) -> float:
        return self.runs[method].scores[metric].mean()

    def overall(self) -> Rows:
        rows = [["method", *map(title, MAP + MEANNEG)]]
        for name, runs in self.runs.items():
            rows.append([f"`{name}`", *self._figures(runs.scores, MAP + MEANNEG, WITH_INTERVALS)])
        return rows

    def gain(self, method: str, over: str, metrics: Sequence[str]) -> list[str]:
        """Paired by sample, on the samples that have a dislike."""
        gains = self.runs[method].scores - self.runs[over].scores
        return self._figures(gains[self.ned.test["negative_seeds"].map(bool)], metrics, metrics)

    def by_seed(self, metric: str) -> list[str]:
        return [", ".join(figure(own[metric]) for own in self.runs[name].summaries) for name in SEEDED]

    def by_granularity(self, method: str) -> dict[str, list[str]]:
        groups = self.runs[method].scores.groupby(pd.Series(granularities(self.ned.test)))
        return {str(group): [str(len(own)), *map(figure, own[MAP].mean())] for group, own in groups}

    def top_names(self) -> Rows:
        return [["method", *KINDS]] + [
            [f"`{name}`", *map(figure, runs.top_names())] for name, runs in self.runs.items()
        ]

    def _figures(self, scores: pd.DataFrame, metrics: Sequence[str], bounded: Sequence[str]) -> list[str]:
        mean, bounds = means(scores), intervals(scores, self.ned.test["class_id"][scores.index])
        return [figure(mean[metric], bounds[metric] if metric in bounded else None) for metric in metrics]


def published(data: str) -> Rows:
    return [["method", *map(title, MAP + MEANNEG)]] + [
        [f"`{name}`", *map(figure, _published(data, name).values())] for name in paper_results.MAP[data]
    ]


def dislike_rows(experiments: Mapping[str, Experiment]) -> Rows:
    rows = [["Data", *map(title, DISLIKE_METRICS)]]
    rows += [[label, *own.gain(*SEEDED, DISLIKE_METRICS)] for label, own in experiments.items()]
    for data in paper_results.MAP:
        full, ablated = (_published(data, name) for name in SEEDED)
        gains = (None if full[key] is None else full[key] - ablated[key] for key in DISLIKE_METRICS)
        rows.append([f"{data}, as published (other data)", *map(figure, gains)])
    return rows


def _published(data: str, method: str) -> dict[str, Any]:
    figures = (*paper_results.MAP[data][method], *paper_results.MEANNEG[data][method])
    return dict(zip(MAP + MEANNEG, figures, strict=True))


def granularity_rows(experiments: Mapping[str, Experiment]) -> Rows:
    columns = [experiment.by_granularity("negese") for experiment in experiments.values()]
    rows = [["liked + disliked", *experiments, "NED-wiki (other data)"]]
    for group in sorted(set(paper_results.BY_GRANULARITY).union(*columns)):
        ours = [f"{' / '.join(own[group][1:])} ({own[group][0]})" if group in own else "-" for own in columns]
        theirs = " / ".join(map(figure, paper_results.BY_GRANULARITY.get(group, [None])))
        rows.append([group, *ours, theirs])
    return rows


def poster_rows(results: Mapping[str, Any]) -> Rows:
    header, *rows = mode_rows(results)
    return [[*header, *(f"{kind} (news)" for kind in paper_results.POSTER_VECTORS)]] + [
        [f"`{mode}`", *ours, *map(figure, paper_results.POSTER[mode])] for mode, *ours in rows
    ]


def sum_by_frequency(results: Mapping[str, Any]) -> Rows:
    kept = {
        name: row for name, row in results["methods"].items() if name.startswith("sum") or name == NETWORK
    }
    return frequency_rows({**results, "methods": kept})


def markdown(rows: Rows) -> str:
    header, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([header, "|---" + "|--:" * (len(rows[0]) - 1) + "|", *body])
