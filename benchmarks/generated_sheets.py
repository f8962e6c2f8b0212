"""Schemas and sheets of any size, with skewed values, blanks and one attribute with several values."""

import csv
import random
from itertools import accumulate

from ned_builder.project.folder import Project


def write_class(project: Project, name: str, members: int, attributes: int = 4, values: int = 4) -> None:
    rng = random.Random(name)
    columns = [f"attribute_{number}" for number in range(attributes)]
    vocabulary, weights = (
        [f"v{n}" for n in range(values)],
        list(accumulate(1 / (n + 2) for n in range(values))),
    )
    project.schema_path(name).write_text(
        "".join(f"[attributes.{column}]\n" for column in columns) + "multiple = true\n"
    )

    def cell(most: int) -> str:
        return (
            ""
            if rng.random() < 0.02
            else " | ".join(sorted(set(rng.choices(vocabulary, cum_weights=weights, k=most))))
        )

    with project.sheet_path(name).open("w", newline="", encoding="utf-8") as sheet:
        writer = csv.writer(sheet)
        writer.writerow(["entity", *columns])
        for number in range(members):
            writer.writerow([f"{name.title()} {number}", *(cell(1) for _ in columns[1:]), cell(2)])
