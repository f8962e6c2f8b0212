"""`expand`: the ranking for a user's own seeds."""

from collections.abc import Sequence
from dataclasses import dataclass

from ned_builder.candidates.matching import CandidateIndex
from ned_builder.errors import NedError
from ned_builder.evaluation.names import NameMatcher
from ned_builder.methods.interface import Materials, Query
from ned_builder.methods.registry import method_named
from ned_builder.methods.stage import DEFAULT_PROTOCOL, default_ranking
from ned_builder.methods.testing import materials_for, require_inputs
from ned_builder.methods.training import train
from ned_builder.project.folder import Dataset
from ned_builder.release.loading import Release, load
from ned_builder.runner.workers import Workers


@dataclass(frozen=True)
class Entry:
    """A ranked name, with its class and values if a sheet lists it."""

    name: str
    coarse_class: str = ""
    values: str = ""


def expand(
    dataset: Dataset,
    liked: Sequence[str],
    disliked: Sequence[str] = (),
    method: str = "veto",
    protocol: str = DEFAULT_PROTOCOL,
    top: int = 20,
    intrusion_cost: float | None = None,
) -> list[Entry]:
    chosen = method_named(method)
    if chosen.told_coarse_class:
        raise NedError(f"{method} must be told a sample's coarse class, and reads no seed. Choose another.")
    if not liked:
        raise NedError("There is no liked seed. Give at least one.")
    parameters = default_ranking(dataset).changed(intrusion_cost=intrusion_cost)
    if chosen.train:
        train(dataset, [method], protocol, workers=Workers(1))
    require_inputs(dataset, method, protocol)
    ned = load(dataset.build / "release", protocol)
    materials, matcher = materials_for(dataset, ned, method, parameters), NameMatcher(ned)
    liked_rows, disliked_rows = (
        list(dict.fromkeys(_seed_row(seed, ned, matcher, materials) for seed in seeds))
        for seeds in (liked, disliked)
    )
    if both := set(liked_rows) & set(disliked_rows):
        raise NedError(f"{materials.names[min(both)]!r} is both liked and disliked. Leave one out.")
    seeds = {*liked_rows, *disliked_rows}
    (rows,) = chosen.function(chosen.rank)(
        materials, [Query("", liked_rows, disliked_rows)], top + len(seeds)
    )
    names = [materials.names[row] for row in rows if row not in seeds][:top]
    annotated = {
        entity["name"]: Entry(
            entity["name"],
            entity["coarse_class"],
            ", ".join(f"{value['attribute']}: {value['value']}" for value in entity["values"]),
        )
        for entity in ned.entities[ned.entities["name"].isin(names)].to_dict("records")
    }
    return [annotated.get(name, Entry(name)) for name in names]


def _seed_row(seed: str, ned: Release, matcher: NameMatcher, materials: Materials) -> int:
    name = matcher.match(seed, cased=True)
    if name is None:
        index = CandidateIndex(dict(zip(ned.candidates["name"], ned.candidates["frequency"], strict=True)))
        nearest = ", ".join(map(repr, index.nearest(seed)))
        remedy = f"The nearest are {nearest}." if nearest else "Choose a name that the corpus mentions often."
        raise NedError(f"{seed!r} is not a candidate. {remedy}")
    if name not in materials.names:
        raise NedError(
            f"{name!r} is a candidate, but outside the pool that was embedded. Choose another seed, or run "
            f"{materials.dataset.command('embed --pool all')}."
        )
    return int(materials.rows([name])[0])
