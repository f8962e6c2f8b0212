"""Rankings in the shapes that programs give them."""

import math
from collections.abc import Iterable, Mapping, Set
from numbers import Real
from operator import itemgetter
from typing import Any

from ned_builder.errors import NedError

# Keys and column headings, without case or punctuation. An earlier one wins.
ID_HEADINGS = ("sampleid", "queryid", "qid", "sample", "query", "id")
NAME_HEADINGS = ("name", "entity", "entityname", "candidate", "prediction", "docno", "docid")
RANKING_HEADINGS = (
    "ranking",
    "rankings",
    "predictions",
    "names",
    "rankednames",
    "ranked",
    "entities",
    "candidates",
)
RANK_HEADINGS = ("rank", "position")
SCORE_HEADINGS = ("score", "similarity")


class Collector:
    """Gathers rankings that come whole, or a name at a time."""

    def __init__(self) -> None:
        self._whole: dict[str, list[str]] = {}
        self._pieces: dict[str, list[tuple[tuple[float, ...], str]]] = {}

    def add_ranking(self, sample_id: str, names: list[str], place: str) -> None:
        if self._whole.setdefault(sample_id, names) != names:
            raise NedError(f"{place}: {sample_id!r:.60} already has another ranking. Keep one.")

    def add_name(self, sample_id: str, name: str, order: tuple[float, ...]) -> None:
        """The lowest `order` comes first, and equals stay as they came."""
        if name:
            self._pieces.setdefault(sample_id, []).append((order, name))

    def rankings(self) -> dict[str, list[str]]:
        for sample_id, pieces in self._pieces.items():
            self.add_ranking(
                sample_id, [name for _, name in sorted(pieces, key=itemgetter(0))], "Predictions"
            )
        return self._whole


def ranked_names(ranking: Any, place: str) -> list[str]:
    """Accept names in order, (name, score) pairs in order, or {name: score}."""
    if isinstance(ranking, Mapping):
        if not all(isinstance(score, Real) and score == score for score in ranking.values()):
            raise NedError(f"{place}: a name's score is not a number. Give each name a number, or list them.")
        ranking = sorted(ranking, key=ranking.__getitem__, reverse=True)
    if isinstance(ranking, str | bytes | Set) or not isinstance(ranking, Iterable):
        raise NedError(
            f"{place}: found {type(ranking).__name__}, not a ranking. Give a list of names, best first."
        )
    names = [item[0] if isinstance(item, list | tuple) and len(item) == 2 else item for item in ranking]
    for name in names:
        if not isinstance(name, str):
            raise NedError(f"{place}: {name!r:.60} is not a name. Give a list of names as text, best first.")
    return names


def number(text: str, place: str) -> float:
    """A rank or a score from a text file, with a decimal point or a decimal comma."""
    try:
        value = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if math.isnan(value):
        raise NedError(f"{place}: {text!r:.60} is not a number. Write ranks and scores as plain numbers.")
    return value
