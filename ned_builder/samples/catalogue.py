"""classes.json: what the coarse classes and their attributes mean."""

from collections.abc import Sequence
from typing import Any

from ned_builder.samples.descriptions import title_of
from ned_builder.sheets.members import CoarseClass

MEANING = {"type", "description", "phrase", "values", "definitions", "multiple", "bins"}


def catalogue(classes: Sequence[CoarseClass]) -> dict[str, Any]:
    """`listed` counts a sheet's members, whether or not the corpus has them."""
    return {
        coarse.name: {
            "title": title_of(coarse),
            "description": coarse.schema.description,
            "listed": len(coarse.members),
            "attributes": {
                name: attribute.model_dump(mode="json", include=MEANING)
                for name, attribute in coarse.schema.attributes.items()
            },
        }
        for coarse in classes
    }
