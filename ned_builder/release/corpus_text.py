"""A release's sentences in the corpus: copied when the licence allows it, and else found again on loading."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ned_builder.errors import NedError
from ned_builder.files import files_under
from ned_builder.release import layout
from ned_builder.release.manifest import Manifest


class TextDigest:
    """One checksum of all the withheld sentences: it tells their corpus from another, and shows no word."""

    def __init__(self) -> None:
        self._digest = hashlib.sha256()
        self.count = 0

    def add(self, texts: pa.ChunkedArray) -> None:
        self._digest.update(b"\n".join([*texts.cast(pa.binary()).to_pylist(), b""]))
        self.count += len(texts)

    @property
    def sha256(self) -> str | None:
        return self._digest.hexdigest() if self.count else None


def distinct(*arrays: np.ndarray) -> np.ndarray:
    """The ids of all the arrays, ascending. On millions of ids, `np.unique` is several times slower."""
    ids = np.sort(np.concatenate([np.empty(0, np.int64), *arrays]))
    is_new = ids[1:] != ids[:-1]
    return np.concatenate([ids[:1], ids[1:][is_new]])


def among(values: pa.Array | pa.ChunkedArray, ascending: np.ndarray) -> np.ndarray:
    """Which values occur in a sorted array. Unlike `is_in`, it costs nothing for the array's size."""
    wanted = values.to_numpy()
    if not len(ascending):
        return np.zeros(len(wanted), bool)
    return ascending.take(np.searchsorted(ascending, wanted), mode="clip") == wanted


def corpus_sentences(corpus: Path, ids: np.ndarray) -> Iterator[pa.Table]:
    """Yield the sentences with these ascending ids, a shard at a time."""
    for file in files_under(corpus / "sentences"):
        shard = pq.read_table(file, columns=layout.SCHEMAS[layout.SENTENCES].names)
        yield shard.filter(among(shard["sentence_id"], ids))


def local_corpora(release: Path, manifest: Manifest, named: Path | None) -> list[Path]:
    """Where the corpus may be: in the folder named, beside the release, or in the current project."""
    places = [place for place in (named, release.resolve().parent, Path.cwd()) if place]
    ways = (
        "sentences",
        "corpus/sentences",
        f"build/{manifest.dataset}/corpus/sentences",
        "build/*/corpus/sentences",
    )
    found = (path for place in places for way in ways for path in sorted(place.glob(way)))
    return list(dict.fromkeys(sentences.parent.resolve() for sentences in found))


def withheld_text(
    corpora: list[Path], manifest: Manifest, withheld: np.ndarray, wanted: np.ndarray
) -> pa.Table:
    """Return the wanted sentences from the first corpus that has every withheld one, word for word."""
    for corpus in corpora:
        digest, found = TextDigest(), []
        try:
            for shard in corpus_sentences(corpus, withheld):
                digest.add(shard["text"])
                found.append(shard.filter(among(shard["sentence_id"], wanted)))
        except pa.ArrowException:
            continue
        if digest.count == len(withheld) and digest.sha256 == manifest.withheld_text_sha256:
            return pa.concat_tables(found)
    sources = ", ".join(source.name for source in manifest.sources if not source.text_included)
    looked = f"The corpus in {corpora[0]} has other text" if corpora else "No local corpus was found"
    raise NedError(
        f"This release holds only sentence ids for {sources}, for want of an open licence. {looked}. "
        f"Run `ned-build -d {manifest.dataset} ingest SOURCE...` on the sources in its {layout.MANIFEST}, "
        "then work in that project folder, or pass it to `load` as `corpus`."
    )
