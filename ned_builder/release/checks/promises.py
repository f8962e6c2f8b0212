"""The parameters of a manifest that the data can be held to."""

from typing import Self

from ned_builder.project.toml_files import Table, checked
from ned_builder.release import layout
from ned_builder.release.folder import ReleaseFolder


class Promises(Table):
    no_corpus: bool
    preset: str
    liked: tuple[int, ...]
    disliked: tuple[int, ...]
    positive_seeds: int
    negative_seeds: int
    min_positives: int
    min_negatives: int
    max_classes: int
    samples_per_class: int
    eval_samples_per_class: int
    contexts: int
    min_frequency: int = 0

    @classmethod
    def of(cls, folder: ReleaseFolder) -> Self:
        stated = {
            key: value
            for parameters in folder.manifest.parameters.values()
            for key, value in parameters.items()
            if key in cls.model_fields
        }
        return checked(cls, stated, f"{folder.path / layout.MANIFEST}, in parameters")
