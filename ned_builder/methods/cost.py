"""The time and memory that a method takes."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

SAMPLE_SECONDS = 0.01


@contextmanager
def measured() -> Iterator[dict[str, float]]:
    """Yield a dict that, at the end, holds the seconds taken and the most memory that the process gained."""
    process, ended = psutil.Process(), threading.Event()
    peak = before = process.memory_info().rss

    def watch() -> None:
        nonlocal peak
        while not ended.wait(SAMPLE_SECONDS):
            peak = max(peak, process.memory_info().rss)

    cost: dict[str, float] = {}
    start, watcher = time.perf_counter(), threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield cost
    finally:
        ended.set()
        watcher.join()
    gained = max(peak, process.memory_info().rss) - before
    cost.update(seconds=round(time.perf_counter() - start, 2), megabytes=round(gained / 1e6))
