"""What a build knows of one phrase."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pyarrow.compute as pc
import pyarrow.parquet as pq

from ned_builder.candidates.database import database, literal_paths
from ned_builder.candidates.stage import CANDIDATES
from ned_builder.files import files_under
from ned_builder.project.folder import Dataset
from ned_builder.runner.workers import every_core

MENTIONS_BY_FILE = """
    SELECT filename, count(*), min([sentence_id, start, "end"], $limit)
    FROM parquet($files) WHERE name = $name GROUP BY filename ORDER BY filename
"""
REDIRECTS = """
    WITH redirects AS (FROM parquet($files))
    SELECT target FROM redirects WHERE title IN $titles
    UNION SELECT title FROM redirects WHERE target IN $titles ORDER BY 1
"""


class Example(NamedTuple):
    title: str
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Phrase:
    frequency: int
    examples: list[Example]
    redirects: list[str]
    """The titles that lead to its page, and the page to which its own title leads."""


def look_up(dataset: Dataset, name: str, sentences: int) -> Phrase:
    """Rare phrases are found too, since the mentions keep them."""
    CANDIDATES.require(dataset)
    corpus = dataset.build / "corpus"
    with database(dataset.build, every_core()) as connection:
        arguments = {
            "files": literal_paths(files_under(dataset.build / "mentions")),
            "name": name,
            "limit": max(sentences, 1),
        }
        by_file = connection.execute(MENTIONS_BY_FILE, arguments).fetchall()
        redirects = []
        if files := literal_paths(files_under(corpus / "redirects")):
            titles = [name, name[:1].upper() + name[1:]]
            redirects = connection.execute(REDIRECTS, {"files": files, "titles": titles}).fetchall()
    # The files take turns, which spreads the examples over the corpus.
    in_turn = sorted(
        (turn, Path(file).name, place) for file, _, places in by_file for turn, place in enumerate(places)
    )
    examples = [_example(corpus, shard, *place) for _, shard, place in in_turn[:sentences]]
    return Phrase(sum(count for _, count, _ in by_file), examples, [title for (title,) in redirects])


def _example(corpus: Path, shard: str, sentence_id: int, start: int, end: int) -> Example:
    (sentence,) = pq.read_table(
        corpus / "sentences" / shard,
        columns=["doc_id", "text"],
        filters=pc.field("sentence_id") == sentence_id,
    ).to_pylist()
    document = pq.read_table(corpus / "documents", filters=pc.field("doc_id") == sentence["doc_id"])
    return Example(document["title"][0].as_py(), sentence["text"], start, end)
