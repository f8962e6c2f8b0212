"""`ned_builder.load`: a release as DataFrames, each read when it is first asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy import pandas as pd

from ned_builder.errors import NedError, did_you_mean
from ned_builder.project.folder import DEFAULT_DATASET
from ned_builder.project.tables import ENTITIES, PROTOCOLS, SAMPLES, SPLITS
from ned_builder.release import layout
from ned_builder.release.corpus_text import among, distinct, local_corpora, withheld_text
from ned_builder.release.folder import ReleaseFiles, ReleaseFolder
from ned_builder.release.manifest import FETCH_AGAIN
from ned_builder.release.sample_runs import sample_columns
from ned_builder.runner.collector import paused_collector
lazy from ned_builder.release.shipped import ShippedSheets


def load(
    path: Path | str | None = None,
    protocol: str = "strict",
    *,
    dataset: str = DEFAULT_DATASET,
    corpus: Path | str | None = None,
) -> Release:
    """Open a release, or with no path build `dataset` in memory from the sheets that ship with the package.

    `corpus` names the project folder that has the text which a release's licences keep out of it.
    """
    if path is not None:
        return Release(ReleaseFolder(path), protocol, Path(corpus).expanduser() if corpus else None)
    return Release(ShippedSheets(dataset), protocol)


@dataclass(frozen=True, repr=False, eq=False)
class Release:
    files: ReleaseFiles
    protocol: str
    corpus: Path | None = None

    def __post_init__(self) -> None:
        _one_of("protocol", self.protocol, PROTOCOLS)

    def __repr__(self) -> str:
        origin = self.path or "the shipped sheets"
        return f"<NED release {self.hash} of {self.files.manifest.dataset}, {self.protocol}, from {origin}>"

    @property
    def path(self) -> Path | None:
        return self.files.path if isinstance(self.files, ReleaseFolder) else None

    @property
    def hash(self) -> str:
        return self.files.manifest.hash

    @property
    def has_contexts(self) -> bool:
        return layout.CONTEXTS in self.files.manifest.files

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return self.files.manifest.model_dump(mode="json")

    @cached_property
    def classes(self) -> dict[str, Any]:
        return self.files.json(layout.CLASSES)

    @cached_property
    def train(self) -> pd.DataFrame:
        return self._samples("train")

    @cached_property
    def validation(self) -> pd.DataFrame:
        return self._samples("validation")

    @cached_property
    def test(self) -> pd.DataFrame:
        return self._samples("test")

    @cached_property
    def entities(self) -> pd.DataFrame:
        return _frame(self.table("entities").to_pydict(), ENTITIES)

    @cached_property
    def candidates(self) -> pd.DataFrame:
        return self.table("candidates").to_pandas()

    @cached_property
    def contexts(self) -> pd.DataFrame:
        return self.read_contexts()

    def under(self, protocol: str) -> Release:
        return replace(self, protocol=protocol)

    def split(self, name: str) -> pd.DataFrame:
        return getattr(self, _one_of("split", name, SPLITS))

    def table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        """A split, "entities" or "candidates", as an Arrow table."""
        files = {split: layout.split_file(self.protocol, split) for split in SPLITS}
        files |= {"entities": layout.ENTITIES, "candidates": layout.CANDIDATES}
        return self.files.table(files[_one_of("table", name, list(files))], columns)

    def read_contexts(
        self, names: Iterable[str] | None = None, limit: int | None = None, text: bool = True
    ) -> pd.DataFrame:
        """The first `limit` contexts of these names; `text[start:end]` is the mention."""
        listed = (
            None if names is None else pa.array([names] if isinstance(names, str) else names, pa.string())
        )

        def keep(batch: pa.RecordBatch) -> np.ndarray:
            early = batch["rank"].to_numpy() < (np.inf if limit is None else limit)
            return early if listed is None else pc.and_(early, pc.is_in(batch["name"], listed))

        contexts = self.files.table(layout.CONTEXTS, keep=keep)
        if text:
            ids, positions = np.unique(contexts["sentence_id"].to_numpy(), return_inverse=True)
            sentences = self.sentence_table(ids)
            if not np.array_equal(sentences["sentence_id"], ids):
                raise NedError(f"{self.path}: {layout.SENTENCES} lacks a context's sentence. {FETCH_AGAIN}")
            contexts = contexts.append_column("text", sentences["text"].take(positions))
        return contexts.to_pandas()

    def read_sentences(self, ids: Iterable[int] | None = None) -> pd.DataFrame:
        """The contexts' sentences, each once and in reading order."""
        return self.sentence_table(None if ids is None else distinct(np.fromiter(ids, np.int64))).to_pandas()

    def sentence_table(self, ids: np.ndarray | None = None) -> pa.Table:
        """The sentences with these ascending ids, with any withheld text taken from the local corpus."""
        keep = None if ids is None else lambda batch: among(batch["sentence_id"], ids)
        sentences = _with_long_text(self.files.table(layout.SENTENCES, keep=keep))
        if not sentences["text"].null_count or self.path is None:
            return sentences
        manifest = self.files.manifest
        withheld = self.files.table(layout.SENTENCES, keep=lambda batch: batch["text"].is_null())
        corpora = local_corpora(self.path, manifest, self.corpus)
        found = withheld_text(
            corpora, manifest, withheld["sentence_id"].to_numpy(), sentences["sentence_id"].to_numpy()
        )
        return pa.concat_tables([sentences.drop_null(), _with_long_text(found)]).sort_by("sentence_id")

    def _samples(self, split: str) -> pd.DataFrame:
        with paused_collector():
            return _frame(sample_columns(self.files, layout.split_file(self.protocol, split)), SAMPLES)


def _with_long_text(sentences: pa.Table) -> pa.Table:
    """Arrow's plain strings end at 2 GB a column."""
    return sentences.set_column(2, "text", sentences["text"].cast(pa.large_string()))


def _frame(columns: dict[str, list[Any]], schema: pa.Schema) -> pd.DataFrame:
    """Arrow would make arrays of the list cells, and `+` on two lists of seeds should join them."""
    return pd.DataFrame(
        {
            field.name: pd.Series(np.fromiter(columns[field.name], object))
            if pa.types.is_list(field.type)
            else pa.array(columns[field.name], field.type).to_pandas()
            for field in schema
        }
    )


def _one_of(kind: str, name: str, choices: Sequence[str]) -> str:
    if name not in choices:
        raise NedError(
            f"There is no {kind} {name!r}.{did_you_mean(str(name), choices)} Use {', '.join(choices)}."
        )
    return name
