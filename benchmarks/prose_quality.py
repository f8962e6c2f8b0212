"""Count damaged sentences and leftover markup in a dump's prose, and score the sentence splitter."""

import argparse
import random
import re
import tempfile
from itertools import accumulate, pairwise
from pathlib import Path

import pyarrow.parquet as pq

from ned_builder.corpus.ingest import ingest_sources
from ned_builder.corpus.sentences import starts_within_lines
from ned_builder.project.starter import init_project
from ned_builder.runner.workers import Workers

MARKUP = {
    "braces or double brackets": r"\{\{|\}\}|\[\[|\]\]|\{\||\|\}",
    "tags or entities": r"</?[a-zA-Z][^<>]*>|<!--|-->|&#?\w+;",
    "bold, italics, headings or switches": r"''|==|__[A-Z]+__",
    "bars or attributes": r"\||\b(?:style|class|align|width|colspan|rowspan)=",
    "files or categories": r"\b(?:File|Image|Category):\S|\d+px\b|\.(?:jpe?g|png|svg)\b",
    "web links or bullets": r"\[https?:|^[*#]",
    "empty or half-empty brackets": r"\( ?\)|\[ ?\]|\( ?[,;]|[,;] ?\)",
    "control characters": r"[\x00-\x1f]",
}


def report_prose(dump: Path, workers: Workers, to_show: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        project = init_project(Path(scratch, "project"), empty=True)
        ingest_sources(project, "wiki", [dump], workers)
        corpus = project.dataset("wiki").build / "corpus"
        rows = pq.read_table(corpus / "sentences", columns=["doc_id", "text", "damaged"]).to_pylist()
        titles = {row["doc_id"]: row["title"] for row in pq.read_table(corpus / "documents").to_pylist()}
    sound = [row["text"] for row in rows if not row["damaged"]]
    damaged = len(rows) - len(sound)
    print(f"| Sentences | Count | Share |\n|---|---|---|\n| All | {len(rows):,} | |")
    print(f"| Damaged | {damaged:,} | {damaged / len(rows):.3%} |")
    flawed = list(filter(re.compile("|".join(MARKUP.values())).search, sound))
    print(f"| Of the rest, with any markup | {len(flawed):,} | {len(flawed) / len(sound):.3%} |")
    for kind, pattern in MARKUP.items():
        count = sum(bool(re.search(pattern, text)) for text in flawed)
        print(f"| ... {kind} | {count:,} | {count / len(sound):.3%} |")
    for row in random.Random(0).sample(rows, to_show):
        print(f"- {titles[row['doc_id']]}{' (damaged)' if row['damaged'] else ''}: {row['text']}")


def gold_paragraphs(conllu: Path) -> list[list[str]]:
    paragraphs: list[list[str]] = [[]]
    for line in conllu.read_text(encoding="utf-8").splitlines():
        if re.match(r"# new(?:par|doc)(?: |$)", line):
            paragraphs.append([])
        elif line.startswith("# text = "):
            paragraphs[-1].append(line.removeprefix("# text = "))
    return list(filter(None, paragraphs))


def sentence_f1(paragraphs: list[list[str]]) -> float:
    """Each paragraph is split on its own. A sentence is right if both of its ends are."""
    right = total = 0
    for sentences in paragraphs:
        text = " ".join(sentences)
        gold = [0, *accumulate(len(sentence) + 1 for sentence in sentences)]
        found = [0, *sorted(starts_within_lines(text)), len(text) + 1]
        right += len(set(pairwise(gold)) & set(pairwise(found)))
        total += len(gold) + len(found) - 2
    return 200 * right / total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("conllu", type=Path, help="gold sentences")
    parser.add_argument("--show", type=int, default=0, help="random sentences to print for reading")
    parser.add_argument("--workers", type=int, default=Workers().count)
    options = parser.parse_args()
    report_prose(options.dump, Workers(options.workers), options.show)
    paragraphs = gold_paragraphs(options.conllu)
    print(f"\nSentence F1 on {sum(map(len, paragraphs)):,} gold sentences: {sentence_f1(paragraphs):.1f}")


if __name__ == "__main__":
    main()
