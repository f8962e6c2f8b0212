"""Attributes worth having, judged by the infobox fields that many members fill with shared values."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ned_builder.classes.values import ValueReader
from ned_builder.project.schema import ENTITY_COLUMN, OPTIONAL_COLUMNS, Attribute
from ned_builder.wiki.cells import Item, read_items

LEAST_COVERAGE = 0.25
LEAST_TYPED_SHARE = 0.6
MOST_PROPOSALS = 15
ERAS = 4

_PRESENTATION = re.compile(
    r"image|logo|caption|map|size|width|colou?r$|(?:^|_)(?:alt|ref|link|url|name|title|label|lat|long|unit)s?\d*$"
    r"|footnote|website|signature|(?:division|seat|parts|code)_type"
    r"|as_?of|coord|pushpin|^l(?:at|ong)_?(?:ns|ew)$|[a-z]\d+$"
)
_TIMELIKE = re.compile(
    r"date|year|born|died|found|estab|open|releas|built|publish|form|launch|record|start|end"
)


@dataclass(frozen=True)
class Proposal:
    name: str
    attribute: Attribute
    evidence: str
    score: float


def propose_attributes(infoboxes: Sequence[Mapping[str, str]]) -> list[Proposal]:
    """The best first. `infoboxes` holds each member's fields."""
    proposals: dict[str, Proposal] = {}
    for field, count in Counter(field for fields in infoboxes for field in fields).most_common():
        name = re.sub(r"\W+", "_", field).strip("_")
        if count < max(2, LEAST_COVERAGE * len(infoboxes)) or _PRESENTATION.search(name) or not name:
            continue
        if name in (ENTITY_COLUMN, *OPTIONAL_COLUMNS):
            name += "_field"
        cells = [read_items(fields[field]) for fields in infoboxes if field in fields]
        if proposal := _year(name, field, cells, len(infoboxes)) or _category(
            name, field, cells, len(infoboxes)
        ):
            proposals.setdefault(name, proposal)
    return sorted(proposals.values(), key=lambda proposal: (-proposal.score, proposal.name))[:MOST_PROPOSALS]


def _values(attribute: Attribute, cells: Sequence[Sequence[Item]]) -> list[tuple[str, ...]]:
    reader = ValueReader(attribute)
    return [values for cell in cells if (values := reader.read_items(cell).values)]


def _year(name: str, field: str, cells: Sequence[Sequence[Item]], members: int) -> Proposal | None:
    if not _TIMELIKE.search(name):
        return None
    attribute = Attribute(type="year", bins=(0,), infobox=(field,), take="first")
    years = sorted(int(values[0]) for values in _values(attribute, cells))
    if len(years) < LEAST_TYPED_SHARE * len(cells) or years[0] == years[-1]:
        return None
    step = 10 if years[-1] - years[0] > 80 else 1
    starts = {years[len(years) * era // ERAS] // step * step for era in range(1, ERAS)}
    bins = sorted(start for start in starts if start > years[0]) or [years[-1]]
    evidence = f"in {len(years)} of {members} infoboxes, from {years[0]} to {years[-1]}"
    return Proposal(name, attribute.changed(bins=bins), evidence, 0.8 * len(years) / members)


def _category(name: str, field: str, cells: Sequence[Sequence[Item]], members: int) -> Proposal | None:
    attribute = Attribute(type="boolean", infobox=(field,))
    read = _values(attribute, cells)
    if len(read) < LEAST_TYPED_SHARE * len(cells):
        attribute = Attribute(infobox=(field,), multiple=True)
        read = _values(attribute, cells)
        attribute = attribute.changed(multiple=sum(len(values) > 1 for values in read) * 5 > len(read))
    counts = Counter(value for values in read for value in values if not re.match(r"\W*\d", value))
    # A value is of use if several members have it and several lack it.
    useful = {value for value, count in counts.items() if 1 < count < len(read)}
    if not useful or len(counts) < 2:
        return None
    shared = sum(1 - counts[value] / len(read) for value in useful for _ in range(counts[value] - 1))
    commonest = ", ".join(f"{value} ({count})" for value, count in counts.most_common(5))
    evidence = f"in {len(read)} of {members} infoboxes: {commonest}"
    return Proposal(name, attribute, evidence, 2 * shared * len(read) / counts.total() / members)
