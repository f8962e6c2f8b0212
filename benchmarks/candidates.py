"""`extract-candidates` against spaCy, and `make corpus` against WikiExtractor followed by spaCy.

    python -m benchmarks.candidates DUMP.xml.bz2 [--wikiextractor-python PYTHON]

Our commands are timed whole, on the whole dump. spaCy gets the same cores and an even sample of the same
sentences, and its start, the loading of its model and the reading of its output are not counted. The
sides take turns, and each step's fastest run counts.
"""

import argparse
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
import pyarrow.parquet as pq
import spacy
from threadpoolctl import threadpool_limits

from benchmarks.timing import NED_BUILD, Cost, machine, measure
from ned_builder.candidates.stage import DEFAULT_PIPELINE, PIPELINE_VARIABLE
from ned_builder.project.starter import init_project
from ned_builder.runner.workers import every_core

WIKIPEDIA_SENTENCES = 149_000_000


def parsing_seconds(sentences: list[str]) -> np.ndarray:
    """For one word: on the clock, and of CPU time."""
    pipeline = os.environ.get(PIPELINE_VARIABLE) or DEFAULT_PIPELINE
    nlp = spacy.load(pipeline, enable=["tok2vec", "tagger", "parser"])
    with threadpool_limits(1):
        list(nlp.pipe(sentences[:100]))
        start = np.array([time.perf_counter(), time.process_time()])
        for _ in nlp.pipe(sentences, batch_size=128):
            pass
    spent = np.array([time.perf_counter(), time.process_time()]) - start
    return spent / sum(len(sentence.split()) for sentence in sentences)


def seconds_of(cost: Cost) -> np.ndarray:
    return np.array([cost.seconds, cost.cpu_seconds])


def extracted_words(folder: Path) -> int:
    lines = (line for file in folder.glob("*/wiki_*") for line in file.read_text("utf-8").splitlines())
    return sum(len(line.split()) for line in lines if not line.startswith(("<doc ", "</doc>")))


@dataclass(frozen=True)
class Turn:
    """Each time is a pair: on the clock, and of CPU time."""

    ingest: np.ndarray
    extract: np.ndarray
    wikiextractor: np.ndarray
    spacy_a_word: np.ndarray
    sentences: int
    words: int
    peer_words: int


def take_turn(dump: Path, workers: int, sample_words: int, wikiextractor_python: str) -> Turn:
    with tempfile.TemporaryDirectory() as scratch:
        project, extracted = init_project(Path(scratch, "project"), empty=True), Path(scratch, "extracted")
        ingest = measure(*NED_BUILD, "-C", project.root, "ingest", dump, "--workers", workers)
        extract = measure(*NED_BUILD, "-C", project.root, "extract-candidates", "--workers", workers)
        texts = pq.read_table(project.dataset().build / "corpus" / "sentences", columns=["text"])["text"]
        wikiextractor = measure(
            *(wikiextractor_python, "-m", "wikiextractor.WikiExtractor", dump),
            *("--no-templates", "--quiet", "--processes", workers, "--output", extracted),
        )
        peer_words = extracted_words(extracted)
    words = pc.sum(pc.list_value_length(pc.utf8_split_whitespace(texts))).as_py()
    sample = texts[:: max(words // sample_words, 1)].to_pylist()
    with ProcessPoolExecutor(workers) as pool:
        parts = list(pool.map(parsing_seconds, [sample[part::workers] for part in range(workers)]))
    commands = map(seconds_of, (ingest, extract, wikiextractor))
    return Turn(*commands, np.mean(parts, axis=0) / [workers, 1], len(texts), words, peer_words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--workers", type=int, default=every_core())
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--peer-words", type=int, default=300_000, help="The size of spaCy's sample.")
    parser.add_argument("--wikiextractor-python", default=sys.executable, help="A Python with wikiextractor.")
    options = parser.parse_args()
    workers, dump = options.workers, options.dump.resolve()
    turns = [
        take_turn(dump, workers, options.peer_words, options.wikiextractor_python)
        for _ in range(options.runs)
    ]
    best = Turn(*np.min([astuple(turn)[:4] for turn in turns], axis=0), *astuple(turns[0])[4:])
    words = best.words

    spacy_alone, both = words * best.spacy_a_word, best.wikiextractor + best.peer_words * best.spacy_a_word
    rows = [
        ("spaCy's tagger and parser (from the sample)", spacy_alone, spacy_alone),
        ("`extract-candidates`", best.extract, spacy_alone),
        ("WikiExtractor, then spaCy (from the sample)", both, both),
        ("`ingest`, then `extract-candidates`", best.ingest + best.extract, both),
    ]
    print(f"{dump.name}: {best.sentences:,} sentences, {words:,} words; {workers} workers on {machine()}.")
    print(f"WikiExtractor gave {best.peer_words:,} words. spaCy is {spacy.__version__}.\n")
    projection = f"Projection to {WIKIPEDIA_SENTENCES:,} sentences"
    print(f"| | Seconds | Words a second | Speed-up | CPU seconds | Speed-up in CPU time | {projection} |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, (seconds, cpu_seconds), (peer, peer_cpu) in rows:
        hours = seconds * WIKIPEDIA_SENTENCES / best.sentences / 3600
        print(
            f"| {name} | {seconds:,.1f} | {words / seconds:,.0f} | {peer / seconds:.1f}x "
            f"| {cpu_seconds:,.1f} | {peer_cpu / cpu_seconds:.1f}x | {hours:.1f} h |"
        )


if __name__ == "__main__":
    main()
