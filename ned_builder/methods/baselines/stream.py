"""The corpus as word vectors see it: a run of numbers for each document, with each mention as one token."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from spacy.lang.en.stop_words import STOP_WORDS

from ned_builder.methods.baselines.corpus import Arrays, Corpus, Passage

LEAST_WORD_COUNT = 10


@dataclass(frozen=True)
class Stream:
    """Tokens number the entities first and then the words, and each number occurs."""

    documents: list[np.ndarray]
    counts: np.ndarray
    entities: np.ndarray
    """Which of the corpus's entities the first numbers stand for."""


def read_stream(corpus: Corpus, held_out: Collection[int]) -> Stream:
    """Punctuation, stop words, rare words and the documents of `held_out` are left out."""
    stored = corpus.cached("stream", lambda: _read(corpus, held_out), sorted(held_out))
    return Stream(np.split(stored["text"], stored["ends"][:-1]), stored["counts"], stored["entities"])


def _read(corpus: Corpus, held_out: Collection[int]) -> Arrays:
    documents, left_out = [], np.array(sorted(held_out), np.int64)
    counts = np.zeros(len(corpus.entities), np.int64)
    for passage in corpus.passages("Reading words"):
        tokens, kept = _tokens(passage, len(corpus.entities))
        owners = passage.sentences["doc_id"].to_numpy()
        kept &= ~np.isin(owners, left_out)[passage.tokens.sentences]
        tokens, owners = tokens[kept], owners[passage.tokens.sentences[kept]]
        documents += np.split(tokens, np.flatnonzero(np.diff(owners)) + 1)
        more = np.bincount(tokens, minlength=len(counts))
        counts = more + np.pad(counts, (0, len(more) - len(counts)))

    is_entity = np.arange(len(counts)) < len(corpus.entities)
    known = counts >= np.where(is_entity, 1, LEAST_WORD_COUNT)
    numbers = (np.cumsum(known) - 1).astype(np.int32)
    documents = [numbers[tokens[known[tokens]]] for tokens in documents]
    return {
        "text": np.concatenate(documents),
        "ends": np.cumsum([*map(len, documents)]),
        "counts": counts[known],
        "entities": np.flatnonzero(known & is_entity),
    }


def _tokens(passage: Passage, entity_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each token's number, and whether it stays. A mention's first token stands for all of it."""
    spellings = pc.utf8_lower(passage.tokens.words)
    is_word = pc.utf8_is_alnum(pc.utf8_slice_codeunits(spellings, 0, 1))
    kept = passage.tokens.where(pc.and_not(is_word, pc.is_in(spellings, pa.array(list(STOP_WORDS)))))
    first, after = passage.spans[passage.outermost].T
    opened = np.zeros(len(kept) + 1, np.int8)
    opened[first] += 1
    opened[after] -= 1
    kept &= np.cumsum(opened[:-1], dtype=np.int8) == 0
    kept[first] = True
    tokens = passage.words + entity_count
    tokens[first] = passage.entities[passage.outermost]
    return tokens, kept
