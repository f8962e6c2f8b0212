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
Seed = Annotated[int, Field(ge=0, lt=2**32)]


class EmbedParameters(Table):
    encoder: str = Field(default="bert-base-cased", min_length=1)
    contexts: PositiveInt = 50
    pool: Pool = ALL
    margin: NonNegativeInt = 6
    precision: Literal["auto", "fp32", "bf16", "int8"] = "auto"


class TrainParameters(Table):
    seed: Seed = 0
    steps: PositiveInt = 1200
    # The encoder's size unless set, which makes it the paper's 768 with the paper's encoder.
    hidden: int | None = Field(default=None, ge=1, le=8192)
    random_negatives: PositiveInt = 4000
    dropout: float = Field(default=0.2, ge=0, lt=1)


class RankParameters(Table):
    pool: Pool = ALL
    # For veto: how many liked names it gives up to avoid a disliked one. Chosen on the validation split.
    intrusion_cost: float = Field(default=3, ge=0, le=1000)
    # For vectors that are trained on the corpus.
    window: int = Field(default=21, ge=1, le=1000)
    dimensions: int = Field(default=100, ge=2, le=2000)
    epochs: int = Field(default=5, ge=1, le=1000)
    seed: Seed = 0
    # For CGExpan.
    language_model: str = Field(default="distilbert/distilbert-base-uncased", min_length=1)
