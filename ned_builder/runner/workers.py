"""Where shards run: on a pool of processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field

lazy from distributed import Client, KilledWorker

from ned_builder.errors import NedError, require_extra
from ned_builder.runner.allocator import keep_freed_memory

RERUN = "Finished shards are kept: run the same command again."
CONNECT_SECONDS = 10
# Python's default, a fork server, has every worker import the libraries again.
START_METHOD = "fork" if sys.platform == "linux" else None


def every_core() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Workers:
    count: int = field(default_factory=every_core)
    scheduler: str | None = None
    start_method: str | None = START_METHOD

    def start(self) -> AbstractContextManager[Pool]:
        return _cluster(self.scheduler, self.count) if self.scheduler else _processes(self)


@dataclass(frozen=True)
class Pool:
    executor: Executor
    size: int


@contextmanager
def _processes(workers: Workers) -> Iterator[Pool]:
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context(workers.start_method)
    executor = ProcessPoolExecutor(workers.count, context, initializer=_start_worker)
    try:
        yield Pool(executor, workers.count)
    except KeyboardInterrupt:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        raise
    except BrokenExecutor:
        raise NedError(
            f"A worker process died, often a sign that memory ran out (--workers lowers the need). {RERUN}"
        ) from None
    finally:
        executor.shutdown(cancel_futures=True)


def _start_worker() -> None:
    keep_freed_memory()
    _follow_parent()


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it: an orphan would keep writing and hold the lock."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def _cluster(address: str, least_size: int) -> Iterator[Pool]:
    require_extra("dask", "distributed")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError, ValueError:
        raise NedError(
            f"No Dask scheduler answers at {address}. "
            "Start one with `dask scheduler`, or leave out --scheduler."
        ) from None
    with client:
        try:
            yield Pool(client.get_executor(pure=False), max(sum(client.nthreads().values()), least_size))
        except (KilledWorker, CancelledError) as error:
            raise NedError(f"The Dask cluster at {address} gave up on a shard ({error}). {RERUN}") from None
