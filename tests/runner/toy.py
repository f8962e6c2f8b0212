"""A stage of four shards. While the file `hold` exists, the third waits."""

import os
import time
from collections import Counter

import click

from ned_builder.cli.group import CommandGroup
from ned_builder.files import write_text
from ned_builder.project.folder import Project
from ned_builder.runner.build import build_stage
from ned_builder.runner.shards import Shard, run_shards
from ned_builder.runner.stage import Stage
from ned_builder.runner.summary import Summary
from ned_builder.runner.workers import Workers

TOY = Stage("toy", "toy", 1, ("parts", "nested/total"), configured=lambda dataset: dataset.settings.samples)


def write_part(task):
    root, path, number, seed = task
    with (root / "started").open("a") as log:
        log.write(f"{number}\n")
    if number == 2 and (root / "hold").exists():
        write_text(root / "waiting", str(os.getpid()))
        time.sleep(60)
    write_text(path, f"{seed} {number}")
    return number + seed


def build(root, workers=1, seed=0):
    def work(folder):
        shards = (Shard(str(n), (root, folder / "parts" / str(n), n, seed)) for n in range(4))
        total = sum(
            run_shards(write_part, shards, folder, Workers(workers), description="", total=4, unit="")
        )
        write_text(folder / "nested" / "total", str(total))
        return Summary(wrote=Counter(parts=4))

    dataset = Project.open(root).dataset()
    return build_stage(TOY, dataset, TOY.configured(dataset).changed(seed=seed), work)


@click.group(cls=CommandGroup, homes={}, invoke_without_command=True)
@click.option("--workers", type=int)
def main(workers):
    build(Project.open().root, workers)
