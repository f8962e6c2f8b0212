"""Run one function over the shards of an input, keeping each finished shard for a rerun."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from threadpoolctl import ThreadpoolController

from ned_builder.files import write_json
from ned_builder.runner.progress import progress_bar
from ned_builder.runner.workers import Pool, Workers

RESULTS_FOLDER = ".shards"


@dataclass(frozen=True)
class Shard[Task]:
    """A piece of work, fixed by the input alone. `size` is its share of the progress bar's total."""

    name: str
    task: Task
    size: float = 1


def run_shards[Task](
    function: Callable[[Task], Any],
    shards: Iterable[Shard[Task]],
    folder: Path,
    workers: Workers,
    *,
    description: str,
    total: float | None,
    unit: str,
) -> list[Any]:
    """Call `function` on each shard's task, and return the results in the shards' order.

    `function` is importable, writes its files atomically and returns something that JSON can hold.
    `folder` belongs to one fingerprint, so a result found there is from the same inputs and is not redone.
    `shards` may be a stream: only a few more than there are workers are held at a time.
    """
    results: list[Path] = []
    with progress_bar(description, total, unit) as bar:

        def unfinished() -> Iterator[tuple[Shard[Task], Path]]:
            for shard in shards:
                results.append(folder / RESULTS_FOLDER / f"{shard.name}.json")
                if not results[-1].exists():
                    yield shard, results[-1]
                elif bar.total:
                    bar.total -= shard.size

        todo = unfinished()
        first = list(islice(todo, 2 if workers.count > 1 or workers.scheduler else 0))
        if len(first) == 2 or (first and workers.scheduler):
            with workers.start() as pool:
                _run_on_pool(function, chain(first, todo), pool, bar.update)
        else:
            for shard, result in chain(first, todo):
                _run_shard(function, shard.task, result)
                bar.update(shard.size)
    return [json.loads(result.read_bytes()) for result in results]


def _run_on_pool[Task](
    function: Callable[[Task], Any],
    todo: Iterable[tuple[Shard[Task], Path]],
    pool: Pool,
    advance: Callable[[float], object],
) -> None:
    running: dict[Future[None], float] = {}

    def wait_until(at_most: int) -> None:
        while len(running) > at_most:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                future.result()
                advance(running.pop(future))

    for shard, result in todo:
        running[pool.executor.submit(_run_shard, function, shard.task, result)] = shard.size
        wait_until(2 * pool.size)
    wait_until(0)


def _run_shard[Task](function: Callable[[Task], Any], task: Task, result: Path) -> None:
    # One thread a shard: the workers fill the cores, and sums come out alike however many there are.
    with _thread_pools(len(sys.modules)).limit(limits=1):
        write_json(result, function(task))


@lru_cache(maxsize=1)
def _thread_pools(imported_modules: int) -> ThreadpoolController:
    """Searching the loaded libraries is slow, and only an import brings a new one."""
    return ThreadpoolController()
