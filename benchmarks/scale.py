"""Run each stage on a corpus and on ten times as much: python -m benchmarks.scale CORPUS_FOLDER."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pyarrow.parquet as pq

from benchmarks.generated_corpus import write_copies
from benchmarks.timing import NED_BUILD, machine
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


def run_stages(folder: Path, sources: list[Path]) -> dict[str, tuple[float, float]]:
    build = init_project(folder).dataset().build
    stages = [
        ("ingest", *sources, "--licence", "CC BY-SA 4.0"),
        ("extract-candidates",),
        ("generate-samples",),
    ]
    costs = {
        str(words[0]): seconds_and_gigabytes(*NED_BUILD, "-C", folder, *words)
        for words in (*stages, ("release",), ("verify",))
    }
    sentences = sum(pq.read_metadata(path).num_rows for path in (build / "corpus" / "sentences").iterdir())
    candidates = pq.read_metadata(build / "candidates.parquet").num_rows
    print(f"{len(sources)}x: {sentences:,} sentences, {candidates:,} candidates.", flush=True)
    return costs


def main() -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        copies = write_copies(Path(sys.argv[1]), TIMES, Path(scratch, "sources"))
        small, large = (
            run_stages(Path(scratch, "small"), copies[:1]),
            run_stages(Path(scratch, "large"), copies),
        )
    print(f"\n| Stage | 1x | {TIMES}x | Ratio | Memory at {TIMES}x |\n|---|---|---|---|---|")
    for stage, (seconds, gigabytes) in large.items():
        once = small[stage][0]
        print(f"| `{stage}` | {once:.1f} s | {seconds:.1f} s | {seconds / once:.1f} | {gigabytes:.1f} GB |")


if __name__ == "__main__":
    main()
