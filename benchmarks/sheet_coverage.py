"""The size of each sheet, and how many of its members are candidates in a corpus.

    python -m benchmarks.sheet_coverage PROJECT --dataset wiki

The sheets are those of the current folder. PROJECT has run `extract-candidates` for the dataset.
"""

import argparse
import sys
from pathlib import Path

from ned_builder.candidates.matching import CandidateIndex
from ned_builder.errors import NedError
from ned_builder.project.folder import Project
from ned_builder.sheets.members import Member, load_classes


def coverage_row(label: str, members: list[Member], index: CandidateIndex) -> str:
    cells = [values for member in members for values in member.values.values()]
    known = len(cells) - cells.count(None)
    found = sum(any(map(index.resolve, (member.name, *member.aliases))) for member in members)
    return f"| {label} | {len(members):,} | {found:,} | {known:,} | {known / len(cells):.1%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--dataset", default="wiki")
    arguments = parser.parse_args()
    index = CandidateIndex.read(Project.open(arguments.project).dataset(arguments.dataset))
    classes = load_classes(Project.open().dataset(arguments.dataset))
    print("| Class | Members | Candidates | Known cells | Filled |\n|---|--:|--:|--:|--:|")
    for coarse_class in classes:
        print(coverage_row(coarse_class.name, coarse_class.members, index))
    print(coverage_row("All", [member for each in classes for member in each.members], index))


if __name__ == "__main__":
    try:
        main()
    except NedError as error:
        sys.exit(str(error))
