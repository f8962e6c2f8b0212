"""Read a file of rankings: JSON, JSON Lines, a TREC run, or a table. Its content tells which."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ned_builder.errors import NedError
from ned_builder.evaluation.prediction_tables import table_rankings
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
from ned_builder.release.exports.trec import name_of
from ned_builder.text_files import decode
from ned_builder.text_tables import header_key, table_bytes

JSON_START = re.compile(r'\s*(\{|\[\s*[\[\]{"])')
_TREC_START = re.compile(r"(?:\s*+#.*+)*+\s*+[^\s,;]++[ \t]++(?:[Qq]0|0)(?:[ \t]++\S++){4}")
_SPACE = re.compile(r"\s*")


def read_predictions(path: Path) -> dict[str, list[str]]:
    content = table_bytes(path)
    text = "" if content.startswith(b"PK") else decode(content)
    if JSON_START.match(text) or path.suffix.lower() in (".json", ".jsonl"):
        rankings = _json_rankings(path, text)
    elif _TREC_START.match(text):
        rankings = _trec_rankings(path, text)
    else:
        rankings = table_rankings(path, content)
    if not rankings:
        raise NedError(f"{path} holds no ranking. Give it one for each sample_id.")
    return rankings


def _trec_rankings(path: Path, text: str) -> dict[str, list[str]]:
    """As in trec_eval, the score decides. The rank only breaks ties."""
    collector = Collector()
    for line_number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        words, place = line.split(), f"{path}, line {line_number}"
        if not words or words[0].startswith("#"):
            continue
        if len(words) < 6:
            raise NedError(f"{place}: a TREC line is `sample_id Q0 name rank score tag`. Mend this one.")
        order = (-number(words[-2], place), number(words[-3], place))
        collector.add_name(words[0], name_of(" ".join(words[2:-3])), order)
    return collector.rankings()


def _json_rankings(path: Path, text: str) -> dict[str, list[str]]:
    collector = Collector()
    for place, value in json_values(path, text):
        items = value if isinstance(value, list) else [value]
        for position, item in enumerate(items, 1):
            _add_object(collector, item, f"{place}, item {position}" if items is value else place)
    return collector.rankings()


def json_values(path: Path, text: str) -> Iterator[tuple[str, Any]]:
    """One value for JSON, and one a line for JSON Lines."""

    def each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if found.setdefault(key, value) != value and isinstance(value, list | dict):
                raise NedError(f"{path}: {key!r:.60} has two different rankings. Keep one.")
        return found

    decoder, line, counted, end = json.JSONDecoder(object_pairs_hook=each_key_once), 1, 0, 0
    while (space := _SPACE.match(text, end)) and (start := space.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise NedError(
                f"{path}, line {error.lineno}, column {error.colno} is not valid JSON ({error.msg}). Mend it."
            ) from None
        except RecursionError, ValueError:
            raise NedError(
                f"{path}, line {line}: a value is too deep or too long for a ranking. Mend it."
            ) from None
        yield f"{path}, line {line}", value


def _add_object(collector: Collector, item: Any, place: str) -> None:
    """An object is a record with a sample_id, or else maps ids to rankings."""
    if not isinstance(item, dict):
        raise NedError(f'{place}: expected an object such as {{"sample_id": "...", "ranking": ["..."]}}.')
    fields = {header_key(key): value for key, value in item.items()}
    sample_id, ranking, name, rank, score = (
        next((fields[key] for key in keys if key in fields), None)
        for keys in (ID_HEADINGS, RANKING_HEADINGS, NAME_HEADINGS, RANK_HEADINGS, SCORE_HEADINGS)
    )
    if sample_id is None:
        for key, value in (ranking if isinstance(ranking, dict) else item).items():
            if value is not None:
                collector.add_ranking(key.strip(), ranked_names(value, f"{place}, at {key!r:.60}"), place)
    elif isinstance(name, str):
        order = number(str(rank), place) if rank is not None else -number(str(score or 0), place)
        collector.add_name(str(sample_id).strip(), name, (order,))
    elif (ranking := name if ranking is None else ranking) is not None:
        collector.add_ranking(str(sample_id).strip(), ranked_names(ranking, place), place)
    elif fields.keys().isdisjoint(RANKING_HEADINGS):
        raise NedError(f'{place}: this record has no "ranking". Give it the list of names under that key.')
