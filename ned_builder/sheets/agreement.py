"""How far annotators agree on the cells that they share: Cohen's kappa for two, Fleiss' for more."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import isclose

from ned_builder.project.schema import UNSURE, Attribute, Schema
from ned_builder.sheets.cells import cell_key
from ned_builder.sheets.copies import Copy

Ratings = Mapping[str, Hashable]


@dataclass(frozen=True)
class Agreement:
    """`kappa` is None when everyone gave one and the same value throughout, which chance explains."""

    coarse_class: str
    attribute: str
    cells: int
    prefilled: int
    measure: str
    observed: float
    kappa: float | None


def agreements(schema: Schema, copies: Sequence[Copy]) -> Iterator[Agreement]:
    for column, attribute in schema.attributes.items():
        items = _shared_ratings(column, attribute, copies)
        if items:
            prefilled = {name for copy in copies for name, row in copy.rows.items() if column in row.given}
            given = len(prefilled & items.keys())
            yield Agreement(
                copies[0].coarse_class, column, len(items), given, *kappa_of(list(items.values()))
            )


def _shared_ratings(column: str, attribute: Attribute, copies: Sequence[Copy]) -> dict[str, Ratings]:
    """Blank and ? cells are no ratings. A lone annotator of a blind copy is compared with the sheet."""
    raters = [
        (sender, {name: row.latest(sender, column) for name, row in copy.rows.items()})
        for copy in copies
        for sender in copy.senders
    ]
    if len(dict(raters)) == 1:
        raters += [
            ("", {name: row.withheld[column] for name, row in copy.rows.items() if column in row.withheld})
            for copy in copies
        ]
    meaning = cache(lambda cell: cell_key(attribute, cell) - {UNSURE})
    rated: dict[str, dict[str, Hashable]] = defaultdict(dict)
    for rater, cells in raters:
        for name, cell in cells.items():
            if value := meaning(cell):
                rated[name][rater] = value
    return {name: ratings for name, ratings in rated.items() if len(ratings) > 1}


def kappa_of(items: Sequence[Ratings]) -> tuple[str, float, float | None]:
    """The measure's name, the share of agreeing pairs, and kappa. Each item has two ratings or more."""
    raters = {rater for item in items for rater in item}
    patterns = Counter(tuple(item.values()) for item in items)
    observed = 0.0
    shares: dict[Hashable, float] = defaultdict(float)
    for values, count in patterns.items():
        weight = count / len(items) / len(values)
        for value in values:
            observed += weight * (values.count(value) - 1) / (len(values) - 1)
            shares[value] += weight
    if len(raters) == 2:
        one, other = (Counter(item[rater] for item in items) for rater in raters)
        measure, by_chance = "Cohen", sum(one[value] * other[value] for value in one) / len(items) ** 2
    else:
        measure, by_chance = "Fleiss", sum(share**2 for share in shares.values())
    return measure, observed, None if isclose(by_chance, 1) else (observed - by_chance) / (1 - by_chance)
