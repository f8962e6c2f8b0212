"""The scores that `evaluate` left in results/<protocol>.json."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from ned_builder.errors import NedError

_METRIC = re.compile(r"(map|meanneg)@(\d{1,6})")
_HEADINGS = {"map": "MAP", "meanneg": "MeanNeg"}


@dataclass(frozen=True)
class Results:
    headings: list[str]
    scores: dict[str, dict[str, float]]
    """Each method's scores by heading, the best method first."""
    outdated: list[str]
    """Methods that were scored on another release."""


def read_results(path: Path, release_hash: str) -> Results:
    try:
        stored = json.loads(path.read_bytes()) if path.exists() else {}
        current = {method: row for method, row in stored.items() if row.get("release") == release_hash}
        found = (_METRIC.fullmatch(key) for row in current.values() for key in row)
        metrics = sorted({(match[1], int(match[2])) for match in found if match})
        headings = {f"{metric}@{k}": f"{_HEADINGS[metric]}@{k}" for metric, k in metrics}
        scores = {
            method: {
                heading: float(row[key]) for key, heading in headings.items() if row.get(key) is not None
            }
            for method, row in current.items()
        }
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise NedError(
            f"{path} is not a table of results ({error}). Delete it, and run `evaluate`."
        ) from None
    ranked = sorted(scores.items(), key=lambda item: list(item[1].values()), reverse=True)
    return Results(list(headings.values()), dict(ranked), sorted(stored.keys() - current.keys()))
