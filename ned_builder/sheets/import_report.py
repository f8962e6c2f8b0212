"""What an import has to say about single members: a few in the summary, and all in a file."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ned_builder.candidates.matching import CandidateIndex
from ned_builder.files import write_bytes
from ned_builder.project.folder import Dataset
from ned_builder.sheets.spreadsheet_text import guard
from ned_builder.text_tables import TextTable

EXAMPLES = 5
# Looking for a name's nearest candidates scans them all, so a large corpus gets it for fewer names.
MOST_COMPARISONS = 5_000_000
NOT_CANDIDATES = "not candidates, and so in the sheet but not in the dataset"


@dataclass
class ImportReport:
    remarks: dict[str, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))

    def add(self, finding: str, member: str, detail: str) -> None:
        self.remarks[finding].append((member, detail))

    def check_candidates(
        self, index: CandidateIndex, members: Mapping[str, Sequence[str]], classes: int
    ) -> None:
        """`members` gives each name's aliases. `classes` share the time for searching."""
        lacking = [name for name, aliases in members.items() if not any(map(index.resolve, (name, *aliases)))]
        searched = max(EXAMPLES, MOST_COMPARISONS // classes // max(len(index.frequencies), 1))
        for position, name in enumerate(lacking):
            nearest = index.nearest(name) if position < searched else []
            self.add(NOT_CANDIDATES, name, f"nearest: {', '.join(nearest)}" if nearest else "")

    def save(self, dataset: Dataset, coarse_class: str) -> list[str]:
        """Write the file, and return a note on each kind of finding."""
        path = dataset.build / "imports" / f"{coarse_class}.csv"
        notes, rows = [], [["member", "finding", "detail"]]
        for finding, remarks in self.remarks.items():
            rows += [[guard(member), finding, guard(detail)] for member, detail in remarks]
            telling = sorted(remarks, key=lambda remark: not remark[1])[:EXAMPLES]
            shown = [f"{member} [{detail}]" if detail else member for member, detail in telling]
            more = [f"all in {path.relative_to(dataset.project.root)}"] if remarks[EXAMPLES:] else []
            notes.append(f"{coarse_class}: {len(remarks):,} {finding}: {'; '.join(shown + more)}")
        write_bytes(path, TextTable(path, rows, 0).to_csv())
        return notes
