"""Which candidate a name stands for: the same name, or else one that differs by a capital or an article."""

from collections.abc import Mapping
from dataclasses import dataclass

lazy import pyarrow.parquet as pq
lazy from rapidfuzz import fuzz, process, utils

from ned_builder.candidates.stage import CANDIDATES
from ned_builder.project.folder import Dataset

ARTICLES = ("The ", "the ", "A ", "a ", "An ", "an ")
LEAST_SIMILARITY = 70


def loose_key(name: str) -> str:
    """The name but for a leading article and the first letter's case."""
    bare = _without_article(name)
    return bare[:1].lower() + bare[1:]


def _without_article(name: str) -> str:
    if name.startswith(ARTICLES):
        return name.partition(" ")[2] or name
    return name


@dataclass(frozen=True)
class CandidateIndex:
    frequencies: Mapping[str, int]

    @classmethod
    def read(cls, dataset: Dataset) -> CandidateIndex:
        CANDIDATES.require(dataset)
        table = pq.read_table(dataset.build / "candidates.parquet")
        names, counts = (table[column].to_numpy().tolist() for column in ("name", "frequency"))
        return cls(dict(zip(names, counts, strict=True)))

    def frequency(self, candidate: str) -> int:
        """How often the corpus mentions a candidate; 0 for any other name."""
        return self.frequencies.get(candidate, 0)

    def resolve(self, name: str) -> str | None:
        """The name itself, or else the most frequent of the candidates that differ least from it."""
        if name in self.frequencies:
            return name
        bare = _without_article(name)
        article, recased = name.removesuffix(bare), bare[:1].swapcase() + bare[1:]
        for spellings in (
            [name[:1].swapcase() + name[1:], article + recased],
            [start + bare for start in ("", *ARTICLES)],
            [start + recased for start in ("", *ARTICLES)],
        ):
            if found := [spelling for spelling in spellings if spelling in self.frequencies]:
                return max(found, key=self.frequency)
        return None

    def nearest(self, name: str, limit: int = 3) -> list[str]:
        """The candidates that are spelt most like a name, best first."""
        matches = process.extract(
            name,
            self.frequencies.keys(),
            scorer=fuzz.ratio,
            processor=utils.default_process,
            limit=limit,
            score_cutoff=LEAST_SIMILARITY,
        )
        return [candidate for candidate, *_ in matches]
