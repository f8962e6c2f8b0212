"""The fast extractor's agreement with spaCy on text that it was not trained on, and both on gold names.

    python -m benchmarks.extractor_quality --project DIR --left-out wiki oz --unseen BOOK --gold FILE.conll

Everything goes through `ingest` and `extract-candidates`, so what is compared is what a user gets.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ned_builder.candidates.agreement import f1, left_out_documents, rows_of
from ned_builder.candidates.extract import extract_candidates
from ned_builder.corpus.ingest import ingest_sources
from ned_builder.project.folder import Dataset, Project
from ned_builder.project.parameters.candidates import CandidateParameters
from ned_builder.project.starter import init_project
from ned_builder.runner.workers import Workers

EXTRACTORS = ("fast", "spacy")
GOLD_KINDS = {"PER", "LOC", "ORG"}


def ingested(source: Path, scratch: Path, workers: Workers) -> Dataset:
    project = init_project(Path(tempfile.mkdtemp(dir=scratch)), empty=True)
    ingest_sources(project, "wiki", [source], workers)
    return Project.open(project.root).dataset()


def json_lines(path: Path, records: Iterable[dict[str, Any]]) -> Path:
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def table(dataset: Dataset, name: str, *columns: str) -> pa.Table:
    return pq.read_table(dataset.build / name, columns=list(columns))


def left_out_articles(dataset: Dataset, words: int) -> Iterator[dict[str, str]]:
    titles = left_out_documents(dataset)
    sentences = table(dataset, "corpus/sentences", "doc_id", "text").filter(
        pc.field("doc_id").isin(list(titles))
    )
    articles = [
        {"title": titles[doc_id], "text": "\n".join(row["text"] for row in rows)}
        for doc_id, rows in groupby(sentences.to_pylist(), lambda row: row["doc_id"])
    ]
    random.Random(0).shuffle(articles)
    for article in articles:
        yield article
        if (words := words - len(article["text"].split())) <= 0:
            return


def agreement_row(name: str, dataset: Dataset, weights: str | None, workers: Workers) -> str:
    mentions, candidates = [], []
    for extractor in EXTRACTORS:
        extract_candidates(
            dataset, CandidateParameters().changed(extractor=extractor, weights=weights), workers
        )
        mentions.append(rows_of(table(dataset, "mentions", "sentence_id", "start", "end", "name")))
        candidates.append(rows_of(table(dataset, "candidates.parquet", "name")))
    words = sum(len(text.split()) for text in table(dataset, "corpus/sentences", "text")["text"].to_pylist())
    return f"| {name} | {words:,} | {f1(*mentions):.1f} | {len(candidates[1]):,} | {f1(*candidates):.1f} |"


def read_conll(path: Path) -> tuple[list[list[str]], list[tuple[str, int, int]]]:
    """The sentences' tokens, and each name as its sentence's text and its offsets there."""
    sentences, names = [], []
    for filled, lines in groupby(path.read_text("utf-8").splitlines(), lambda line: bool(line.strip())):
        rows = [line.split() for line in lines]
        if not filled or rows[0][0] == "-DOCSTART-":
            continue
        tokens = [row[0] for row in rows]
        sentences.append(tokens)
        starts = [0, *accumulate(len(token) + 1 for token in tokens)]
        for kind, run in groupby(enumerate(rows), lambda row: row[1][-1][2:]):
            places = [place for place, _ in run]
            if kind in GOLD_KINDS:
                names.append((" ".join(tokens), starts[places[0]], starts[places[-1] + 1] - 1))
    return sentences, names


def gold_rows(path: Path, scratch: Path, weights: str | None, workers: Workers) -> Iterator[str]:
    sentences, names = read_conll(path)
    # In SetExpan's format, whose sentences `ingest` takes as they are.
    records = ({"articleId": 0, "tokens": tokens, "entityMentions": []} for tokens in sentences)
    dataset = ingested(json_lines(scratch / "sentences.json", records), scratch, workers)
    texts = dict(rows_of(table(dataset, "corpus/sentences", "sentence_id", "text")))
    plain_count = 0
    for extractor, plain_chunks in (("spacy", True), ("spacy", False), ("fast", False)):
        parameters = CandidateParameters().changed(
            extractor=extractor, plain_chunks=plain_chunks, weights=weights
        )
        extract_candidates(dataset, parameters, workers)
        mentions = rows_of(table(dataset, "mentions", "sentence_id", "start", "end"))
        found = {(texts[sentence_id], start, end) for sentence_id, start, end in mentions}
        share, plain_count = sum(name in found for name in names) / len(names), plain_count or len(mentions)
        label = f"`{extractor}`{' with `--plain-chunks`' * plain_chunks}"
        ratio = len(mentions) / plain_count
        yield f"| {label} | {share:.1%} of {len(names):,} | {len(mentions):,} | {ratio:.2f}x |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--project", type=Path, default=Path(), help="Holds the corpora of the training.")
    parser.add_argument("--left-out", nargs="*", default=[], metavar="DATASET", help="Of that project.")
    parser.add_argument("--words", type=int, default=1_000_000, help="At most so many of each dataset.")
    parser.add_argument("--unseen", nargs="*", type=Path, default=[], metavar="SOURCE", help="Taken whole.")
    parser.add_argument("--gold", type=Path, help="Named entities in CoNLL's format, with I-PER and so on.")
    parser.add_argument("--weights", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("--workers", type=lambda count: Workers(int(count)), default=Workers())
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        scratch, sources = Path(folder), {}
        for name in options.left_out:
            articles = left_out_articles(Project.open(options.project).dataset(name), options.words)
            sources[f"{name}, documents left out"] = json_lines(scratch / f"{name}.jsonl", articles)
        sources |= {source.name: source for source in options.unseen}
        if sources:
            print("| Text | Words | F1 on mentions | spaCy's candidates | F1 on candidates |")
            print("|---|--:|--:|--:|--:|")
        for name, source in sources.items():
            print(
                agreement_row(
                    name, ingested(source, scratch, options.workers), options.weights, options.workers
                )
            )
        if options.gold:
            print(
                "\n| Extractor | Names found exactly | Mentions | Against plain chunks |\n|---|--:|--:|--:|"
            )
            print("\n".join(gold_rows(options.gold, scratch, options.weights, options.workers)))


if __name__ == "__main__":
    main()
