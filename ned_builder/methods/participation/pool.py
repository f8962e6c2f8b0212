"""The names that the participation task may rank, and their vectors."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from ned_builder.methods.baselines.corpus import Corpus
from ned_builder.methods.baselines.word_vectors import corpus_vectors
from ned_builder.methods.embedding import vectors_of
from ned_builder.methods.interface import Materials
from ned_builder.methods.participation.stage import ParticipationParameters
from ned_builder.methods.registry import ENCODER
from ned_builder.methods.stage import VECTORS
from ned_builder.methods.testing import materials_for
from ned_builder.project.folder import Dataset
from ned_builder.release.loading import Release, load
from ned_builder.runner.workers import Workers


@dataclass(frozen=True)
class Pool:
    """The release's names, or with no release the bare candidates. `spellings` gives each name's row."""

    corpus: Corpus
    parameters: ParticipationParameters
    names: pd.Index
    spellings: dict[str, int]
    ned: Release | None = None

    @classmethod
    def of(cls, dataset: Dataset, parameters: ParticipationParameters) -> Self:
        if not parameters.folds_aliases:
            corpus = Corpus(dataset, {})
            return cls(
                corpus, parameters, corpus.entities, {name: row for row, name in enumerate(corpus.entities)}
            )
        ned = load(dataset.build / "release")
        materials = _materials(dataset, ned, parameters)
        members = zip(materials.rows(ned.entities["name"]).tolist(), ned.entities["aliases"], strict=True)
        aliases = {alias: row for row, own in members for alias in own}
        return cls(Corpus.of(materials), parameters, materials.names, aliases | materials.spellings, ned)

    @cached_property
    def is_named(self) -> np.ndarray:
        """The members, and the other candidates that are neither lower-case nor numbers."""
        named = np.array([not name.islower() and any(map(str.isalpha, name)) for name in self.names], bool)
        return named | self.names.isin(self.ned.entities["name"]) if self.ned else named

    def vectors(self, kind: str, rows: np.ndarray, held_out: list[int]) -> np.ndarray:
        """Vectors for these rows that no document of `held_out` has had a part in."""
        names, dataset = self.names[rows], self.corpus.dataset
        if kind != ENCODER:
            return self.corpus.places(names) @ corpus_vectors(self.corpus, kind, self.parameters, held_out)
        assert self.ned
        if not held_out:
            return _materials(dataset, self.ned, self.parameters).vectors[rows]
        embedded = VECTORS.parameters(dataset)
        contexts = self.ned.read_contexts(names, embedded.contexts)
        sentences = self.ned.read_sentences(contexts["sentence_id"])
        leaks = contexts["sentence_id"].isin(sentences["sentence_id"][sentences["doc_id"].isin(held_out)])
        return vectors_of(dataset, embedded, contexts[~leaks], names, Workers())


def _materials(dataset: Dataset, ned: Release, parameters: ParticipationParameters) -> Materials:
    return materials_for(dataset, ned, "sum", parameters)
