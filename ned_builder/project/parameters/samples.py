from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveInt, model_validator

from ned_builder.project.toml_files import Table

Sizes = Annotated[
    tuple[NonNegativeInt, ...], Field(min_length=1), AfterValidator(lambda sizes: tuple(sorted(set(sizes))))
]


class SampleParameters(Table):
    """Class counts are for each coarse class, so that one sheet never changes another's samples."""

    no_corpus: bool = False
    preset: Literal["default", "paper"] = "default"
    seed: NonNegativeInt = 0
    liked: Sizes = (0, 1, 2)
    disliked: Sizes = (0, 1, 2)
    positive_seeds: int = Field(default=5, ge=1, le=50)
    negative_seeds: int = Field(default=3, ge=1, le=50)
    min_positives: PositiveInt = 10
    min_negatives: PositiveInt = 4
    max_classes: int = Field(default=250, ge=1, le=1_000_000)
    validation_classes: NonNegativeInt = 15
    test_classes: NonNegativeInt = 30
    samples_per_class: int = Field(default=24, ge=1, le=100_000)
    eval_samples_per_class: int = Field(default=3, ge=1, le=100_000)

    @model_validator(mode="after")
    def _leave_something_to_find(self) -> Self:
        if self.min_positives <= self.positive_seeds:
            raise ValueError("min_positives must exceed positive_seeds, or a query has no answer. Raise it.")
        if self.min_negatives <= self.negative_seeds:
            raise ValueError("min_negatives must exceed negative_seeds, or nothing can intrude. Raise it.")
        return self
