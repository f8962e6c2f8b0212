"""`evaluate --task participation`: Precision@1 for each method, overall, by frequency and by seeds."""

import json
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ned_builder import files
from ned_builder.evaluation.intervals import intervals, means
from ned_builder.methods.baselines.network import Network, Sentences
from ned_builder.methods.combinations import combined_rows
from ned_builder.methods.interface import Rankings
from ned_builder.methods.participation.events import Events, held_out_events, listed_events
from ned_builder.methods.participation.events_file import read_events
from ned_builder.methods.participation.pool import Pool
from ned_builder.methods.participation.stage import (
    NETWORK,
    PARTICIPATION,
    RESULTS_FILE,
    ParticipationParameters,
    choose,
)
from ned_builder.methods.registry import METHODS
from ned_builder.methods.stage import VECTORS
from ned_builder.project.folder import Dataset
from ned_builder.runner.build import build_stage
from ned_builder.runner.progress import progress_bar
from ned_builder.runner.summary import Summary

PRECISION = "precision@1"
# Each band's least value. With one seed, all six modes give the same ranking.
BANDS = {
    "frequency": {"1-9": 1, "10-99": 10, "100-999": 100, "1000+": 1000},
    "seeds": {"1": 1, "2": 2, "3+": 3},
}
QUERIES_A_BATCH = 500


def evaluate_participation(
    dataset: Dataset,
    methods: Sequence[str] = (),
    vectors: Sequence[str] = (),
    events: Path | None = None,
    **options: Any,
) -> tuple[dict[str, Any], Summary]:
    """Return what results/participation.json then holds. `options` are fields of RankParameters."""
    parameters = choose(dataset, methods, vectors, events, **options)
    (dataset.build / RESULTS_FILE).parent.mkdir(parents=True, exist_ok=True)
    summary = build_stage(PARTICIPATION, dataset, parameters, partial(_evaluate, dataset, parameters))
    return json.loads((dataset.build / RESULTS_FILE).read_bytes()), summary


def _evaluate(dataset: Dataset, parameters: ParticipationParameters, folder: Path) -> Summary:
    summary = Summary()
    listed = read_events(Path(parameters.events)) if parameters.events else None
    pool = Pool.of(dataset, parameters)
    sentences = Sentences.of(pool.corpus, pool.names)
    if listed:
        events = listed_events(listed, pool.spellings, sentences, summary)
    else:
        events = held_out_events(sentences, pool.is_named, summary)
    frequencies = events.training.frequencies
    rows = np.union1d(np.flatnonzero(pool.is_named & (frequencies > 0)), np.concatenate(events.participants))
    queries = _queries(events, rows)
    vectors_of = cache(lambda kind: pool.vectors(kind, rows, events.held_out))

    hits = {}
    for name in parameters.methods:
        if name == NETWORK:
            hits[name] = _hits(name, Network(events.training.about(rows)).rankings, queries)
        else:
            mode, kind = METHODS[name].options["mode"], str(METHODS[name].vectors)
            hits[name] = _hits(name, partial(combined_rows, mode, vectors_of(kind)), queries)

    counts = {"events": len(events.participants), "queries": len(queries), "entities": len(rows)}
    counts["held_out_documents"] = len(events.held_out)
    settings = parameters.model_dump(include={"pool", "window", "dimensions", "epochs", "seed"})
    if parameters.uses_encoder:
        settings["encoder"] = VECTORS.parameters(dataset).encoder
    queries["frequency"] = frequencies[rows][queries["answer"]]
    scores = _scores(pd.DataFrame(hits), queries.assign(seeds=queries["seeds"].map(len)))
    files.write_json(folder / RESULTS_FILE, counts | settings | scores | {"dropped": +summary.dropped})
    summary.wrote["scores"] = len(hits)
    return summary


def _queries(events: Events, rows: np.ndarray) -> pd.DataFrame:
    """Each entity of an event is the answer once. Smaller events come first, to need shallower rankings."""
    placed = sorted((np.searchsorted(rows, event).tolist() for event in events.participants), key=len)
    return pd.DataFrame(
        {"event": number, "seeds": [other for other in event if other != answer], "answer": answer}
        for number, event in enumerate(placed)
        for answer in event
    )


def _hits(name: str, rank: Callable[[list[list[int]], int], Rankings], queries: pd.DataFrame) -> np.ndarray:
    """100 where the best entity that is not a seed is the answer, and else 0."""
    guesses = []
    with progress_bar(name, len(queries), "query") as bar:
        for start in range(0, len(queries), QUERIES_A_BATCH):
            seed_sets = queries["seeds"][start : start + QUERIES_A_BATCH].tolist()
            for seeds, ranking in zip(seed_sets, rank(seed_sets, max(map(len, seed_sets)) + 1), strict=True):
                guesses.append(next(row for row in ranking if row not in seeds))
            bar.update(len(seed_sets))
    return 100.0 * (queries["answer"].to_numpy() == guesses)


def _scores(hits: pd.DataFrame, queries: pd.DataFrame) -> dict[str, Any]:
    overall, bounds = means(hits), intervals(hits, queries["event"])
    methods: dict[str, Any] = {name: {PRECISION: overall[name], "interval": bounds[name]} for name in overall}
    counts = {}
    for measure, least in BANDS.items():
        bands = pd.cut(queries[measure], [*least.values(), np.inf], right=False, labels=[*least])
        groups = dict(iter(hits.groupby(bands, observed=True)))
        counts[f"queries_by_{measure}"] = {band: len(group) for band, group in groups.items()}
        for name, scores in methods.items():
            scores[f"by_{measure}"] = {band: means(group)[name] for band, group in groups.items()}
    return counts | {"methods": methods}
