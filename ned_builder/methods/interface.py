"""What a method is given. A method is one or two functions, and a line in registry.py:

    rank(materials, queries, depth) -> for each query, up to `depth` rows of `materials.names`, best first
    train(materials, parameters) -> Summary, having written its checkpoint into `materials.model`

Vectors that are trained on the corpus come from a function (materials) -> one row for each name.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from ned_builder.errors import NedError
from ned_builder.methods.pool import describe_pool, pool_names
from ned_builder.methods.registry import CORPUS_VECTORS, Method, imported
from ned_builder.methods.stage import VECTORS, default_ranking
from ned_builder.methods.storage import VECTORS_FILE, read_array
from ned_builder.project.folder import Dataset
from ned_builder.project.parameters.methods import RankParameters
from ned_builder.project.tables import HELD_OUT_SIDE
from ned_builder.release.loading import Release

Rankings = Sequence[Sequence[int]] | Sequence[np.ndarray] | np.ndarray


@dataclass(frozen=True)
class Query:
    """Seeds are rows of `Materials.names`. Only a reference row is told the coarse class."""

    id: str
    liked: list[int]
    disliked: list[int]
    coarse_class: str | None = None


@dataclass(frozen=True)
class Materials:
    """All that a method may read: neither the test split nor a held-out entity's values are here."""

    dataset: Dataset
    _ned: Release
    method: Method
    parameters: RankParameters
    model: Path

    @cached_property
    def names(self) -> pd.Index:
        return pool_names(self._ned, self.parameters.pool)

    def rows(self, names: Iterable[str]) -> np.ndarray:
        return self.names.get_indexer(pd.Index(list(names), dtype=self.names.dtype))

    @cached_property
    def vectors(self) -> np.ndarray:
        """A row for each name. It may be a memory map in half precision: convert a block at a time."""
        if self.method.vectors in CORPUS_VECTORS:
            return imported(CORPUS_VECTORS[self.method.vectors])(self)
        return self.of_pool(read_array(self.dataset.build / VECTORS.outputs[0] / VECTORS_FILE))

    def of_pool(self, embedded: np.ndarray) -> np.ndarray:
        """Narrow an array with a row for each embedded name to this pool, which may be smaller."""
        if len(embedded) == len(self.names):
            return embedded
        pool = default_ranking(self.dataset).pool
        if len(embedded) < len(self.names):
            raise NedError(
                f"The vectors cover {describe_pool(pool)}. Choose a pool no larger, or run "
                f"{self.dataset.command(f'embed --pool {self.parameters.pool}')}."
            )
        return embedded[pool_names(self._ned, pool).isin(self.names)]

    @property
    def train(self) -> pd.DataFrame:
        return self._ned.train

    @property
    def validation(self) -> pd.DataFrame:
        """For choosing when to stop, never for gradients."""
        return self._ned.validation

    @cached_property
    def training_entities(self) -> pd.DataFrame:
        """The annotated entities that a method may train on, with their values."""
        entities = self._ned.entities
        return entities[entities["side"] != HELD_OUT_SIDE] if self._ned.protocol == "strict" else entities

    @cached_property
    def other_rows(self) -> np.ndarray:
        """The candidates that no sheet lists. Training may use only these and `training_entities`."""
        return np.flatnonzero(~self.names.isin(self._ned.entities["name"]))

    def members(self, coarse_class: str) -> np.ndarray:
        """For a method that is told the coarse class."""
        entities = self._ned.entities
        return self.rows(entities["name"][entities["coarse_class"] == coarse_class])

    @cached_property
    def spellings(self) -> dict[str, int]:
        """The row for each phrase of the corpus's mentions that stands for a name of the pool."""
        entities = self._ned.entities
        return {name: row for row, name in enumerate(self.names)} | {
            phrase: int(row)
            for row, phrases in zip(self.rows(entities["name"]), entities["candidate_names"], strict=True)
            for phrase in phrases
        }

    def contexts(self, limit: int | None = None) -> pd.DataFrame:
        """name, rank, sentence_id, start, end and text for the first `limit` contexts of each name."""
        return self._ned.read_contexts(self.names, limit)

    def queries(self, samples: pd.DataFrame) -> list[Query]:
        seeds = list(zip(samples["positive_seeds"].tolist(), samples["negative_seeds"].tolist(), strict=True))
        rows = iter(self.rows(name for pair in seeds for side in pair for name in side).tolist())
        told = samples["coarse_class"] if self.method.told_coarse_class else [None] * len(samples)
        return [
            Query(sample_id, [next(rows) for _ in liked], [next(rows) for _ in disliked], coarse_class)
            for sample_id, (liked, disliked), coarse_class in zip(
                samples["sample_id"], seeds, told, strict=True
            )
        ]
