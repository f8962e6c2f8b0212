"""How far annotators agree on the cells that they share: Cohen's kappa for two, Fleiss' for more."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import isclose
from statistics import fmean

from ned_builder.project.schema import UNSURE, Schema
from ned_builder.sheets.cells import cell_key
from ned_builder.sheets.copies import Copy

Ratings = Mapping[str, Hashable]


@dataclass(frozen=True)
class Agreement:
    """`kappa` is None when everyone gave one and the same value throughout, which chance explains."""

    coarse_class: str
    attribute: str
    measure: str
    cells: int
    prefilled: int
    observed: float
    kappa: float | None


def agreements(schema: Schema, copies: Sequence[Copy]) -> Iterable[Agreement]:
    """Blank and ? cells are no ratings. A lone annotator of a blind copy is compared with the sheet."""
    lone = len({sender for copy in copies for sender in copy.senders}) == 1
    for column, attribute in schema.attributes.items():
        cells: dict[str, dict[str, str]] = defaultdict(dict)
        for copy in copies:
            for name, row in copy.rows.items():
                cells[name].update({sender: row.versions(sender, column)[-1] for sender in copy.senders})
                if lone and column in row.withheld:
                    cells[name][""] = row.withheld[column]
        keys = {
            cell: cell_key(attribute, cell)
            for cell in {cell for row in cells.values() for cell in row.values()}
        }
        rated = {
            name: {sender: keys[cell] for sender, cell in row.items() if keys[cell] - {UNSURE}}
            for name, row in cells.items()
        }
        if items := {name: ratings for name, ratings in rated.items() if len(ratings) > 1}:
            prefilled = {name for copy in copies for name, row in copy.rows.items() if column in row.given}
            measure, observed, kappa = kappa_of(list(items.values()))
            yield Agreement(
                copies[0].coarse_class,
                column,
                measure,
                len(items),
                len(prefilled & items.keys()),
                observed,
                kappa,
            )


def kappa_of(items: Sequence[Ratings]) -> tuple[str, float, float | None]:
    """The measure's name, the share of agreeing pairs, and kappa. Each item has two ratings or more."""
    raters = {rater for item in items for rater in item}
    tallies = [Counter(item.values()) for item in items]
    observed = fmean(
        sum(n * (n - 1) for n in tally.values()) / (tally.total() * (tally.total() - 1)) for tally in tallies
    )
    if len(raters) == 2:
        one, other = (Counter(item[rater] for item in items) for rater in raters)
        measure, by_chance = "Cohen", sum(one[value] * other[value] for value in one) / len(items) ** 2
    else:
        shares: dict[Hashable, float] = defaultdict(float)
        for tally in tallies:
            for value, count in tally.items():
                shares[value] += count / tally.total() / len(items)
        measure, by_chance = "Fleiss", sum(share**2 for share in shares.values())
    return measure, observed, None if isclose(by_chance, 1) else (observed - by_chance) / (1 - by_chance)
