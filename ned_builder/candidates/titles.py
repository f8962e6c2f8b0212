"""The titles of a corpus's pages and links, which tell of names that capitals alone do not show."""

from calendar import month_name
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from ned_builder.candidates.database import literal_paths, query
from ned_builder.candidates.gazetteer import Gazetteer
from ned_builder.candidates.mentions import ARTICLE
from ned_builder.files import files_under

ONLY_CAPITALISED_WORDS = r"^\p{Lu}\pL*( \p{Lu}\pL*)*$"
ENDS_LIKE_A_NAME = r"^\p{Lu}(.* [\p{Lu}\d]\S*|.*['’]s( \S+)?)$"
NOT_A_NAME = rf"^(Lists? of |({'|'.join(month_name[1:])}) \d)"
TITLES_A_BATCH = 200_000

TELLING_TITLES = rf"""
    WITH titles AS (
        SELECT title, count(*) AS uses FROM (
            SELECT title FROM parquet($documents)
            UNION ALL SELECT unnest(links).target FROM parquet($sentences)
        ) WHERE contains(title, ' ') OR ends_with(title, '''s') GROUP BY title
    ), names AS (SELECT regexp_replace(title, ' \([^()]*\)$|#.*', '') AS name, uses FROM titles)
    SELECT name FROM names
    WHERE starts_with(name, '{ARTICLE}') OR (
        NOT regexp_matches(name, $plain) AND regexp_matches(name, $like_a_name)
        AND NOT regexp_matches(name, $no_name)
    )
    GROUP BY name HAVING sum(uses) >= $least_uses
"""


def telling_titles(connection: DuckDBPyConnection, corpus: Path, least_uses: int = 1) -> pa.Array:
    """Titles such as "The Hague", "Gone with the Wind" and "Xbox 360", without "(film)" and the like."""
    tables = {name: literal_paths(files_under(corpus / name)) for name in ("documents", "sentences")}
    patterns = {"plain": ONLY_CAPITALISED_WORDS, "like_a_name": ENDS_LIKE_A_NAME, "no_name": NOT_A_NAME}
    found = query(connection, TELLING_TITLES, **tables, **patterns, least_uses=least_uses)
    return found["name"].combine_chunks().cast(pa.string())


def gazetteer_of(names: pa.Array) -> Gazetteer:
    """What is left to look for, once articles are off and capitals have shown what they can."""
    bare = pc.replace_substring_regex(names, f"^{ARTICLE}", "")
    wanted = bare.filter(
        pc.and_not(
            pc.match_substring_regex(bare, ENDS_LIKE_A_NAME),
            pc.match_substring_regex(bare, ONLY_CAPITALISED_WORDS),
        )
    )
    return Gazetteer.of(
        wanted[start : start + TITLES_A_BATCH] for start in range(0, len(wanted), TITLES_A_BATCH)
    )
