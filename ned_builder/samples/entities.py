"""Which members are in the dataset, and on which side of the `strict` protocol."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from ned_builder.candidates.matching import CandidateIndex
from ned_builder.project.schema import NOT_APPLICABLE
from ned_builder.project.tables import ENTITIES, HELD_OUT_SIDE, TRAINING_SIDE
from ned_builder.sheets.members import CoarseClass, Member

HELD_OUT_SHARE = 0.4


def side_of(name: str) -> str:
    """Nothing but the name decides, so no edit, seed or corpus moves an entity to the other side."""
    position = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]) / 2**64
    return HELD_OUT_SIDE if position < HELD_OUT_SHARE else TRAINING_SIDE


@dataclass(frozen=True)
class Entities:
    classes: list[CoarseClass]
    """The coarse classes without the members that are no candidates."""
    table: pa.Table


def match_entities(classes: Sequence[CoarseClass], index: CandidateIndex | None) -> Entities:
    """With no index, every member counts as a candidate."""
    members = [member for coarse in classes for member in coarse.members]
    folded = _candidate_names(members, index) if index else {member.name: [member.name] for member in members}
    kept = [
        replace(coarse, members=[member for member in coarse.members if member.name in folded])
        for coarse in classes
    ]
    rows = [
        {
            "name": member.name,
            "coarse_class": coarse.name,
            "side": side_of(member.name),
            "frequency": sum(map(index.frequency, folded[member.name])) if index else 0,
            "aliases": member.aliases,
            "candidate_names": folded[member.name],
            "values": [
                (attribute, value, member.provenance.get(attribute, ""))
                for attribute, values in sorted(member.values.items())
                if values is not None
                for value in sorted(values) or [NOT_APPLICABLE]
            ],
        }
        for coarse in kept
        for member in coarse.members
    ]
    return Entities(kept, pa.Table.from_pylist(rows, ENTITIES))


def _candidate_names(members: Sequence[Member], index: CandidateIndex) -> dict[str, list[str]]:
    """A candidate folds into one member at most: "Turkey" is the country's even if "turkey" is too rare."""
    owners = {spelling: member.name for member in members for spelling in (member.name, *member.aliases)}
    claims: dict[str, set[str]] = {}
    for spelling, owner in owners.items():
        if (candidate := index.resolve(spelling)) is not None:
            claims.setdefault(candidate, set()).add(owners.get(candidate, owner))
    folded: dict[str, list[str]] = {}
    for candidate, claimants in sorted(claims.items()):
        if len(claimants) == 1:
            folded.setdefault(min(claimants), []).append(candidate)
    return folded
