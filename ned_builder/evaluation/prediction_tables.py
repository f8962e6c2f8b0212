"""Rankings in a table: a row for each name, or a row for each sample."""

import ast
import re
from collections import defaultdict
from pathlib import Path

from ned_builder.errors import NedError
from ned_builder.evaluation.rankings import (
    ID_HEADINGS,
    NAME_HEADINGS,
    RANK_HEADINGS,
    RANKING_HEADINGS,
    SCORE_HEADINGS,
    Collector,
    number,
    ranked_names,
)
from ned_builder.sheets.spreadsheet_text import tidy
from ned_builder.text_tables import TextTable, parse_table

_HEADINGS = (ID_HEADINGS, NAME_HEADINGS, RANK_HEADINGS, SCORE_HEADINGS, RANKING_HEADINGS)
_NUMBER = re.compile(r"[-+]?\d++(?:[.,]\d*+)?(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")
_ADD_HEADER = "Give the table the header sample_id, name, and rank or score."


def table_rankings(path: Path, content: bytes) -> dict[str, list[str]]:
    table = parse_table(path, content, ID_HEADINGS)
    sample, name, rank, score, ranking = (_column(table, headings) for headings in _HEADINGS)
    if sample is None:
        return _without_header(table)
    numbered = [place for place, heading in enumerate(table.header) if heading.strip()[-1:].isdigit()]
    if name is None and ranking is None and not numbered:
        raise NedError(f"{path}, row {table.header_index + 1}: no column holds the names. {_ADD_HEADER}")
    if (ordering := score if rank is None else rank) is not None:
        _refuse_grouped_digits(table, ordering)
    collector = Collector()
    for row, cells in table.rows():
        place, sample_id = f"{path}, row {row}", cells[sample].strip()
        if not sample_id:
            raise NedError(f"{place} has no sample_id. Fill it in on every row, or delete the row.")
        if "".join(cells[len(table.header) :]).strip():
            raise NedError(f"{place} has more cells than the header. Put quotation marks around its names.")
        if name is not None and not cells[name].startswith(("['", '["')):
            order = 0.0 if score is None or rank is not None else -number(cells[score], place)
            collector.add_name(
                sample_id, tidy(cells[name]), (order if rank is None else number(cells[rank], place),)
            )
        elif (listed := name if ranking is None else ranking) is not None:
            collector.add_ranking(sample_id, _listed(cells[listed], place), place)
        else:
            collector.add_ranking(sample_id, _filled([cells[column] for column in numbered]), place)
    return collector.rankings()


def _column(table: TextTable, headings: tuple[str, ...]) -> int | None:
    return next((column for column in map(table.column, headings) if column is not None), None)


def _refuse_grouped_digits(table: TextTable, column: int) -> None:
    """Is 1,250 about one, or over a thousand? Only another cell, such as 0,5, can settle it."""
    with_commas = {row: cells[column].strip() for row, cells in table.rows() if "," in cells[column]}
    if with_commas and all(map(_GROUPED.fullmatch, with_commas.values())):
        row = min(with_commas)
        raise NedError(
            f"{table.path}, row {row}: the comma in {with_commas[row]} could mark thousands or decimals. "
            "Write ranks and scores with a decimal point and no other separator."
        )


def _filled(cells: list[str]) -> list[str]:
    return [name for name in map(tidy, cells) if name]


def _listed(cell: str, place: str) -> list[str]:
    """A whole ranking in one cell: "a | b", or a list as pandas or JSON writes it."""
    if not cell.lstrip().startswith("["):
        return _filled(cell.split("|"))
    try:
        # NumPy prints an array with no commas, which Python would read as one long name.
        if not re.search(r"['\"]\s+['\"]", cell):
            return ranked_names(ast.literal_eval(cell.strip()), place)
    except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
        pass
    raise NedError(f'{place}: the ranking is not a list. Write it as ["a", "b"] or as a | b.')


def _without_header(table: TextTable) -> dict[str, list[str]]:
    """The first column is the sample_id, and the file's order is the ranking's."""
    records = table.records[table.header_index :]
    rows = [cells for cells in map(_filled, records) if cells]
    if len({cells[0] for cells in rows}) == len(rows):
        return {cells[0]: cells[1:] for cells in rows if cells[1:]}
    columns = list(zip(*rows, strict=False))[1:]
    names = [column for column in columns if not all(map(_NUMBER.fullmatch, column))]
    if len(names) != 1 or len(set(map(len, rows))) > 1:
        raise NedError(f"{table.path}: it is not clear which column holds the names. {_ADD_HEADER}")
    collector = Collector()
    for cells, name in zip(rows, names[0], strict=True):
        collector.add_name(cells[0], name, ())
    for column in columns:
        if column is not names[0] and not _agrees_with_order(rows, column):
            raise NedError(f"{table.path}: a column of numbers could be ranks or scores. {_ADD_HEADER}")
    return collector.rankings()


def _agrees_with_order(rows: list[list[str]], column: tuple[str, ...]) -> bool:
    """Whether, within each sample, the numbers are rising ranks or falling scores."""
    by_sample = defaultdict(list)
    for cells, text in zip(rows, column, strict=True):
        by_sample[cells[0]].append(number(text, ""))
    could_be_ranks = all(text.isdecimal() for text in column)
    return all(own == sorted(own, reverse=not could_be_ranks) for own in by_sample.values())
