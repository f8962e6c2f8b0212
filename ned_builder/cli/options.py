"""Options and arguments that several commands share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import click

lazy from ned_builder.project.folder import Dataset, Project
lazy from ned_builder.runner.workers import Workers, every_core

Command = Callable[..., Any]


@dataclass(frozen=True)
class Place:
    """What -C and -d chose. Nothing is opened until a command asks, since some need no project."""

    folder: Path
    chosen_dataset: str | None

    def project(self) -> Project:
        return Project.open(self.folder)

    def dataset(self) -> Dataset:
        project = self.project()
        return project.dataset(self.chosen_dataset or project.default_dataset)


def pass_dataset(command: Command) -> Command:
    """Give a command the chosen dataset as its first argument."""

    @click.pass_obj
    @wraps(command)
    def with_dataset(place: Place, /, **options: Any) -> Any:
        return command(place.dataset(), **options)

    return with_dataset


def worker_options(command: Command) -> Command:
    """Add --workers and --scheduler, which reach the command as one `workers` argument."""

    @click.option(
        "--workers", type=click.IntRange(min=1), metavar="N", help="Processes.  [default: every core]"
    )
    @click.option("--scheduler", metavar="ADDRESS", help="Run the shards on this Dask cluster.")
    @wraps(command)
    def with_workers(*arguments: Any, workers: int | None, scheduler: str | None, **options: Any) -> Any:
        return command(*arguments, workers=Workers(workers or every_core(), scheduler), **options)

    return with_workers
