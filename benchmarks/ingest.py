"""Time ingest beside WikiExtractor on a dump, and on the same words in every other kind of source.

Needs `pip install wikiextractor==3.1.0`.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path
from statistics import fmean

from benchmarks.timing import NED_BUILD, Cost, machine, measure
from ned_builder.runner.workers import every_core

LEAST_COPIES = 4


def count_words(corpus: Path) -> int:
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    texts = pq.read_table(corpus / "sentences", columns=["text"])["text"]
    return len(texts) + pc.sum(pc.count_substring(texts, " ")).as_py()


def write_kinds(corpus: Path, folder: Path) -> list[Path]:
    import pyarrow.parquet as pq

    from benchmarks.source_kinds import WRITERS

    sentences = pq.read_table(corpus / "sentences", columns=["doc_id", "text"])
    grouped = sentences.group_by("doc_id", use_threads=False).aggregate([("text", "list")])
    documents = [(f"Article {row['doc_id']}", row["text_list"]) for row in grouped.to_pylist()]
    for kind, write in WRITERS.items():
        (folder / kind).mkdir()
        write(documents, folder / kind)
    return [folder / kind for kind in WRITERS]


def copied(source: Path, copies: int, folder: Path) -> Path:
    """A small source many times over, so that start-up weighs on it as it does on the dump."""
    folder /= f"{source.name}, {copies} copies"
    for number in map(str, range(copies)):
        (folder / number).mkdir(parents=True)
        source.copy_into(folder / number)
    return folder


def afresh(output: Path, *command: str | Path | int) -> Cost:
    shutil.rmtree(output, ignore_errors=True)
    return measure(*command)


def mean(costs: Sequence[Cost]) -> Cost:
    """Not the fastest run, since the shorter command would more often fit into a quiet spell."""
    return Cost(
        fmean(cost.seconds for cost in costs),
        fmean(cost.cpu_seconds for cost in costs),
        max(cost.megabytes for cost in costs),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("sources", type=Path, nargs="*", help="other real sources to time")
    parser.add_argument("--workers", type=int, default=every_core())
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    # Tables are read in another process, since a command's peak memory starts at its parent's size.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as apart:
        scratch, workers = Path(folder), options.workers
        (scratch / "ned.toml").write_text("[datasets.wiki]\n")
        corpus = scratch / "build" / "wiki" / "corpus"

        def ingest(source: Path) -> Cost:
            command = (*NED_BUILD, "-C", scratch, "ingest", source.resolve(), "--workers", workers)
            return afresh(scratch / "build", *command)

        words: dict[Path, int] = {}

        def count(source: Path) -> None:
            ingest(source)
            words[source] = apart.submit(count_words, corpus).result()

        count(options.dump)
        for source in (*apart.submit(write_kinds, corpus, scratch).result(), *options.sources):
            count(source)
            if (copies := round(words[options.dump] / words[source])) >= LEAST_COPIES:
                count(copied(source, copies, scratch))

        peer = (sys.executable, "-m", "wikiextractor.WikiExtractor", "--no-templates", "--processes", workers)
        peer_costs: list[Cost] = []
        costs: dict[Path, list[Cost]] = {source: [] for source in words}
        # In turns, so that a busy spell of the machine slows every side.
        for _ in range(options.runs):
            peer_costs.append(afresh(scratch / "peer", *peer, "-q", "-o", scratch / "peer", options.dump))
            for source in words:
                costs[source].append(ingest(source))

    print(f"{machine()}, {workers} workers, the mean of {options.runs} turns.\n")
    print("| Source | Words | Time | Seconds a million words |\n|---|---|---|---|")
    for source, cost in zip(costs, map(mean, costs.values()), strict=True):
        print(f"| {source.name} | {words[source]:,} | {cost} | {cost.seconds / words[source] * 1e6:.2f} |")
    ours, theirs = mean(costs[options.dump]), mean(peer_costs)
    turns = (one.seconds / other.seconds for one, other in zip(peer_costs, costs[options.dump], strict=True))
    print(
        f"\nWikiExtractor {version('wikiextractor')} on the dump: {theirs}. `ingest` is "
        f"{theirs.seconds / ours.seconds:.2f}x as fast ({theirs.cpu_seconds / ours.cpu_seconds:.2f}x in CPU "
        f"time). By turn: {', '.join(f'{ratio:.1f}' for ratio in turns)}."
    )


if __name__ == "__main__":
    main()
