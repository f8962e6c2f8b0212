"""What is wrong or doubtful in a sheet, and where."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ned_builder.errors import NedError


@dataclass(frozen=True, slots=True)
class Problem:
    """An error stops samples from being made. A warning is for a person to judge."""

    message: str
    path: Path | None = None
    row: int = 0
    column: str = ""
    is_error: bool = True

    def __str__(self) -> str:
        parts = (self.path, self.row and f"row {self.row}", self.column and f"column {self.column}")
        place = ", ".join(str(part) for part in parts if part)
        return f"{place}: {self.message}" if place else self.message


def in_reading_order(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda problem: (str(problem.path or ""), problem.row))


def raise_errors(problems: Iterable[Problem], consequence: str) -> None:
    if errors := in_reading_order(problem for problem in problems if problem.is_error):
        count = "1 error" if len(errors) == 1 else f"{len(errors):,} errors"
        raise NedError("\n".join([f"{consequence}, because of {count}:", *map(str, errors)]))
