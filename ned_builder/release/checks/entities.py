"""Entities have sound values and the right side, and stand once among the candidates."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ned_builder.project.schema import NOT_APPLICABLE, Attribute
from ned_builder.project.tables import HELD_OUT_SIDE, TRAINING_SIDE
from ned_builder.release import layout
from ned_builder.release.catalogue import CoarseEntry
from ned_builder.release.checks.promises import Promises

Row = dict[str, Any]


def is_held_out(name: str) -> bool:
    return int(hashlib.sha256(name.encode()).hexdigest()[:16], 16) / 16**16 < 0.4


def cells_of(entity: Row) -> dict[str, list[str]]:
    cells: dict[str, list[str]] = {}
    for value in entity["values"]:
        cells.setdefault(value["attribute"], []).append(value["value"])
    return cells


def entity_faults(entities: list[Row], catalogue: dict[str, CoarseEntry]) -> Iterator[str]:
    rows = Counter((entity["name"], entity["coarse_class"]) for entity in entities)
    for entity in entities:
        name, coarse = entity["name"], catalogue.get(entity["coarse_class"])
        place = f"{layout.ENTITIES}, entity {name!r}"
        if rows.pop((name, entity["coarse_class"]), 0) > 1:
            yield f"{place}: it is in its class twice."
        if entity["side"] != (side := HELD_OUT_SIDE if is_held_out(name) else TRAINING_SIDE):
            yield f"{place}: its name puts it on the side {side}, not {entity['side']}."
        if coarse is None:
            yield f"{place}: {layout.CLASSES} has no class {entity['coarse_class']!r}."
            continue
        for attribute, values in cells_of(entity).items():
            if attribute not in coarse.attributes or not _allows(coarse.attributes[attribute], values):
                yield f"{place}: {layout.CLASSES} does not allow {attribute} = {' | '.join(values)}."


def _allows(attribute: Attribute, values: list[str]) -> bool:
    if values == [NOT_APPLICABLE]:
        return True
    allowed = attribute.vocabulary
    if attribute.bins:
        allowed = tuple(map(attribute.era, (attribute.bins[0] - 1, *attribute.bins)))
    return (
        len(values) == (len(set(values)) if attribute.multiple else 1)
        and NOT_APPLICABLE not in values
        and (not allowed or set(values) <= set(allowed))
    )


def candidate_faults(candidates: pa.Table, entities: list[Row], promises: Promises) -> Iterator[str]:
    names = candidates["name"]
    for name in names[1:].filter(pc.less_equal(names[1:], names[:-1])):
        yield f"{layout.CANDIDATES}: {name.as_py()!r} is repeated or out of name order."
    for name in names.filter(pc.less(candidates["frequency"], min(max(promises.min_frequency, 0), 2**62))):
        yield f"{layout.CANDIDATES}: {name.as_py()!r} occurs fewer than {promises.min_frequency} times."

    members = {entity["name"] for entity in entities}
    spellings = members.union(*(entity["candidate_names"] for entity in entities))
    related = candidates.filter(pc.is_in(names, pa.array(spellings, pa.string())))
    frequencies = dict(zip(related["name"].to_pylist(), related["frequency"].to_pylist(), strict=True))
    owners = {name: name for name in members}
    for entity in entities:
        name = entity["name"]
        if frequencies.get(name) != entity["frequency"]:
            yield f"{layout.CANDIDATES}: the member {name!r} is missing, or has another frequency."
        for spelling in entity["candidate_names"]:
            if owners.setdefault(spelling, name) != name or (spelling != name and spelling in frequencies):
                yield f"{layout.CANDIDATES}: {spelling!r} is folded into {name!r}, and stands elsewhere."
    if promises.no_corpus and len(candidates) > len(members):
        yield f"{layout.CANDIDATES} has names that are not members, in a release without a corpus."
