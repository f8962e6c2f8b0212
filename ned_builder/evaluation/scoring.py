"""Score anyone's rankings on a release."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

import pandas as pd

from ned_builder.errors import NedError
from ned_builder.evaluation.gold import gold_of
from ned_builder.evaluation.intervals import intervals, means
from ned_builder.evaluation.metrics import DEPTH, METRICS, PAPER_METRICS, score_ranking
from ned_builder.evaluation.names import NameMatcher
from ned_builder.evaluation.rankings import ranked_names
from ned_builder.project.tables import PROTOCOLS, SPLITS
from ned_builder.release.loading import Release

MEMBERS = "members"
COUNTS = ("missing_rankings", "short_rankings", "unmatched_names", "repeated_names", "unknown_samples")


def evaluate(
    ned: Release, predictions: Mapping[str, Any], split: str = "test", pool: str | None = None
) -> dict[str, Any]:
    """Score {sample_id: ranked names} on a split. With pool="members", only annotated entities are ranked.

    The result holds each metric times 100 ("map@10", "meanneg@100", ...), their `intervals`, the same by
    granularity and by coarse class, and counts of what was missing, unmatched or repeated.
    """
    scores, counts = score_samples(ned, predictions, split, pool)
    samples = ned.split(split)
    return {
        **means(scores),
        "release": ned.hash,
        "protocol": ned.protocol,
        "split": split,
        "samples": len(samples),
        "classes": samples.class_id.nunique(),
        **{name: counts[name] for name in COUNTS},
        "intervals": intervals(scores, samples.class_id),
        "by_granularity": _by_group(scores, granularities(samples)),
        "by_coarse_class": _by_group(scores, samples.coarse_class.tolist()),
    }


def score_samples(
    ned: Release, predictions: Mapping[str, Any], split: str = "test", pool: str | None = None
) -> tuple[pd.DataFrame, Counter[str]]:
    """Each sample's scores, in the split's order, and the counts of COUNTS."""
    samples = samples_to_score(ned, split)
    if pool not in (None, MEMBERS):
        raise NedError(f"{pool!r} is not a pool for given rankings. Use {MEMBERS!r}, or leave it out.")
    rankings = _rankings_of(ned, predictions, split)
    counts = Counter(unknown_samples=len(predictions) - len(rankings))
    matcher = NameMatcher(ned)
    names = {name for ranking in rankings.values() for name in ranking}
    cased = not all(name == name.lower() for name in names)
    match = cache(lambda name: matcher.match(name, cased=cased))

    rows = []
    for gold in gold_of(samples):
        ranking = None
        if (given := rankings.get(gold.sample_id)) is None:
            counts["missing_rankings"] += 1
        else:
            ranking = _judged(given, match, gold.ignored, matcher.members if pool else None, counts)
            counts["short_rankings"] += len(ranking) < DEPTH
        rows.append(score_ranking(ranking, gold.liked, gold.disliked))
    return pd.DataFrame(rows, columns=list(METRICS)), counts


def granularities(samples: pd.DataFrame) -> list[str]:
    """Each sample's numbers of liked and disliked values, as in "1+2"."""
    return [
        f"{len(liked)}+{len(disliked)}"
        for liked, disliked in zip(samples.positive_attributes, samples.negative_attributes, strict=True)
    ]


def samples_to_score(ned: Release, split: str) -> pd.DataFrame:
    samples = ned.split(split)
    if samples.empty:
        raise NedError(
            f"The release's {split} split is empty under `{ned.protocol}`, so there is nothing to score. "
            "Choose the other protocol, or annotate more entities and build the release again."
        )
    return samples


def _rankings_of(ned: Release, predictions: Mapping[str, Any], split: str) -> dict[str, list[str]]:
    if not isinstance(predictions, Mapping):
        raise NedError(
            f"Predictions are a dict of sample_id to ranked names, not a {type(predictions).__name__}."
        )
    wanted = [sample_id for sample_id in ned.split(split).sample_id if sample_id in predictions]
    if predictions and not wanted:
        raise NedError(
            f"No prediction is for a sample of the {split} split under `{ned.protocol}`. "
            + _where_they_belong(ned, predictions)
        )
    return {
        sample_id: ranked_names(predictions[sample_id], f"The ranking of {sample_id}")
        for sample_id in wanted
        if predictions[sample_id] is not None
    }


def _where_they_belong(ned: Release, predictions: Mapping[str, Any]) -> str:
    for protocol in PROTOCOLS:
        for split in SPLITS:
            ids = ned.under(protocol).table(split, ["sample_id"])["sample_id"].to_pylist()
            if any(sample_id in predictions for sample_id in ids):
                return f"They are for the {split} split under `{protocol}`: choose that protocol and split."
    return f"{next(iter(predictions))!r:.60} is no sample_id of this release. Check that it is the right one."


def _judged(
    given: Iterable[str],
    match: Callable[[str], str | None],
    ignored: set[str],
    pool: set[str] | None,
    counts: Counter[str],
) -> list[str]:
    """The top of a ranking in the release's own names, without repeats and ignored names."""
    ranking: list[str] = []
    seen = set()
    for spelling in given:
        name = match(spelling) or spelling
        if name in seen:
            counts["repeated_names"] += 1
            continue
        seen.add(name)
        counts["unmatched_names"] += match(spelling) is None
        if name not in ignored and (pool is None or name in pool):
            ranking.append(name)
            if len(ranking) == DEPTH:
                break
    return ranking


def _by_group(scores: pd.DataFrame, groups: list[str]) -> dict[str, dict[str, Any]]:
    return {
        str(group): {**means(rows), "samples": len(rows)}
        for group, rows in scores[list(PAPER_METRICS)].groupby(pd.Series(groups))
    }
