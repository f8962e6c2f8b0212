"""The report's figures."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

import pyarrow as pa

from ned_builder.project.tables import HELD_OUT_SIDE, SPLITS
from ned_builder.release.catalogue import CoarseEntry, cells_by_provenance
from ned_builder.release.report import paper
from ned_builder.release.report.classes import ClassSamples

TWIN_SIMILARITY = 0.8


def percent(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None


def sizes(classes: Sequence[ClassSamples]) -> dict[str, float | None]:
    figures: dict[str, float | None] = {
        "Coarse classes": len({found.coarse_class for found in classes}),
        "Semantic classes": len(classes),
        "Samples": sum(found.samples for found in classes),
        "Mean size of P": _mean(len(found.positives) for found in classes),
        "Mean size of N": _mean(len(found.negatives) for found in classes if found.negatives),
    }
    for split in SPLITS:
        counts = [found.samples for found in classes if found.split == split]
        figures |= {f"{split} classes": len(counts), f"{split} samples": sum(counts)}
    return figures


def granularity(classes: Sequence[ClassSamples]) -> dict[tuple[int, int], Counter[str]]:
    """Classes by split, for each number of liked and disliked values."""
    counts: dict[tuple[int, int], Counter[str]] = {}
    for found in classes:
        counts.setdefault(found.granularity, Counter())[found.split] += 1
    return counts


def leakage(classes: Sequence[ClassSamples]) -> dict[str, float | None]:
    train, test = ([found for found in classes if found.split == split] for split in ("train", "test"))
    seen = {name for found in train for name in (*found.positives, *found.negatives)}
    tested = {name for found in test for name in found.positives}
    answers: dict[str, list[set[str]]] = {}
    for found in train:
        answers.setdefault(found.coarse_class, []).append(set(found.positives))
    twins = sum(_has_twin(set(found.positives), answers.get(found.coarse_class, ())) for found in test)
    return {
        "Test answers named in train": percent(len(tested & seen), len(tested)),
        "Test classes with a near twin in train": percent(twins, len(test)),
        "Samples with ambiguous seeds": _ambiguous(classes),
        "Test samples with ambiguous seeds": _ambiguous(test),
    }


def coverage(
    catalogue: dict[str, CoarseEntry], entities: pa.Table, classes: dict[str, list[ClassSamples]]
) -> list[dict[str, Any]]:
    """A row for each sheet."""
    members, held_out, filled = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
    for entity in entities.to_pylist():
        name = entity["coarse_class"]
        members[name] += 1
        held_out[name] += entity["side"] == HELD_OUT_SIDE
        filled.update({(name, value["attribute"]) for value in entity["values"]})
    origins = cells_by_provenance(entities)
    made = {protocol: Counter(found.coarse_class for found in listed) for protocol, listed in classes.items()}
    return [
        {
            "title": coarse.title,
            "listed": coarse.listed,
            "members": members[name],
            "found": percent(members[name], coarse.listed),
            "in_paper": paper.MEMBERS.get(name),
            "held_out": held_out[name],
            "cells": origins.get(name, Counter()).total(),
            "filled": percent(origins.get(name, Counter()).total(), members[name] * len(coarse.attributes)),
            "attributes": {each: percent(filled[name, each], members[name]) for each in coarse.attributes},
            "classes": {protocol: counts[name] for protocol, counts in made.items()},
        }
        for name, coarse in catalogue.items()
    ]


def _has_twin(positives: set[str], others: Iterable[set[str]]) -> bool:
    overlaps = ((len(positives & other), len(positives) + len(other)) for other in others)
    return any(shared >= TWIN_SIMILARITY * (total - shared) for shared, total in overlaps)


def _ambiguous(classes: Sequence[ClassSamples]) -> float | None:
    return percent(sum(found.ambiguous for found in classes), sum(found.samples for found in classes))


def _mean(numbers: Iterable[int]) -> float | None:
    return fmean(listed) if (listed := list(numbers)) else None
