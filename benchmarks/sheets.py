"""Time `sheets check`, `export` and `merge` on generated sheets, beside Frictionless and daff if given.

Frictionless validates the same file against the same types and vocabularies; daff merges the same edits.
"""

import argparse
import csv
import json
import random
import shutil
import tempfile
from pathlib import Path

from benchmarks.timing import NED_BUILD, Cost, machine, measure
from ned_builder.project.folder import Project
from ned_builder.project.starter import init_project

LOCATIONS = ["coastal", "inland", "on a river"]
SCHEMA = f"""
[attributes.country]
[attributes.is_capital]
type = "boolean"
[attributes.location]
values = {json.dumps(LOCATIONS)}
[attributes.founded]
type = "year"
bins = [1000, 1800]
"""
FRICTIONLESS_SCHEMA = {
    "fields": [
        {"name": "entity", "type": "string"},
        {"name": "country", "type": "string"},
        {"name": "is_capital", "type": "boolean", "trueValues": ["yes"], "falseValues": ["no"]},
        {"name": "location", "type": "string", "constraints": {"enum": LOCATIONS}},
        {"name": "founded", "type": "integer"},
        {"name": "aliases", "type": "string"},
    ],
    "primaryKey": "entity",
}
LARGEST_MERGE = 50_000


def write_csv(path: Path, rows: list[list[str]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def write_cities(project: Project, size: int) -> None:
    rng = random.Random(size)
    words = ["".join(rng.choices("aeioubdklmnrstüé", k=7)).title() for _ in range(200)]
    rows = [
        [
            f"{rng.choice(words)} {number}",
            rng.choice(words),
            rng.choice(["yes", "no"]),
            rng.choice([*LOCATIONS, ""]),
            str(rng.randint(-500, 2000)),
            f"Old Town {number}" if number % 5 == 0 else "",
        ]
        for number in range(size)
    ]
    project.schema_path("cities").write_text(SCHEMA)
    write_csv(
        project.sheet_path("cities"), [[field["name"] for field in FRICTIONLESS_SCHEMA["fields"]], *rows]
    )


def edit_a_tenth(copy: Path, first_row: int) -> None:
    with copy.open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.reader(file))
    for row in rows[first_row::10]:
        row[1] = "Elsewhere"
    write_csv(copy, rows)


def report(job: str, size: int, ours: Cost, peer: Cost | None = None) -> None:
    beside = f"{peer} | {peer.seconds / ours.seconds:.1f}x" if peer else " | "
    print(f"| {job} | {size:,} | {ours} | {beside} |", flush=True)


def time_check(project: Project, size: int, peers: Path | None) -> None:
    ours, peer = measure(*NED_BUILD, "-C", project.root, "sheets", "check"), None
    if peers:
        (schema := project.root / "fields.json").write_text(json.dumps(FRICTIONLESS_SCHEMA))
        options = ("--trusted", "--encoding", "utf-8", "--schema", schema)
        peer = measure(peers / "frictionless", "validate", *options, project.sheet_path("cities"))
    report("check", size, ours, peer)


def time_round_trip(project: Project, size: int, peers: Path | None) -> None:
    sheets, folder = (*NED_BUILD, "-C", project.root, "sheets"), project.root / "handouts"
    report("export, XLSX", size, measure(*sheets, "export"))
    report("import, XLSX", size, measure(*sheets, "import", folder / "cities.xlsx"))
    both = ("--annotators", "ann,ben", "--overlap", "100%")
    report("export, two CSV copies", size, measure(*sheets, "export", "--format", "csv", *both))
    copies = [folder / "cities.ann.csv", folder / "cities.ben.csv"]
    base = shutil.copy(copies[0], folder / "base.csv")
    # daff has no record of what was handed out, so its three files must stem from one copy.
    for_peer = [Path(shutil.copy(base, folder / name)) for name in ("one.csv", "other.csv")]
    for pair in (copies, for_peer):
        for first_row, copy in enumerate(pair, 1):
            edit_a_tenth(copy, first_row)
    peer = measure(peers / "daff.py", "merge", "--id", "entity", base, *for_peer) if peers else None
    report("merge, two CSV copies", size, measure(*sheets, "merge", *copies), peer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[5_000, 50_000, 500_000])
    parser.add_argument("--peers", type=Path, help="the bin folder after `pip install frictionless daff`")
    options = parser.parse_args()
    print(f"{machine()}.\n\n| Job | Rows | ned-builder | Peer | Speed-up |\n|---|---|---|---|---|")
    for size in options.rows:
        with tempfile.TemporaryDirectory() as scratch:
            project = init_project(Path(scratch), empty=True)
            write_cities(project, size)
            time_check(project, size, options.peers)
            if size <= LARGEST_MERGE:
                time_round_trip(project, size, options.peers)


if __name__ == "__main__":
    main()
