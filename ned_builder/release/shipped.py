"""A release built in memory from the sheets that ship with the package."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from ned_builder.project.starter import starter_project
from ned_builder.project.tables import PROTOCOLS
from ned_builder.release import layout, origins
from ned_builder.release.folder import ReleaseFiles
from ned_builder.release.manifest import Manifest
from ned_builder.release.pool import folded_pool
from ned_builder.samples.catalogue import catalogue
from ned_builder.samples.entities import match_entities
from ned_builder.samples.protocols import Tally, protocol_batches
from ned_builder.samples.stage import SAMPLES
from ned_builder.sheets.members import load_classes


class ShippedSheets(ReleaseFiles):
    """The tables that `release --no-corpus` would write. A protocol is generated when it is first read."""

    def __init__(self, name: str) -> None:
        dataset = starter_project().dataset(name)
        self._parameters = SAMPLES.configured(dataset).changed(no_corpus=True)
        listed = load_classes(dataset)
        self._catalogue, self._entities = catalogue(listed), match_entities(listed, None)
        self._tables = {
            layout.ENTITIES: [self._entities.table],
            layout.CANDIDATES: [folded_pool(self._entities.table, None)],
        }
        self._ungenerated = set(PROTOCOLS)
        self.manifest = Manifest(
            dataset=name,
            tools=origins.tool_versions(has_corpus=False),
            parameters={"samples": self._parameters.model_dump(mode="json")},
            sheets=origins.sheet_checksums(SAMPLES.inputs(dataset, self._parameters)),
        )

    def json(self, name: str) -> dict[str, Any]:
        return {layout.CLASSES: self._catalogue}[name]

    def batches(self, name: str, schema: pa.Schema | None = None) -> Iterator[pa.RecordBatch]:
        for protocol in sorted(self._ungenerated):
            if name in layout.CONFIGS[protocol].values():
                for split, rows in list(
                    protocol_batches(self._entities.classes, protocol, self._parameters, Tally())
                ):
                    self._tables.setdefault(layout.split_file(protocol, split), []).append(rows)
                self._ungenerated.remove(protocol)
        schema = schema or layout.SCHEMAS[name]
        for table in self._tables.get(name, ()):
            yield from table.select(schema.names).cast(schema).to_batches()
