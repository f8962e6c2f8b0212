"""Contexts point at mentions of their names, and text is there exactly where a licence allows it."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_builder.candidates.matching import loose_key
from ned_builder.release import layout
from ned_builder.release.checks.entities import Row
from ned_builder.release.checks.promises import Promises
from ned_builder.release.corpus_text import among, distinct
from ned_builder.release.folder import ReleaseFolder
from ned_builder.release.licences import open_licence
from ned_builder.runner.progress import progress_bar

_MENTION = np.dtype([("name", "i4"), ("sentence_id", "i8"), ("start", "i4"), ("end", "i4")])


def context_faults(
    folder: ReleaseFolder, names: pa.ChunkedArray, entities: list[Row], promises: Promises
) -> Iterator[str]:
    parts, latest = [np.empty(0, _MENTION)], (-1, -1)
    for batch in folder.batches(layout.CONTEXTS):
        part, rank = np.empty(len(batch), _MENTION), batch["rank"].to_numpy()
        part["name"] = pc.index_in(batch["name"], names).fill_null(-1)
        for column in ("sentence_id", "start", "end"):
            part[column] = batch[column]
        step, earlier = np.diff(part["name"], prepend=latest[0]), np.r_[latest[1], rank[:-1]]
        for wrong, fault in (
            (part["name"] < 0, "is not a candidate"),
            ((step < 0) | (rank != np.where(step, 0, earlier + 1)), "is out of order, or skips a rank"),
            (rank >= promises.contexts, f"has more than {promises.contexts} contexts"),
            ((part["start"] < 0) | (part["end"] <= part["start"]), "has offsets that hold nothing"),
        ):
            for row in np.flatnonzero(wrong)[:1]:
                yield f"{layout.CONTEXTS}: {batch['name'][row].as_py()!r} {fault}."
                return
        parts.append(part)
        latest = part["name"][-1], rank[-1]
    mentions = np.concatenate(parts)
    parts.clear()
    mentions = mentions[np.argsort(mentions["sentence_id"], kind="stable")]
    yield from _sentence_faults(folder, mentions, names.combine_chunks(), entities)


def _sentence_faults(
    folder: ReleaseFolder, mentions: np.ndarray, names: pa.Array, entities: list[Row]
) -> Iterator[str]:
    documents, sources = folder.table(layout.DOCUMENTS), folder.manifest.sources
    for source in sources:
        if source.text_included and not open_licence(source.licence):
            yield f"{layout.MANIFEST}: the licence of {source.name} does not allow its text in a release."
    doc_ids, source_of = documents["doc_id"].to_numpy(), documents["source"].to_numpy()
    if (np.diff(doc_ids) <= 0).any() or not np.isin(source_of, range(len(sources))).all():
        yield f"{layout.DOCUMENTS}: its ids do not ascend, or a document has no source in {layout.MANIFEST}."
        return
    is_open = np.array([source.text_included for source in sources], bool)[source_of]
    for doc_id in doc_ids[~is_open & documents["title"].is_valid().to_numpy()]:
        yield f"{layout.DOCUMENTS}, document {doc_id}: it has a title, which no licence allows."
    if bool(folder.manifest.withheld_text_sha256) == is_open.all():
        yield f"{layout.MANIFEST}: withheld_text_sha256 does not agree with the sources' licences."

    ids = np.ascontiguousarray(mentions["sentence_id"])
    same = (np.diff(ids) == 0) & (np.diff(mentions["name"]) == 0)
    for row in np.flatnonzero(same):
        yield f"{layout.CONTEXTS}: {names[mentions['name'][row]].as_py()!r} has sentence {ids[row]} twice."
    used = folder.table(layout.SENTENCES, ["sentence_id"])["sentence_id"].to_numpy()
    if not np.array_equal(used, distinct(ids)):
        yield f"{layout.SENTENCES} does not hold exactly the contexts' sentences, each once and in order."
        return
    spellings = {entity["name"]: entity["candidate_names"] for entity in entities}
    with progress_bar(layout.SENTENCES, len(used), "sentence") as bar:
        for batch in folder.batches(layout.SENTENCES):
            here, has_text = batch["sentence_id"].to_numpy(), batch["text"].is_valid().to_numpy(False)
            fits = np.where(
                has_text, among(batch["doc_id"], doc_ids[is_open]), among(batch["doc_id"], doc_ids[~is_open])
            )
            for sentence_id in here[~fits]:
                yield f"{layout.SENTENCES}, sentence {sentence_id}: its text and its licence disagree."
            inside = mentions[np.searchsorted(ids, here[0]) : np.searchsorted(ids, here[-1], "right")]
            yield from _mention_faults(batch, inside, names, spellings)
            bar.update(len(batch))


def _mention_faults(
    sentences: pa.RecordBatch, mentions: np.ndarray, names: pa.Array, spellings: dict[str, list[str]]
) -> Iterator[str]:
    texts = sentences["text"].to_pylist()
    positions = np.searchsorted(sentences["sentence_id"].to_numpy(), mentions["sentence_id"]).tolist()
    named = names.take(mentions["name"]).to_pylist()
    for name, position, start, end in zip(
        named, positions, mentions["start"].tolist(), mentions["end"].tolist(), strict=True
    ):
        if (text := texts[position]) is None:
            continue
        if end > len(text) or (
            (shown := text[start:end]) != name and not _spells(shown, spellings.get(name, [name]))
        ):
            sentence_id = sentences["sentence_id"][position]
            yield f"{layout.CONTEXTS}, sentence {sentence_id}: {name!r} is not at {start} to {end}."


def _spells(shown: str, spellings: list[str]) -> bool:
    return shown in spellings or loose_key(shown) in map(loose_key, spellings)
