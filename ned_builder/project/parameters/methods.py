from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt

from ned_builder.project.toml_files import Table

ALL: Literal["all"] = "all"


def _pool(given: Any) -> int | str:
    word = str(given).strip().lower()
    if word == ALL:
        return ALL
    if word == "members":
        return 0
    if not word.isdecimal():
        raise ValueError(f"{given!r:.40} is not a pool. Use all, members, or a number of other candidates.")
    return int(word)


# How many candidates are ranked beside the members.
Pool = Annotated[int | Literal["all"], BeforeValidator(_pool)]


class EmbedParameters(Table):
    encoder: str = Field("bert-base-cased", min_length=1)
    contexts: PositiveInt = 50
    pool: Pool = ALL
    margin: NonNegativeInt = 8
    precision: Literal["auto", "fp32", "bf16", "int8"] = "auto"


class TrainParameters(Table):
    seed: int = Field(0, ge=0, lt=2**32)
    steps: PositiveInt = 1200
    # The encoder's size unless set, which makes it the paper's 768 with the paper's encoder.
    hidden: int | None = Field(None, ge=1, le=8192)
    random_negatives: PositiveInt = 4000
    dropout: float = Field(0.2, ge=0, lt=1)


class RankParameters(Table):
    pool: Pool = ALL
    window: int = Field(21, ge=1, le=1000)
