from typing import Literal

from pydantic import PositiveInt

from ned_builder.project.toml_files import Table


class CandidateParameters(Table):
    min_frequency: PositiveInt = 11
    extractor: Literal["fast", "spacy"] = "fast"
    plain_chunks: bool = False
