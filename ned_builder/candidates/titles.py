"""The titles of a corpus's pages and links, which tell of names that capitals alone do not show."""

from calendar import month_name
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from ned_builder.candidates.database import grouped_in_parts
from ned_builder.candidates.gazetteer import Gazetteer
from ned_builder.candidates.mentions import ARTICLE
from ned_builder.files import files_under

ONLY_CAPITALISED_WORDS = r"^\p{Lu}\pL*( \p{Lu}\pL*)*$"
ENDS_LIKE_A_NAME = r"^\p{Lu}(.* [\p{Lu}\d]\S*|.*['’]s( \S+)?)$"
NOT_A_NAME = rf"^(Lists? of |({'|'.join(month_name[1:])}) \d)"
TITLES_A_BATCH = 200_000

TITLE_IN = {"documents": "title", "sentences": "unnest(links).target"}
TELLING_TITLES = rf"""
    WITH titles AS (
        SELECT title, count(*) AS uses FROM (SELECT {{title}} AS title FROM parquet($files))
        WHERE (contains(title, ' ') OR ends_with(title, '''s')) AND in_part(title, $part, $parts)
        GROUP BY title
    ), names AS (SELECT regexp_replace(title, ' \([^()]*\)$|#.*', '') AS name, uses FROM titles)
    SELECT name, uses FROM names
    WHERE starts_with(name, '{ARTICLE}') OR (
        NOT regexp_matches(name, $plain) AND regexp_matches(name, $like_a_name)
        AND NOT regexp_matches(name, $no_name)
    )
"""
TITLES_ROW_BYTES = 50


def telling_titles(connection: DuckDBPyConnection, corpus: Path, least_uses: int = 1) -> pa.Array:
    """Titles such as "The Hague", "Gone with the Wind" and "Xbox 360", without "(film)" and the like."""
    patterns = {"plain": ONLY_CAPITALISED_WORDS, "like_a_name": ENDS_LIKE_A_NAME, "no_name": NOT_A_NAME}
    found = pa.concat_tables(
        grouped_in_parts(
            connection,
            TELLING_TITLES.format(title=title),
            files_under(corpus / table),
            TITLES_ROW_BYTES,
            **patterns,
        )
        for table, title in TITLE_IN.items()
    )
    uses = found.group_by("name").aggregate([("uses", "sum")])
    return uses["name"].filter(uses["uses_sum"].to_numpy() >= least_uses).combine_chunks().cast(pa.string())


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
