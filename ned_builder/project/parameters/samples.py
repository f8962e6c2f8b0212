from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from ned_builder.project.toml_files import Table


class SampleParameters(Table):
    no_corpus: bool = False
    preset: Literal["default", "paper"] = "default"
    seed: NonNegativeInt = 0
    liked: tuple[NonNegativeInt, ...] = Field((0, 1, 2), min_length=1)
    disliked: tuple[NonNegativeInt, ...] = Field((0, 1, 2), min_length=1)
    positive_seeds: int = Field(5, ge=1, le=50)
    negative_seeds: int = Field(3, ge=1, le=50)
    min_positives: PositiveInt = 10
    min_negatives: PositiveInt = 4
    max_classes: PositiveInt = 250
    samples_per_class: int = Field(24, ge=1, le=100_000)
    eval_samples_per_class: int = Field(3, ge=1, le=100_000)
    validation_share: float = Field(0.06, ge=0, lt=1)
    test_share: float = Field(0.12, ge=0, lt=1)
    held_out: float = Field(0.4, gt=0, lt=1)

    @model_validator(mode="after")
    def _leave_something_to_find(self) -> Self:
        if self.min_positives <= self.positive_seeds:
            raise ValueError("min_positives must exceed positive_seeds, or a query has no answer. Raise it.")
        if self.min_negatives <= self.negative_seeds:
            raise ValueError("min_negatives must exceed negative_seeds, or nothing can intrude. Raise it.")
        if self.validation_share + self.test_share >= 1:
            raise ValueError("validation_share and test_share leave nothing to train on. Lower one.")
        return self
