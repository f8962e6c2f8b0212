"""A shard's documents as rows of sentences, each with its links and whether it lost words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_builder.corpus.batch import Document
from ned_builder.corpus.columns import Lines, column, flags
from ned_builder.corpus.sentences import starts_within_lines
from ned_builder.project.tables import LINK, SENTENCES

_IS_ASCII_WORD = np.array([bytes([code]).isalnum() for code in range(256)])


def sentence_table(documents: Sequence[Document], first_id: int) -> tuple[pa.Table, Counter[str]]:
    """Also returns how many sentences each cause damaged."""
    layout = _Layout(documents)
    damaged, causes = layout.damage()
    columns = [
        column(first_id + np.arange(len(layout.starts)), pa.int64()),
        column(first_id + np.searchsorted(layout.bases, layout.starts, side="right") - 1, pa.int64()),
        layout.texts,
        layout.links(),
        column(damaged, pa.bool_()),
    ]
    return pa.Table.from_arrays(columns, schema=SENTENCES), causes


class _Layout:
    """Sentences, links and holes by offset in the shard, as if its documents were lines of one text."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.proses = [document.prose for document in documents]
        self.bases = np.cumsum([0, *(len(prose.text) + 1 for prose in self.proses)])
        self.link_starts = self._in_shard(prose.starts for prose in self.proses)
        self.link_ends = self._in_shard(prose.ends for prose in self.proses)
        inner = self._in_shard(
            () if one.is_split else starts_within_lines(one.prose.text) for one in documents
        )
        opened, closed = (
            np.searchsorted(np.sort(edges), inner) for edges in (self.link_starts, self.link_ends)
        )
        text = Lines(prose.text for prose in self.proses)
        starts = np.sort(np.concatenate([text.starts(), inner[opened == closed]]))
        ends = np.append(starts[1:] - 1, len(text))
        has_words = _has_words(text, starts, ends)
        self.starts, self.ends = starts[has_words], ends[has_words]
        self.texts = text.slices(self.starts, self.ends)

    def links(self) -> pa.Array:
        firsts, lasts = self.link_starts, self.link_ends
        targets = list(chain.from_iterable(prose.targets for prose in self.proses))
        lengths = np.fromiter(map(len, targets), np.int64, len(targets))
        owners, inside = self._owners(firsts, lasts)
        kept = inside & (firsts < lasts) & (lengths > 0)
        owners, target_ends = owners[kept], np.cumsum(lengths)[kept]
        spans = [column(edges[kept] - self.starts[owners], pa.int32()) for edges in (firsts, lasts)]
        named = Lines(["".join(targets)]).slices(target_ends - lengths[kept], target_ends)
        offsets = column(np.searchsorted(owners, np.arange(len(self.starts) + 1)), pa.int32())
        return pa.ListArray.from_arrays(
            offsets, pa.StructArray.from_arrays([*spans, named], fields=list(LINK))
        )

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


def _has_words(text: Lines, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The first byte settles this for most sentences, which spares a copy of them and a search."""
    found = _IS_ASCII_WORD[text.bytes_at(starts)]
    others = text.slices(starts[~found], ends[~found])
    found[~found] = flags(pc.match_substring_regex(others, r"[\pL\pN]"))
    return found
