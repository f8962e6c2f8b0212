"""What the readers make of one shard, and the pieces of input that a shard is made of."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ned_builder.runner.summary import Summary
from ned_builder.wiki.linked_text import LinkedText

NAMED_FAULTS = 10


@dataclass(frozen=True)
class Document:
    title: str
    prose: LinkedText
    is_split: bool = False
    """Whether the source gave one sentence a line."""


@dataclass
class Batch:
    documents: list[Document] = field(default_factory=list)
    redirects: list[dict[str, Any]] = field(default_factory=list)
    pages: list[dict[str, Any]] = field(default_factory=list)
    summary: Summary = field(default_factory=Summary)
    newest_revision: str = ""

    def add(self, document: Document) -> None:
        if document.prose.text:
            self.documents.append(document)
        else:
            self.summary.dropped["documents with no prose"] += 1

    def skip(self, place: str, fault: object) -> None:
        """Count a record that cannot be read, and name the first few."""
        self.summary.dropped["unreadable records"] += 1
        if self.summary.dropped["unreadable records"] <= NAMED_FAULTS:
            self.summary.notes.append(f"Skipped {place}: {str(fault).rstrip('.'):.200}.")


@dataclass(frozen=True)
class Piece:
    """Whole records of one file. `read` runs on a worker; `share` is the part of a shard that they fill."""

    read: Callable[[Batch], None]
    share: float
