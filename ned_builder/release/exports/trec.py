"""TREC relevance judgements, for trec_eval, pytrec_eval and ranx."""

import re
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from urllib.parse import quote, unquote

from ned_builder.release.exports.selection import Selection, without, write_lines

_SUFFIXES = ("qrels", "negative.qrels", "ignored.qrels", "topics.tsv")


def docno(name: str) -> str:
    """A name as one word: its white space and % are percent-encoded."""
    return re.sub(r"[\s%]", lambda match: quote(match[0]), name)


def name_of(docno: str) -> str:
    return unquote(docno)


def write_trec(selection: Selection, folder: Path) -> None:
    word = cache(docno)
    write_lines(folder / "docnos.tsv", (f"{docno(name)}\t{name}" for name in selection.names))
    for split in selection.splits:
        with ExitStack() as stack:
            qrels, negative, ignored, topics = (
                stack.enter_context((folder / f"{split}.{suffix}").open("w", encoding="utf-8", newline="\n"))
                for suffix in _SUFFIXES
            )
            for sample in selection.samples(split):
                query, liked, disliked = (
                    sample["sample_id"],
                    sample["positive_seeds"],
                    sample["negative_seeds"],
                )
                unwanted = without(sample["negatives"], disliked)
                for file, names, relevance in (
                    (qrels, without(sample["positives"], liked), 1),
                    (qrels, unwanted, 0),
                    (negative, unwanted, 1),
                    (ignored, liked + disliked + sample["unjudged"], 1),
                ):
                    file.writelines(f"{query} 0 {word(name)} {relevance}\n" for name in names)
                topics.write(f"{query}\t{' '.join(map(word, liked))}\t{' '.join(map(word, disliked))}\n")
