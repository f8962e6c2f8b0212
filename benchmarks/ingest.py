"""Time ingest beside WikiExtractor on a dump, and on the same words in every other kind of source.

Needs `pip install wikiextractor==3.1.0`.
"""

import argparse
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path

from benchmarks.timing import NED_BUILD, Cost, machine, measure
from ned_builder.runner.workers import every_core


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


def afresh(output: Path, *command: str | Path | int) -> Cost:
    shutil.rmtree(output, ignore_errors=True)
    return measure(*command)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("sources", type=Path, nargs="*", help="other real sources to time")
    parser.add_argument("--workers", type=int, default=every_core())
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    # Tables are read in another process, since a command's peak memory starts at its parent's size.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as apart:
        scratch, workers = Path(folder), options.workers
        (scratch / "ned.toml").write_text("[datasets.wiki]\n")
        corpus = scratch / "build" / "wiki" / "corpus"

        def ingest(source: Path) -> Cost:
            command = (*NED_BUILD, "-C", scratch, "ingest", source.resolve(), "--workers", workers)
            return afresh(scratch / "build", *command)

        def row(label: str, cost: Cost) -> None:
            words = apart.submit(count_words, corpus).result()
            print(f"| {label} | {words:,} | {cost} | {cost.seconds / words * 1e6:.2f} |", flush=True)

        print(f"{machine()}, {workers} workers, the dump's fastest of {options.runs} runs.\n")
        print("| Source | Words | Time | Seconds a million words |\n|---|---|---|---|")
        peer = (sys.executable, "-m", "wikiextractor.WikiExtractor", "--no-templates", "--processes", workers)
        # In turns, so that a busy spell of the machine slows both sides.
        turns = [
            (
                ingest(options.dump),
                afresh(scratch / "peer", *peer, "-q", "-o", scratch / "peer", options.dump),
            )
            for _ in range(options.runs)
        ]
        ours, theirs = (min(side, key=lambda cost: cost.seconds) for side in zip(*turns, strict=True))
        row(f"`{options.dump.name}`", ours)
        for source in apart.submit(write_kinds, corpus, scratch).result():
            row(f"The same as {source.name}", ingest(source))
        for source in options.sources:
            row(f"`{source.name}`", ingest(source))
    print(
        f"\nWikiExtractor {version('wikiextractor')} on the dump: {theirs}. `ingest` is "
        f"{theirs.seconds / ours.seconds:.1f}x as fast "
        f"({theirs.cpu_seconds / ours.cpu_seconds:.1f}x in CPU time)."
    )


if __name__ == "__main__":
    main()
