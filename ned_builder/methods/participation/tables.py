"""The participation results as rows of text. The first row is the header."""

from collections.abc import Mapping
from typing import Any

from ned_builder.evaluation.tables import Rows, figure
from ned_builder.methods.participation.stage import NETWORK
from ned_builder.methods.participation.task import PRECISION
from ned_builder.methods.registry import METHODS


def describe(results: Mapping[str, Any]) -> str:
    origin = f" from {held:,} held-out documents" if (held := results["held_out_documents"]) else ""
    encoder = f"; encoder {results['encoder']}" if "encoder" in results else ""
    return (
        f"{results['queries']:,} queries of {results['events']:,} events{origin}, ranking "
        f"{results['entities']:,} entities; window {results['window']}, {results['dimensions']} dimensions, "
        f"{results['epochs']} epochs, seed {results['seed']}{encoder}"
    )


def mode_rows(results: Mapping[str, Any]) -> Rows:
    """A row for each mode and a column for each kind of vectors."""
    cells = {
        (METHODS[name].options["mode"], str(METHODS[name].vectors)): figure(scores[PRECISION])
        for name, scores in results["methods"].items()
        if name != NETWORK
    }
    modes, kinds = (list(dict.fromkeys(key[side] for key in cells)) for side in (0, 1))
    return [["mode", *kinds]] + [[mode, *(cells.get((mode, kind), "-") for kind in kinds)] for mode in modes]


def frequency_rows(results: Mapping[str, Any]) -> Rows:
    return band_rows(results, "frequency")


def band_rows(results: Mapping[str, Any], measure: str) -> Rows:
    """A row for each method and a column for each band of `measure`, a key of BANDS."""
    bands = results[f"queries_by_{measure}"]
    rows = [
        ["method", "all [95%]", *bands],
        ["(queries)", f"{results['queries']:,}", *(f"{count:,}" for count in bands.values())],
    ]
    for name, scores in results["methods"].items():
        overall = figure(scores[PRECISION], scores["interval"])
        rows.append([name, overall, *map(figure, scores[f"by_{measure}"].values())])
    return rows
