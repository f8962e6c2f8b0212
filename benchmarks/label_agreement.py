"""How far the sheets agree with a blind second labelling, and with a corpus's infoboxes.

    python -m benchmarks.label_agreement draw FILE --cells 300 --seed 1
    python -m benchmarks.label_agreement compare FILE
    python -m benchmarks.label_agreement infoboxes PROJECT

`draw` writes no value. Fill in `answer` from the schemas alone, as a sheet's cell would hold it.
"""

import argparse
import random
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ned_builder.classes.corpus_pages import CorpusPages
from ned_builder.classes.values import ValueReader
from ned_builder.classes.wiki_sources import page_title
from ned_builder.corpus.stage import CORPUS
from ned_builder.errors import NedError
from ned_builder.project.folder import Dataset, Project
from ned_builder.project.schema import UNSURE, Attribute
from ned_builder.sheets.cells import BadCell, join_cell, read_cell, same_cell, split_cell
from ned_builder.sheets.prefill_sources import infobox_claims
from ned_builder.sheets.sheet import Sheet
from ned_builder.text_tables import TextTable, read_table

HEADER = ("class", "entity", "page", "attribute", "answer")


@dataclass(frozen=True)
class Cell:
    coarse_class: str
    entity: str
    page: str
    column: str
    attribute: Attribute
    text: str

    @property
    def label(self) -> str:
        return f"{self.coarse_class}.{self.column}"

    def is_exactly(self, answer: str) -> bool:
        return same_cell(self.attribute, self.text, answer)

    def agrees_with(self, answer: str) -> bool:
        """Samples use a year's era, so two years of one era agree."""
        if self.attribute.type != "year":
            return self.is_exactly(answer)
        return self._eras(self.text) == self._eras(answer)

    def covers(self, answer: str) -> bool:
        """An old revision cannot list a later port or office, so its silence contradicts nothing."""
        if not self.attribute.multiple:
            return self.agrees_with(answer)
        ours, theirs = (set(read_cell(self.attribute, text) or ()) for text in (self.text, answer))
        return theirs <= ours if theirs else not ours

    def _eras(self, text: str) -> list[str]:
        return [self.attribute.era(int(year)) for year in read_cell(self.attribute, text) or ()]


Answer = tuple[Cell, str]


def known_cells(project: Project) -> Iterator[Cell]:
    for name in project.schema_names:
        sheet = Sheet.read(project.sheet_path(name), project.schema(name))
        for column, attribute in sheet.schema.attributes.items():
            for entity in sheet.rows:
                if read_cell(attribute, text := sheet.cell(entity, column)) is not None:
                    yield Cell(name, entity, sheet.cell(entity, "page"), column, attribute, text)


def draw(cells: Sequence[Cell], count: int, each_column: bool, seed: int, path: Path) -> None:
    if path.exists():
        raise NedError(f"{path} exists, and may hold answers. Name another file.")
    generator = random.Random(seed)
    rows = sorted(
        (
            [cell.coarse_class, cell.entity, cell.page, cell.column, ""]
            for group in (by_column(cells) if each_column else [cells])
            for cell in generator.sample(group, min(count, len(group)))
        ),
        key=lambda row: (row[0], row[3], row[1]),
    )
    path.write_bytes(TextTable(path, [list(HEADER), *rows], 0).to_csv())
    print(f"Wrote {len(rows):,} of {len(cells):,} known cells to {path}.")


def written_answers(cells: Sequence[Cell], path: Path) -> Iterator[Answer]:
    by_place = {(cell.coarse_class, cell.entity, cell.column): cell for cell in cells}
    table = read_table(path, HEADER)
    positions = [position for position in map(table.column, HEADER) if position is not None]
    if len(positions) < len(HEADER):
        raise NedError(f"{path} lacks one of the columns {', '.join(HEADER)}. `draw` writes them.")
    for number, record in table.rows():
        coarse_class, entity, _, column, answer = (record[position].strip() for position in positions)
        if (cell := by_place.get((coarse_class, entity, column))) is None:
            print(f"Left out row {number}: the sheets give no {column} for {entity}.", file=sys.stderr)
            continue
        try:
            read_cell(cell.attribute, answer)
        except BadCell as fault:
            raise NedError(f"{path}, row {number}: {fault}") from None
        if not answer:
            raise NedError(f"{path}, row {number}: the answer is blank. Write ? if unsure.")
        yield cell, answer


def by_column(cells: Iterable[Cell]) -> Iterable[list[Cell]]:
    columns = defaultdict(list)
    for cell in cells:
        columns[cell.label].append(cell)
    return columns.values()


def infobox_answers(cells: Sequence[Cell], dataset: Dataset) -> Iterator[Answer]:
    """What `sheets prefill` would take from infoboxes if the cells were blank; ? where it is in doubt."""
    CORPUS.require(dataset)
    pages = CorpusPages(dataset)
    for column in by_column(cells):
        first, rows = column[0], {cell.entity: cell for cell in column}
        if first.coarse_class not in dataset.classes:
            continue
        spellings = (
            () if first.attribute.vocabulary else {v for cell in column for v in split_cell(cell.text)}
        )
        readers = {first.column: ValueReader(first.attribute, sorted(spellings))}
        written = {cell.entity: page_title(cell.page or cell.entity) for cell in column}
        redirects = pages.redirects(set(written.values()))
        titles = {entity: redirects.get(title, title) for entity, title in written.items()}
        claims = infobox_claims(dict.fromkeys(rows, readers), titles, pages)
        for entity, values in {claim.row: claim.reading.values for claim in claims}.items():
            yield rows[entity], join_cell(values) or UNSURE


def score_row(label: str, answers: Sequence[Answer]) -> str:
    sure = [(cell, answer) for cell, answer in answers if answer != UNSURE]
    covered = sum(cell.covers(answer) for cell, answer in sure)
    agreed = sum(cell.agrees_with(answer) for cell, answer in sure)
    exact = sum(cell.is_exactly(answer) for cell, answer in sure)
    shares = [f"{count:,} ({count / len(sure):.1%})" if sure else "-" for count in (covered, agreed, exact)]
    return f"| {label} | {len(sure):,} | {' | '.join(shares)} | {len(answers) - len(sure):,} |"


def report(answers: Sequence[Answer]) -> None:
    columns = defaultdict(list)
    for cell, answer in answers:
        columns[cell.label].append((cell, answer))
    print("| Attribute | Compared | Sheet has every value given | Same values | Same text | Answered ? |")
    print("|---|--:|--:|--:|--:|--:|")
    for label, group in (*sorted(columns.items()), ("All", answers)):
        print(score_row(label, group))
    print("\nDisagreements (sheet / answer):\n")
    for cell, answer in answers:
        if answer != UNSURE and not cell.is_exactly(answer):
            note = " (same era)" if cell.agrees_with(answer) else ""
            print(f"- {cell.label}, {cell.entity}: {cell.text} / {answer}{note}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sheets", type=Path, default=Path(), help="the project whose sheets are checked")
    commands = parser.add_subparsers(dest="command", required=True)
    drawing = commands.add_parser("draw", help="write a blind sample of the known cells")
    drawing.add_argument("file", type=Path)
    drawing.add_argument("--cells", type=int, default=300)
    drawing.add_argument("--each-column", action="store_true", help="draw that many from every column")
    drawing.add_argument("--seed", type=int, default=0)
    commands.add_parser("compare", help="score a filled sample").add_argument("file", type=Path)
    reading = commands.add_parser("infoboxes", help="score the infoboxes of an ingested dataset `wiki`")
    reading.add_argument("project", type=Path)
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    cells = list(known_cells(Project.open(arguments.sheets)))
    if arguments.command == "draw":
        draw(cells, arguments.cells, arguments.each_column, arguments.seed, arguments.file)
    elif arguments.command == "infoboxes":
        report(list(infobox_answers(cells, Project.open(arguments.project).dataset())))
    else:
        report(list(written_answers(cells, arguments.file)))


if __name__ == "__main__":
    try:
        main()
    except NedError as error:
        sys.exit(str(error))
