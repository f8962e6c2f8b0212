"""The second pass: what the whole corpus says about a mention that its own sentence leaves open.

- "Copper is ..." is a mention of "copper", since the corpus seldom has "Copper" inside a sentence.
- "The Hague is ..." keeps its article, since "The Hague" is commoner there than "Hague".
- "Rings" is no mention within "The Lord of the Rings", since it hardly ever stands alone.
"""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from ned_builder.candidates.database import grouped_in_parts
from ned_builder.candidates.mentions import ARTICLE
from ned_builder.project.tables import MENTIONS

LOWER_CASE_MAJORITY = 3
FRAGMENT_MAJORITY = 10
KNOWN_CAPITAL_WEIGHT = 10
"""A known name counts as this many capitals inside sentences, which only matters in a small corpus."""

PLACES = ("opening", "after_article", "part")
VERDICTS = ("lowered", "takes_article", "fragment")

# The spellings of a name share a key, so one grouping brings its evidence together.
# Sums of whole numbers are exact as doubles, and take half the memory that DuckDB gives to integers'.
DECIDE = f"""
    WITH split AS (
        SELECT *, (total = 0)::INT AS known, starts_with(name, '{ARTICLE}') AS titled,
            1 + {len(ARTICLE)} * titled::INT AS initial, substr(name, initial + 1) AS rest,
            upper(substr(name, initial, 1)) || rest AS key
        FROM parquet($files) WHERE in_part(rest, $part, $parts)
    ), forms AS (
        SELECT *, (name = key)::INT::DOUBLE AS capital, (NOT titled AND name != key)::INT AS lower FROM split
    )
    SELECT key AS name,
        bool_or(opening * capital > 0) AND sum(
            total * lower
            - {LOWER_CASE_MAJORITY} * (total - opening + known * {KNOWN_CAPITAL_WEIGHT}) * capital
        ) > 0 AS lowered,
        bool_or(after_article * capital > 0)
            AND sum((total + known) * titled::INT - (total - after_article) * capital) > 0 AS takes_article,
        sum((part - {FRAGMENT_MAJORITY} * (total - part)) * capital) > {FRAGMENT_MAJORITY} AS fragment
    FROM forms GROUP BY key HAVING lowered OR takes_article OR fragment
"""
DECIDE_ROW_BYTES = 100


def usage_of(mentions: pa.Table) -> tuple[pa.Table, pa.Table]:
    """Return the mentions with numbers for names, and for each number its name and its counts by place."""
    names = mentions["name"].combine_chunks().dictionary_encode()
    numbers, size = names.indices.to_numpy(), len(names.dictionary)
    counts = {place: np.bincount(numbers[mentions[place].to_numpy()], minlength=size) for place in PLACES}
    counts["total"] = np.bincount(numbers, minlength=size)
    usage = pa.table(
        {"name": names.dictionary} | {key: value.astype(np.int32) for key, value in counts.items()}
    )
    return mentions.drop_columns("name").append_column("name", names.indices), usage


def usage_of_known(names: pa.Array) -> pa.Table:
    """A row with no mention at all stands for a known name."""
    return pa.table({"name": names} | dict.fromkeys((*PLACES, "total"), np.zeros(len(names), np.int32)))


def decide(connection: DuckDBPyConnection, usage_files: list[Path]) -> pa.Table:
    """The names for which a verdict holds, with a column for each of VERDICTS."""
    return grouped_in_parts(connection, DECIDE, usage_files, DECIDE_ROW_BYTES)


def respell(mentions: pa.Table, names: pa.Array, verdicts: pa.Table) -> pa.Table:
    """Apply the verdicts to numbered mentions, and give them their names."""
    numbers = mentions["name"].to_numpy()
    decided = pc.index_in(verdicts["name"], names).fill_null(len(names)).to_numpy()

    def holds(verdict: str, place: str) -> np.ndarray:
        for_name = np.zeros(len(names) + 1, bool)
        for_name[decided] = verdicts[verdict].to_numpy()
        return for_name[numbers] & mentions[place].to_numpy()

    lowered, takes_article, fragment = map(holds, VERDICTS, PLACES, strict=True)
    capitals = names.take(numbers[lowered])
    initials, rest = pc.utf8_slice_codeunits(capitals, 0, 1), pc.utf8_slice_codeunits(capitals, 1)
    spellings = [
        names,
        pc.binary_join_element_wise(pc.utf8_lower(initials), rest, ""),
        pc.binary_join_element_wise(ARTICLE, names.take(numbers[takes_article]), ""),
    ]
    chosen, changed = numbers.copy(), np.concatenate([np.flatnonzero(lowered), np.flatnonzero(takes_article)])
    chosen[changed] = len(names) + np.arange(len(changed))
    starts = mentions["start"].to_numpy() - np.int32(len(ARTICLE)) * takes_article
    columns = [mentions["sentence_id"], starts, mentions["end"], pa.concat_arrays(spellings).take(chosen)]
    return pa.table(columns, schema=MENTIONS).filter(~fragment)
