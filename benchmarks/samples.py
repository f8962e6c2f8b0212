"""Time generate-samples on the shipped sheets, and on generated ones that give a million samples."""

import tempfile
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks.generated_sheets import write_class
from benchmarks.timing import NED_BUILD, machine, measure
from ned_builder.project.folder import Project
from ned_builder.project.starter import init_project
from ned_builder.project.tables import PROTOCOLS


def row(label: str, project: Project, dataset: str, *options: str | int) -> str:
    cost = measure(*NED_BUILD, "-C", project.root, "-d", dataset, "generate-samples", "--no-corpus", *options)
    cells = []
    for protocol in PROTOCOLS:
        folder = project.dataset(dataset).build / "samples" / protocol
        ids, test = (
            pq.read_table(path, columns=["class_id"])[0] for path in (folder, folder / "test.parquet")
        )
        cells.append(f"{len(ids):,} / {len(ids.unique()):,} / {len(test.unique()):,}")
    return f"| {label} | {' | '.join(cells)} | {cost} |"


def main() -> None:
    print(f"{machine()}. Cells are samples / classes / test classes.\n")
    print(f"| Sheets | {' | '.join(PROTOCOLS)} | Time |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        shipped = init_project(Path(scratch, "shipped"))
        for dataset in ("wiki", "hp", "oz"):
            print(row(f"`{dataset}`", shipped, dataset), flush=True)
        for sheets in (10, 20):
            large = init_project(Path(scratch, f"large-{sheets}"), empty=True)
            for number in range(sheets):
                write_class(large, f"class_{number}", members=2_500, attributes=6, values=8)
            print(row(f"{sheets} generated sheets of 2,500 rows", large, "wiki", "--max-classes", 2_200))


if __name__ == "__main__":
    main()
