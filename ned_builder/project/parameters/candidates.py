from typing import Literal

from pydantic import PositiveInt

from ned_builder.project.toml_files import Table


class CandidateParameters(Table):
    min_frequency: PositiveInt = 11
    extractor: Literal["fast", "spacy"] = "fast"
    plain_chunks: bool = False
    pipeline: str | None = None
    """spaCy's pipeline, by name or by its folder's path from the project folder."""
    weights: str | None = None
    """In place of the shipped ones: a file of `train-extractor`, by its path from the project folder."""
