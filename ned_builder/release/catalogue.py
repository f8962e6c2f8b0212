"""classes.json as typed objects, and the counts that the card and the report share."""

from collections import Counter
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import NonNegativeInt

from ned_builder.project.schema import Attribute
from ned_builder.project.toml_files import Table, checked
from ned_builder.release import layout
from ned_builder.release.folder import ReleaseFolder

MODEL_LABELLED = "model-labelled"


class CoarseEntry(Table):
    title: str
    description: str
    listed: NonNegativeInt
    attributes: dict[str, Attribute]


def read_catalogue(folder: ReleaseFolder) -> dict[str, CoarseEntry]:
    path = folder.path / layout.CLASSES
    return {
        name: checked(CoarseEntry, entry, f"{path}, class {name!r:.100}")
        for name, entry in folder.json(layout.CLASSES).items()
    }


def cells_by_provenance(entities: pa.Table) -> dict[str, Counter[str]]:
    """For each coarse class, its filled cells by what filled them."""
    cells: dict[str, Counter[str]] = {}
    for entity in entities.select(["coarse_class", "values"]).to_pylist():
        origins = {value["attribute"]: value["provenance"] or "unstated" for value in entity["values"]}
        cells.setdefault(entity["coarse_class"], Counter()).update(origins.values())
    return cells


def split_sizes(folder: ReleaseFolder, protocol: str, split: str) -> dict[str, Any]:
    classes = folder.table(layout.split_file(protocol, split), ["class_id"])["class_id"]
    return {"classes": len(pc.unique(classes)), "samples": len(classes)}
