"""Choose each candidate's contexts.

Encoding is slow, so names should share sentences. Each sentence gets one score, and every name takes its
best sentences by that score. The score is blind to which names are held-out members.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ned_builder.files import files_under, write_bytes
from ned_builder.release import layout
from ned_builder.runner.shards import Shard, run_shards
from ned_builder.runner.workers import Workers

MODERATE_CHARACTERS = (60, 100)
MEMBER_WEIGHT = 3
RARE = 50
# Each further sentence from one document counts for less: the fifth for half of its score.
SAME_DOCUMENT_DISCOUNT = 0.25
ROWS_IN_MEMORY = 2_000_000

_ROW = np.dtype(
    [
        ("candidate", "u4"),
        ("priority", "u2"),
        ("text_hash", "u4"),
        ("sentence_id", "i8"),
        ("start", "i4"),
        ("end", "i4"),
    ]
)


@dataclass(frozen=True)
class _Task:
    sentences: Path
    mentions: Path
    spellings: Path
    shortlist: Path
    limit: int
    part_starts: list[int]


def choose_contexts(
    build: Path, pool: pa.Table, limit: int, scratch: Path, workers: Workers
) -> Iterator[pa.Table]:
    """Yield the contexts table in parts. `pool` has name, frequency, spellings and is_training_member."""
    sentence_files = files_under(build / "corpus" / "sentences")
    frequency = pool["frequency"].to_numpy()
    most_rows = np.cumsum(np.minimum(frequency, limit * len(sentence_files)))
    part_starts = [0, *(np.flatnonzero(np.diff(most_rows // ROWS_IN_MEMORY)) + 1).tolist(), len(pool)]
    spellings = scratch / "spellings.parquet"
    pq.write_table(_spellings(pool), spellings)
    tasks = [
        _Task(
            file, build / "mentions" / file.name, spellings, scratch / f"{file.stem}.rows", limit, part_starts
        )
        for file in sentence_files
    ]
    shards = (Shard(task.sentences.stem, task) for task in tasks)
    bounds = run_shards(
        _shortlist, shards, scratch, workers, description="Choosing contexts", total=len(tasks), unit="shard"
    )
    _read_spellings.cache_clear()
    for part in range(len(part_starts) - 1):
        pieces = [
            np.fromfile(task.shortlist, _ROW, at[part + 1] - at[part], offset=at[part] * _ROW.itemsize)
            for task, at in zip(tasks, bounds, strict=True)
        ]
        rows = _best(np.concatenate([np.empty(0, _ROW), *pieces]), limit)
        columns = {name: rows[name] for name in ("sentence_id", "start", "end")}
        columns |= {"name": pool["name"].take(rows["candidate"]), "rank": _places(rows["candidate"])}
        yield pa.table(columns, layout.SCHEMAS[layout.CONTEXTS])


def _spellings(pool: pa.Table) -> pa.Table:
    """Each phrase that stands for a candidate, and what that candidate adds to a sentence's score."""
    # A very frequent name has many sentences to choose from, and is unlikely to take any given one.
    need = np.sqrt(RARE / np.maximum(pool["frequency"].to_numpy(), RARE))
    weight = np.where(pool["is_training_member"].to_numpy(), MEMBER_WEIGHT, need)
    spellings = pool["spellings"].combine_chunks()
    candidate = pc.list_parent_indices(spellings).to_numpy()
    return pa.table({"spelling": spellings.flatten(), "candidate": candidate, "weight": weight[candidate]})


@lru_cache(maxsize=1)
def _read_spellings(path: Path) -> tuple[dict[str, int], np.ndarray, np.ndarray]:
    table = pq.read_table(path)
    positions = {spelling: position for position, spelling in enumerate(table["spelling"].to_pylist())}
    return positions, table["candidate"].to_numpy(), table["weight"].to_numpy()


def _shortlist(task: _Task) -> list[int]:
    """Write a shard's best rows for each candidate, and return where each part of the candidates starts."""
    sentences = pq.read_table(task.sentences, columns=["sentence_id", "doc_id", "text", "damaged"])
    mentions = pq.read_table(task.mentions)
    positions, candidates, weights = _read_spellings(task.spellings)
    names = mentions["name"].combine_chunks().dictionary_encode()
    known = np.fromiter(map(positions.get, names.dictionary.to_pylist(), repeat(-1)), np.int64)
    spelling = known[names.indices.to_numpy()]
    sentence = np.searchsorted(sentences["sentence_id"].to_numpy(), mentions["sentence_id"].to_numpy())

    used = np.flatnonzero((spelling >= 0) & ~sentences["damaged"].to_numpy()[sentence])
    used = used[np.unique(sentence[used] << 32 | candidates[spelling[used]], return_index=True)[1]]
    spelling, sentence = spelling[used], sentence[used]
    worth = np.bincount(sentence, weights[spelling], len(sentences))
    score = (worth * _length_fit(pc.utf8_length(sentences["text"]).to_numpy()))[sentence]
    texts = sentences["text"].cast(pa.binary()).to_pylist()
    document = np.unique(sentences["doc_id"].to_numpy(), return_inverse=True)[1]

    rows = np.empty(len(used), _ROW)
    rows["candidate"] = candidates[spelling]
    rows["priority"] = _priority(score, candidates[spelling] << 32 | document[sentence])
    rows["text_hash"] = np.fromiter(map(zlib.crc32, texts), np.uint32)[sentence]
    for column in ("sentence_id", "start", "end"):
        rows[column] = mentions[column].to_numpy()[used]
    rows = _best(rows, task.limit)
    write_bytes(task.shortlist, rows.tobytes())
    return np.searchsorted(rows["candidate"], task.part_starts).tolist()


def _length_fit(length: np.ndarray) -> np.ndarray:
    """A fragment says little about a name, and a long sentence is slow to encode."""
    shortest, longest = MODERATE_CHARACTERS
    return np.square(np.minimum(length / shortest, 1) * longest / np.maximum(length, longest))


def _priority(score: np.ndarray, name_and_document: np.ndarray) -> np.ndarray:
    """The discounted score as 16 bits, the lowest first."""
    order = np.lexsort((-score, name_and_document))
    earlier = np.empty(len(order))
    earlier[order] = _places(name_and_document[order])
    return np.iinfo(np.uint16).max / (1 + score / (1 + SAME_DOCUMENT_DISCOUNT * earlier))


def _best(rows: np.ndarray, limit: int) -> np.ndarray:
    """Each candidate's first `limit` rows by priority, with no text twice. The text's hash breaks ties."""
    candidate, priority, text = (rows[name].astype(np.uint64) for name in _ROW.names[:3])  # type: ignore[index]
    order = np.argsort(candidate << 36 | priority << 20 | text >> 12, kind="stable")
    order = order[np.sort(np.unique((candidate << 32 | text)[order], return_index=True)[1])]
    return rows[order[_places(candidate[order]) < limit]]


def _places(ordered: np.ndarray) -> np.ndarray:
    """Each item's position among its equals in a sorted array."""
    starts = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1]])
    return np.arange(len(ordered)) - np.repeat(starts, np.diff(starts, append=len(ordered)))
