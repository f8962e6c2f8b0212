"""The whole corpus as words and entities, and a cache for what is counted or trained on it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy import sparse

from ned_builder import files
from ned_builder.candidates.stage import CANDIDATES
from ned_builder.candidates.tokens import Spans, Tokens, tokenize
from ned_builder.methods.interface import Materials
from ned_builder.project.folder import Dataset
from ned_builder.runner.progress import progress_bar

CACHE_VERSION = 1

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Passage:
    """One file of sentences. Mentions are in reading order, and one that holds another comes first."""

    sentences: pa.Table
    tokens: Tokens
    words: np.ndarray
    """For each token, a number that its lower-case spelling has throughout the corpus."""
    spans: Spans
    entities: np.ndarray

    @cached_property
    def outermost(self) -> np.ndarray:
        """Which mentions overlap no earlier one."""
        return self.spans[:, 0] >= np.maximum.accumulate(np.append(0, self.spans[:, 1]))[:-1]


@dataclass(frozen=True)
class Corpus:
    """Entities are all the candidates, whatever the pool, with each of `aliases` folded into its member."""

    dataset: Dataset
    aliases: Mapping[str, str]

    @classmethod
    def of(cls, materials: Materials) -> Self:
        names = materials.names.tolist()
        spellings = materials.spellings.items()
        return cls(
            materials.dataset, {phrase: names[row] for phrase, row in spellings if phrase != names[row]}
        )

    @cached_property
    def entities(self) -> pd.Index:
        return pd.Index(sorted(set(self._folded)), dtype=object)

    def places(self, names: pd.Index) -> sparse.csr_array:
        """The matrix that turns rows of entities into rows of `names`, with zeros for a stranger."""
        places = self.entities.get_indexer(names)
        rows = np.flatnonzero(places >= 0)
        return sparse.csr_array(
            (np.ones(len(rows), np.float32), (rows, places[rows])), (len(names), len(self.entities))
        )

    def passages(self, description: str) -> Iterator[Passage]:
        entity_of = self.entities.get_indexer(self._folded)
        numbers: dict[str, int] = {}
        shards = files.files_under(self.dataset.build / "corpus" / "sentences")
        with progress_bar(description, len(shards), "file") as bar:
            for shard in shards:
                sentences = pq.read_table(shard, columns=["sentence_id", "doc_id", "text"])
                if len(sentences):
                    tokens = tokenize(sentences["text"].combine_chunks())
                    spellings = pc.utf8_lower(tokens.words).to_pylist()
                    words = np.array([numbers.setdefault(word, len(numbers)) for word in spellings], np.int32)
                    mentions = pq.read_table(self.dataset.build / "mentions" / shard.name)
                    names = mentions["name"].combine_chunks().dictionary_encode()
                    phrases = self._phrases.get_indexer(names.dictionary.to_pylist())[names.indices]
                    spans = _token_spans(mentions, sentences, tokens)
                    kept = np.flatnonzero((phrases >= 0) & (spans[:, 0] < spans[:, 1]))
                    kept = kept[np.lexsort((-spans[kept, 1], spans[kept, 0]))]
                    entities = entity_of[phrases[kept]].astype(np.int32)
                    yield Passage(sentences, tokens, words[tokens.types], spans[kept], entities)
                bar.update()

    def cached(self, name: str, make: Callable[[], Arrays], *settings: Any) -> Arrays:
        """Call `make` once for these candidates, aliases and settings. Edits to values leave it cached."""
        candidates = CANDIDATES.require(self.dataset).fingerprint
        folder = self.dataset.build / "cache" / "corpus"
        folder /= files.fingerprint(CACHE_VERSION, candidates, dict(self.aliases))
        path = folder / f"{name}-{files.fingerprint(*settings)}.npz"
        try:
            with path.open("rb") as file:
                return dict(np.load(file))
        except FileNotFoundError, BadZipFile, EOFError, ValueError:
            pass
        arrays = make()
        with files.atomic(path) as temporary, temporary.open("wb") as written:
            np.savez(written, allow_pickle=False, **arrays)
        for outdated in set(folder.parent.iterdir()) - {folder}:
            files.remove(outdated)
        return arrays

    @cached_property
    def _folded(self) -> pd.Index:
        return pd.Index([self.aliases.get(phrase, phrase) for phrase in self._phrases], dtype=object)

    @cached_property
    def _phrases(self) -> pd.Index:
        names = pq.read_table(self.dataset.build / "candidates.parquet", columns=["name"])["name"]
        return pd.Index(names.to_pylist(), dtype=object)


def _token_spans(mentions: pa.Table, sentences: pa.Table, tokens: Tokens) -> Spans:
    """The tokens that each mention's characters touch."""
    rows = np.searchsorted(sentences["sentence_id"].to_numpy(), mentions["sentence_id"].to_numpy())
    origins = tokens.character_at(tokens.sentence_starts)[rows]
    first = np.searchsorted(tokens.character_at(tokens.ends), origins + mentions["start"].to_numpy(), "right")
    after = np.searchsorted(tokens.character_at(tokens.starts), origins + mentions["end"].to_numpy())
    return np.column_stack([first, after])
