"""`extract-candidates` against spaCy, and `make corpus` against WikiExtractor followed by spaCy.

    python -m benchmarks.candidates DUMP.xml.bz2 [--wikiextractor-python PYTHON]

Our commands are timed whole, on the whole dump. spaCy gets the same cores and an even sample of the same
sentences, and its start, the loading of its model and the reading of its output are not counted.
"""

import argparse
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--workers", type=int, default=every_core())
    parser.add_argument("--peer-words", type=int, default=300_000, help="The size of spaCy's sample.")
    parser.add_argument("--wikiextractor-python", default=sys.executable, help="A Python with wikiextractor.")
    options = parser.parse_args()
    workers, dump = options.workers, options.dump.resolve()

    with tempfile.TemporaryDirectory() as scratch:
        project, extracted = init_project(Path(scratch, "project"), empty=True), Path(scratch, "extracted")
        ingest = measure(*NED_BUILD, "-C", project.root, "ingest", dump, "--workers", workers)
        extract = measure(*NED_BUILD, "-C", project.root, "extract-candidates", "--workers", workers)
        texts = pq.read_table(project.dataset().build / "corpus" / "sentences", columns=["text"])["text"]
        wikiextractor = measure(
            *(options.wikiextractor_python, "-m", "wikiextractor.WikiExtractor", dump),
            *("--no-templates", "--quiet", "--processes", workers, "--output", extracted),
        )
        peer_words = extracted_words(extracted)

    words = pc.sum(pc.list_value_length(pc.utf8_split_whitespace(texts))).as_py()
    sample = texts[:: max(words // options.peer_words, 1)].to_pylist()
    with ProcessPoolExecutor(workers) as pool:
        parts = list(pool.map(parsing_seconds, [sample[part::workers] for part in range(workers)]))
    per_word = np.mean(parts, axis=0) / [workers, 1]

    spacy_alone, both = words * per_word, seconds_of(wikiextractor) + peer_words * per_word
    rows = [
        ("spaCy's tagger and parser (from the sample)", spacy_alone, spacy_alone),
        ("`extract-candidates`", seconds_of(extract), spacy_alone),
        ("WikiExtractor, then spaCy (from the sample)", both, both),
        ("`ingest`, then `extract-candidates`", seconds_of(ingest) + seconds_of(extract), both),
    ]
    print(f"{dump.name}: {len(texts):,} sentences, {words:,} words; {workers} workers on {machine()}.")
    print(f"ingest: {ingest}. extract-candidates: {extract}.")
    print(f"WikiExtractor without templates: {wikiextractor}, {peer_words:,} words.")
    print(f"spaCy {spacy.__version__} was timed on {len(sample):,} of the sentences.\n")
    projection = f"Projection to {WIKIPEDIA_SENTENCES:,} sentences"
    print(f"| | Seconds | Words a second | Speed-up | CPU seconds | Speed-up in CPU time | {projection} |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, (seconds, cpu_seconds), (peer, peer_cpu) in rows:
        hours = seconds * WIKIPEDIA_SENTENCES / len(texts) / 3600
        print(
            f"| {name} | {seconds:,.1f} | {words / seconds:,.0f} | {peer / seconds:.1f}x "
            f"| {cpu_seconds:,.1f} | {peer_cpu / cpu_seconds:.1f}x | {hours:.1f} h |"
        )


if __name__ == "__main__":
    main()
