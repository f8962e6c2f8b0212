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

from ned_builder.candidates.database import literal_paths, query
from ned_builder.candidates.mentions import ARTICLE
from ned_builder.project.tables import MENTIONS

LOWER_CASE_MAJORITY = 3
FRAGMENT_MAJORITY = 10
KNOWN_CAPITAL_WEIGHT = 10
"""A known name counts as this many capitals inside sentences, which only matters in a small corpus."""

PLACES = ("opening", "after_article", "part")
VERDICTS = ("lowered", "takes_article", "fragment")

# The spellings of a name share a key, so one grouping brings its evidence together.
DECIDE = f"""
    WITH usage AS (
        SELECT name, total, opening, after_article, part, 0 AS known FROM parquet($usage)
        UNION ALL SELECT name, 0, 0, 0, 0, 1 FROM known_names
    ), split AS (
        SELECT *, starts_with(name, '{ARTICLE}') AS titled,
            if(titled, name[{len(ARTICLE) + 1}:], name) AS bare, upper(bare[1]) || bare[2:] AS key
        FROM usage
    ), forms AS (SELECT *, name = key AS capital, NOT titled AND name != key AS lower FROM split)
    SELECT key AS name,
        sum(opening * capital::INT) > 0 AND sum(total * lower::INT) > {LOWER_CASE_MAJORITY}
            * sum((total - opening + known * {KNOWN_CAPITAL_WEIGHT}) * capital::INT) AS lowered,
        sum(after_article * capital::INT) > 0
            AND sum((total + known) * titled::INT - (total - after_article) * capital::INT) > 0
            AS takes_article,
        sum(part * capital::INT) > {FRAGMENT_MAJORITY} * (1 + sum((total - part) * capital::INT)) AS fragment
    FROM forms GROUP BY key HAVING lowered OR takes_article OR fragment
"""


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


def decide(connection: DuckDBPyConnection, usage_files: list[Path], known_names: pa.Array) -> pa.Table:
    """The names for which a verdict holds, with a column for each of VERDICTS."""
    connection.register("known_names", pa.table({"name": known_names}))
    return query(connection, DECIDE, usage=literal_paths(usage_files))


def respell(mentions: pa.Table, names: pa.Array, verdicts: pa.Table) -> pa.Table:
    """Apply the verdicts to numbered mentions, and give them their names."""
    numbers = mentions["name"].to_numpy()
    decided = pc.index_in(verdicts["name"], names).fill_null(len(names)).to_numpy()

    def holds(verdict: str, place: str) -> np.ndarray:
        for_name = np.zeros(len(names) + 1, bool)
        for_name[decided] = verdicts[verdict].to_numpy()
        return for_name[numbers] & mentions[place].to_numpy()

    lowered, takes_article, fragment = map(holds, VERDICTS, PLACES)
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
