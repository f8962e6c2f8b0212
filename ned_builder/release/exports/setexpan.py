"""The input of SetExpan, CGExpan and ProbExpan."""

import json
import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc

from ned_builder.project.folder import file_name
from ned_builder.release.exports.selection import Selection, write_lines
from ned_builder.runner.progress import progress_bar

SENTENCES_AT_ONCE = 16_384
_TOKEN = re.compile(r"\w+(?:[-.,]\d+|-\w+)*|['’]s\b|\S")


def write_setexpan(selection: Selection, folder: Path) -> None:
    ids = {name: number for number, name in enumerate(selection.names)}
    write_lines(folder / "entity2id.txt", (f"{name}\t{number}" for name, number in ids.items()))
    try:
        _write_queries(selection, ids, folder)
        write_lines(folder / "sentences.json", _sentences(selection, ids))
    except KeyError as error:
        raise selection.unsound(f"{error} is not a candidate") from None


def _write_queries(selection: Selection, ids: dict[str, int], folder: Path) -> None:
    index = ["class\tquery\tsample_id\tdescription"]
    for class_id, group in groupby(selection.samples(), itemgetter("class_id")):
        samples, name = list(group), f"{file_name(class_id)}.txt"
        for subfolder, column, count in (
            ("query", "positive_seeds", selection.positive_seeds),
            ("negative_query", "negative_seeds", None),
        ):
            lines = [" ".join(str(ids[seed]) for seed in sample[column][:count]) for sample in samples]
            write_lines(folder / subfolder / name, [*lines, "EXIT"])
        labels = dict.fromkeys(samples[0]["positives"], 1) | dict.fromkeys(samples[0]["negatives"], 0)
        write_lines(
            folder / "gt" / name, (f"{ids[member]}\t{member}\t{label}" for member, label in labels.items())
        )
        index += (
            f"{class_id}\t{line}\t{sample['sample_id']}\t{sample['description']}"
            for line, sample in enumerate(samples)
        )
    write_lines(folder / "samples.tsv", index)


def _sentences(selection: Selection, ids: dict[str, int]) -> Iterator[str]:
    parts = [np.empty((0, 4), np.int32)]
    for batch, positions in selection.contexts():
        names = pc.dictionary_encode(batch["name"])
        entity = np.array([ids[name] for name in names.dictionary.to_pylist()])[names.indices.to_numpy()]
        parts.append(np.column_stack([positions, batch["start"], batch["end"], entity]).astype(np.int32))
    mentions = np.concatenate(parts)
    mentions = mentions[np.lexsort((mentions[:, 1], mentions[:, 0]))]
    sentences, encode = selection.sentences, json.JSONEncoder(check_circular=False).encode
    bounds = np.searchsorted(mentions[:, 0], np.arange(len(sentences) + 1))
    with progress_bar("Writing sentences", len(sentences), "sentence") as bar:
        for first in range(0, len(sentences), SENTENCES_AT_ONCE):
            at = bounds[first : first + SENTENCES_AT_ONCE + 1]
            spans = mentions[at[0] : at[-1], 1:].tolist()
            columns = (column.to_pylist() for column in sentences.slice(first, SENTENCES_AT_ONCE).columns)
            for sentence, article, text, (low, high) in zip(
                *columns, pairwise((at - at[0]).tolist()), strict=True
            ):
                yield encode({"articleId": article, "sentId": sentence} | _tokenised(text, spans[low:high]))
            bar.update(len(at) - 1)


def _tokenised(text: str, spans: list[list[int]]) -> dict[str, Any]:
    """Tokens never cross a mention's edge. A mention's `end` is its last token."""
    tokens: list[str] = []
    tokens_before, position = {}, 0
    for edge in sorted({edge for span in spans for edge in span[:2]}):
        tokens += _TOKEN.findall(text, position, edge)
        tokens_before[edge], position = len(tokens), edge
    tokens += _TOKEN.findall(text, position)
    mentions = [
        {
            "text": text[start:end],
            "start": tokens_before[start],
            "end": tokens_before[end] - 1,
            "type": "phrase",
            "entityId": entity,
        }
        for start, end, entity in spans
    ]
    return {"tokens": tokens, "entityMentions": mentions}
