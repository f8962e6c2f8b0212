"""The input of UltraWiki's RetExpan and GenExpan."""

import json
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from ned_builder.project.folder import file_name
from ned_builder.release.exports.selection import Selection, without, write_lines
from ned_builder.runner.progress import progress_bar


def write_ultrawiki(selection: Selection, folder: Path) -> None:
    write_lines(folder / "entities.txt", selection.names)
    write_lines(folder / "ent2sents.json", _sentences_by_name(selection))
    groups: dict[str, int] = {}
    queries: dict[str, list[dict[str, Any]]] = {}
    for sample in selection.samples():
        liked = sample["positive_seeds"][: selection.positive_seeds]
        queries.setdefault(sample["coarse_class"], []).append(
            {
                "group_id": groups.setdefault(sample["class_id"], len(groups)),
                "sample_id": sample["sample_id"],
                "pos_seeds": liked,
                "neg_seeds": sample["negative_seeds"],
                "pos_gt": without(sample["positives"], liked),
                "neg_gt": without(sample["negatives"], sample["negative_seeds"]),
            }
        )
    for coarse_class, listed in queries.items():
        write_lines(folder / "query" / f"{file_name(coarse_class)}.json", [json.dumps(listed)])


def _sentences_by_name(selection: Selection) -> Iterator[str]:
    """One JSON object, a name to a line. Every name needs a sentence: one with no context is its own."""
    unwritten, opening = dict.fromkeys(selection.names), "{"
    with progress_bar("Writing contexts", len(unwritten), "name") as bar:
        for name, contexts in groupby(_contexts(selection), itemgetter(0)):
            unwritten.pop(name, None)
            yield f"{opening}{json.dumps(name)}: {json.dumps([text for _, text in contexts])}"
            opening = ","
            bar.update()
    for name in unwritten:
        yield f"{opening}{json.dumps(name)}: {json.dumps([name])}"
        opening = ","
    yield "}" if opening == "," else "{}"


def _contexts(selection: Selection) -> Iterator[tuple[str, str]]:
    """UltraWiki has no offsets and looks for the name itself, so the name takes the place of an alias."""
    texts = selection.sentences["text"].combine_chunks()
    for batch, positions in selection.contexts():
        columns = (batch["name"], batch["start"], batch["end"], texts.take(positions))
        for name, start, end, text in zip(*(column.to_pylist() for column in columns), strict=True):
            yield name, text if text[start:end].lower() == name.lower() else text[:start] + name + text[end:]
