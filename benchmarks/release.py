"""Time release, verify, report, each export, and loading beside datasets and pandas.

    python -m benchmarks.release PROJECT [DATASET]

The dataset must be built up to its samples. Its release is made again in place, with the same bytes.
"""

import argparse
import os
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from benchmarks.timing import NED_BUILD, machine, measure
from ned_builder.project.folder import DEFAULT_DATASET, Project
from ned_builder.project.tables import SPLITS
from ned_builder.release.exports.exporting import FORMATS
from ned_builder.release.loading import load
from ned_builder.release.manifest import Manifest
from ned_builder.release.stage import RELEASE

# Each is a whole process, imports included, that ends with the three strict splits as DataFrames.
WITH_DATASETS = (
    "import datasets; loaded = datasets.load_dataset(release, cache_dir=cache); "
    "[split.to_pandas() for split in loaded.values()]"
)
LOADERS = {
    "`ned_builder.load`": "import ned_builder; ned = ned_builder.load(release); "
    "ned.train, ned.validation, ned.test",
    "`datasets.load_dataset`, first time": WITH_DATASETS,
    "`datasets.load_dataset`, from its cache": WITH_DATASETS,
    "`pandas.read_parquet`": "import pandas, pathlib; "
    "[pandas.read_parquet(file) for file in pathlib.Path(release, 'samples', 'strict').iterdir()]",
    "For scale: `import pandas` alone": "import pandas",
    "`ned_builder.load`, all contexts with text": "import ned_builder; ned_builder.load(release).contexts",
}


def seconds_to_load(release: Path) -> float:
    import_module("pandas")
    start, ned = time.perf_counter(), load(release)
    for split in SPLITS:
        ned.split(split)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("dataset", nargs="?", default=DEFAULT_DATASET)
    arguments = parser.parse_args()
    dataset = Project.open(arguments.project).dataset(arguments.dataset)
    release = dataset.build / "release"
    ned_build = (*NED_BUILD, "-C", dataset.project.root, "-d", dataset.name)
    os.environ["HF_HUB_OFFLINE"] = "1"

    def row(task: str, *command: str | Path | int) -> None:
        print(f"| {task} | {measure(*command)} |", flush=True)

    print("| Task | Time |\n|---|---|")
    contexts = RELEASE.parameters(dataset).contexts
    RELEASE.stamp_path(dataset).unlink(missing_ok=True)
    row("`release`", *ned_build, "release", "--contexts", contexts)
    row("`verify`", *ned_build, "verify")
    with tempfile.TemporaryDirectory() as scratch:
        row("`report`", *ned_build, "report", "--out", Path(scratch, "report.html"))
        for name in FORMATS:
            options = ("--format", name, "--local-text", "--out", Path(scratch, name))
            row(f"`export --format {name}`", *ned_build, "export", *options)
        for task, code in LOADERS.items():
            program = f"import sys; release, cache = sys.argv[1:]; {code}"
            row(task, sys.executable, "-c", program, release, Path(scratch, "cache"))
    print(f"| `ned_builder.load`, after its imports | {seconds_to_load(release):.2f} s |")
    counts = Manifest.read(release).counts
    print(f"\nRows: {', '.join(f'{name} {rows:,}' for name, rows in counts.items())}. On {machine()}.")


if __name__ == "__main__":
    main()
