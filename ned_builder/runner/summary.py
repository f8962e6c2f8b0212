"""What a command read, wrote and dropped."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Summary:
    """Counts are keyed by a plural noun ("sentences"), and drops by a reason ("pages with no text")."""

    read: Counter[str] = field(default_factory=Counter)
    wrote: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    up_to_date: bool = False

    def to_json(self) -> dict[str, Any]:
        counts = {"read": dict(self.read), "wrote": dict(self.wrote), "dropped": dict(self.dropped)}
        return counts | {"notes": self.notes}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Summary:
        return cls(
            Counter(stored["read"]), Counter(stored["wrote"]), Counter(stored["dropped"]), stored["notes"]
        )

    def add(self, other: Summary) -> None:
        self.read.update(other.read)
        self.wrote.update(other.wrote)
        self.dropped.update(other.dropped)
        self.notes.extend(other.notes)
