"""Who annotates which rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from ned_builder.errors import NedError
from ned_builder.files import fingerprint
from ned_builder.project.folder import file_name

MAX_ANNOTATORS = 100


@dataclass(frozen=True)
class Sharing:
    """`overlap` is what every annotator gets: a number of rows if whole, and a share of them if a float."""

    annotators: tuple[str, ...] = ()
    overlap: int | float = 0
    blind: bool = False

    def __post_init__(self) -> None:
        if len({file_name(name).casefold() for name in self.annotators}) < len(self.annotators):
            raise NedError("--annotators names someone twice. Give each person a name of their own.")
        if not 0 <= self.overlap <= (1 if isinstance(self.overlap, float) else self.overlap):
            raise NedError("--overlap must lie between 0% and 100%.")
        if self.overlap and len(self.annotators) < 2:
            raise NedError("--overlap needs at least two people. Name them, as in --annotators ann,ben.")

    @classmethod
    def from_options(cls, annotators: Sequence[str], overlap: str | None, blind: bool) -> Sharing:
        """Read "ann,ben" or "3", and "20%", "0.2" or "50"."""
        names = [name.strip() for given in annotators for name in given.split(",") if name.strip()]
        if len(names) == 1 and names[0].isdecimal():
            if len(names[0]) > 3 or not 0 < int(names[0]) <= MAX_ANNOTATORS:
                raise NedError(f"--annotators takes names, or a number from 1 to {MAX_ANNOTATORS}.")
            names = [f"annotator{number + 1}" for number in range(int(names[0]))]
        match = re.fullmatch(r"(\d{0,9}\.?\d{1,9}) ?(%?)", (overlap or "0").strip())
        if not match or match[0] == "1":
            raise NedError(f"--overlap {overlap} is not clear. Give a share such as 20%, or rows such as 50.")
        amount = float(match[1]) / 100 if match[2] else float(match[1]) if "." in match[1] else int(match[1])
        return cls(tuple(names), amount, blind)

    def shares(self, names: Sequence[str]) -> dict[str, list[str]]:
        """Each person's rows, in the sheet's order. A hash decides, so that each gets a mixture."""
        if not self.annotators:
            return {"": list(names)}
        common = self.overlap if isinstance(self.overlap, int) else ceil(round(self.overlap * len(names), 6))
        single = sorted(names, key=fingerprint)[common:]
        owner = {name: self.annotators[turn % len(self.annotators)] for turn, name in enumerate(single)}
        return {
            person: [name for name in names if owner.get(name, person) == person]
            for person in self.annotators
        }
