"""A shard's documents as rows of sentences, each with its links and whether it lost words."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, compress, pairwise

import numpy as np
import pyarrow as pa

from ned_builder.corpus.batch import Document
from ned_builder.corpus.sentences import line_starts, sentence_starts
from ned_builder.project.tables import LINK, SENTENCES
from ned_builder.wiki.linked_text import LinkedText

_WORD = re.compile(r"[^\W_]")


def sentence_table(documents: Sequence[Document], first_id: int) -> tuple[pa.Table, Counter[str]]:
    """Also returns how many sentences each cause damaged."""
    proses = [document.prose for document in documents]
    cuts = [(line_starts if document.is_split else sentence_starts)(document.prose) for document in documents]
    texts = [
        prose.text[start : following - 1]
        for prose, starts in zip(proses, cuts, strict=True)
        for start, following in pairwise([*starts, len(prose.text) + 1])
    ]
    has_words = np.fromiter(map(bool, map(_WORD.search, texts)), bool, len(texts))
    texts = list(compress(texts, has_words.tolist()))

    layout = _Layout(proses, cuts, has_words)
    damaged, causes = layout.damage()
    columns = {
        "sentence_id": first_id + np.arange(len(texts)),
        "doc_id": first_id + np.repeat(np.arange(len(cuts)), list(map(len, cuts)))[has_words],
        "text": texts,
        "links": layout.links(),
        "damaged": damaged,
    }
    return pa.table(columns, SENTENCES), causes


class _Layout:
    """Sentences, links and holes by offset in the shard, as if its documents were lines of one text."""

    def __init__(self, proses: Sequence[LinkedText], cuts: Sequence[list[int]], kept: np.ndarray) -> None:
        self.proses = proses
        self.bases = np.cumsum([0, *(len(prose.text) + 1 for prose in proses)])
        starts = self._in_shard(cuts)
        self.starts, self.ends = starts[kept], (np.append(starts, self.bases[-1])[1:] - 1)[kept]

    def links(self) -> pa.Array:
        firsts = self._in_shard(prose.starts for prose in self.proses)
        lasts = self._in_shard(prose.ends for prose in self.proses)
        targets = list(chain.from_iterable(prose.targets for prose in self.proses))
        owners, inside = self._owners(firsts, lasts)
        kept = inside & (firsts < lasts) & np.fromiter(map(bool, targets), bool, len(targets))
        owners = owners[kept]
        spans = [(edges[kept] - self.starts[owners]).astype(np.int32) for edges in (firsts, lasts)]
        named = pa.array(list(compress(targets, kept.tolist())), pa.string())
        links = pa.StructArray.from_arrays([*spans, named], fields=list(LINK))
        return pa.ListArray.from_arrays(np.searchsorted(owners, np.arange(len(self.starts) + 1)), links)

    def damage(self) -> tuple[np.ndarray, Counter[str]]:
        places = self._in_shard([place for place, _ in prose.holes] for prose in self.proses)
        causes = (cause for prose in self.proses for _, cause in prose.holes)
        owners, inside = self._owners(places, places)
        damaged = np.zeros(len(self.starts), bool)
        damaged[owners[inside]] = True
        once_a_sentence = dict.fromkeys(compress(zip(owners.tolist(), causes, strict=True), inside.tolist()))
        return damaged, Counter(cause for _, cause in once_a_sentence)

    def _in_shard(self, offsets_by_document: Iterable[Sequence[int]]) -> np.ndarray:
        groups = list(offsets_by_document)
        offsets = np.fromiter(chain.from_iterable(groups), np.int64)
        return offsets + np.repeat(self.bases[:-1], list(map(len, groups)))

    def _owners(self, firsts: np.ndarray, lasts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each span, the sentence that it starts in or after, and whether it lies inside it."""
        owners = np.searchsorted(self.starts, firsts, side="right") - 1
        return owners, lasts <= np.append(self.ends, -1)[owners]
