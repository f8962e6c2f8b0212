"""Run each stage on a corpus and on ten times as much: python -m benchmarks.scale CORPUS_FOLDER."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import mean

import psutil
import pyarrow.parquet as pq

from benchmarks.generated_corpus import write_copies
from benchmarks.timing import NED_BUILD, machine
from ned_builder.project.folder import Project
from ned_builder.project.starter import init_project

TIMES = 10


def seconds_and_gigabytes(*command: str | Path) -> tuple[float, float]:
    """Memory is the peak of the sum over all the command's processes, sampled ten times a second."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(True))))
        time.sleep(0.1)
    if process.returncode:
        sys.exit(f"{command} failed.")
    return time.perf_counter() - start, peak / 1e9


def stages(folder: Path, sources: list[Path]) -> Iterator[tuple[str, float, float]]:
    """Run each stage when it is asked for, and give its name, seconds and gigabytes."""
    init_project(folder)
    ingest = ("ingest", *sources, "--licence", "CC BY-SA 4.0")
    for words in (ingest, ("extract-candidates",), ("generate-samples",), ("release",), ("verify",)):
        yield str(words[0]), *seconds_and_gigabytes(*NED_BUILD, "-C", folder, *words)


def size_of(folder: Path) -> str:
    build = Project.open(folder).dataset().build
    sentences = sum(pq.read_metadata(path).num_rows for path in (build / "corpus" / "sentences").iterdir())
    return f"{sentences:,} sentences, {pq.read_metadata(build / 'candidates.parquet').num_rows:,} candidates"


def main() -> None:
    print(f"{machine()}\n\n| Stage | 1x | {TIMES}x | Ratio | Memory at {TIMES}x |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        copies = write_copies(Path(sys.argv[1]), TIMES, Path(scratch, "sources"))
        small, large, again = (Path(scratch, name) for name in ("small", "large", "again"))
        # The small run comes before and after each large one, since a machine's speed drifts.
        turns = zip(stages(small, copies[:1]), stages(large, copies), stages(again, copies[:1]), strict=True)
        for (_, before, _), (stage, seconds, gigabytes), (_, after, _) in turns:
            once = f"{before:.1f} s, {after:.1f} s"
            ratio = seconds / mean((before, after))
            print(f"| `{stage}` | {once} | {seconds:.1f} s | {ratio:.1f} | {gigabytes:.1f} GB |", flush=True)
        print(f"\n1x: {size_of(small)}. {TIMES}x: {size_of(large)}.")


if __name__ == "__main__":
    main()
