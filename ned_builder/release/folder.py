"""Read a release's files, which may be damaged or come from anyone."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ned_builder.errors import NedError
from ned_builder.files import file_sha256
from ned_builder.release import layout
from ned_builder.release.manifest import FETCH_AGAIN, Manifest, read_json

SAMPLES_AT_ONCE = 16_384
ROWS_AT_ONCE = 262_144

RowFilter = Callable[[pa.RecordBatch], Any]


class ReleaseFiles(ABC):
    manifest: Manifest

    @abstractmethod
    def json(self, name: str) -> dict[str, Any]: ...

    @abstractmethod
    def batches(self, name: str, schema: pa.Schema | None = None) -> Iterator[pa.RecordBatch]: ...

    def table(
        self, name: str, columns: Sequence[str] | None = None, keep: RowFilter | None = None
    ) -> pa.Table:
        schema = layout.SCHEMAS[name]
        if columns is not None:
            schema = pa.schema(map(schema.field, columns))
        batches = (batch.filter(keep(batch)) if keep else batch for batch in self.batches(name, schema))
        return pa.Table.from_batches(batches, schema)


class ReleaseFolder(ReleaseFiles):
    """A file is read only after its checksum, and a table only as the layout's columns."""

    def __init__(self, path: Path | str, manifest: Manifest | None = None) -> None:
        self.path = Path(path).expanduser().absolute()
        self.manifest = manifest or Manifest.read(self.path)
        self._checked: set[str] = set()

    def checked_file(self, name: str) -> Path:
        path, entry = self.path / name, self.manifest.files[name]
        if name not in self._checked:
            if not path.is_file():
                raise NedError(f"{path} is missing. {FETCH_AGAIN}")
            if not self._is_inside(path):
                raise NedError(f"{path} is a link that leads outside the release. Put the file in its place.")
            if (size := path.stat().st_size) != entry.bytes:
                raise NedError(f"{path} has {size:,} bytes, and should have {entry.bytes:,}. {FETCH_AGAIN}")
            if file_sha256(path) != entry.sha256:
                raise NedError(f"{path} does not match its checksum in {layout.MANIFEST}. {FETCH_AGAIN}")
            self._checked.add(name)
        return path

    def json(self, name: str) -> dict[str, Any]:
        return read_json(self.checked_file(name))

    def batches(self, name: str, schema: pa.Schema | None = None) -> Iterator[pa.RecordBatch]:
        if name not in self.manifest.files:
            return
        path, schema = self.checked_file(name), schema or layout.SCHEMAS[name]
        size = SAMPLES_AT_ONCE if name in layout.SPLIT_FILES else ROWS_AT_ONCE
        encoded = [f"{field.name}.list.element" for field in schema if field.type == layout.ENCODED_NAMES]
        try:
            metadata = pq.read_metadata(path)
            stored = {column.path for column in metadata.schema}
            with pq.ParquetFile(
                path, metadata=metadata, read_dictionary=stored.intersection(encoded)
            ) as file:
                if (found := file.schema_arrow.names) != (expected := layout.SCHEMAS[name].names):
                    raise NedError(f"{path} has the columns {found!r:.400}, not {expected}. {FETCH_AGAIN}")
                for group in range(metadata.num_row_groups):
                    for batch in filter(len, file.iter_batches(size, [group], schema.names)):
                        yield _as_laid_out(batch, schema)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise NedError(f"{path} cannot be read ({str(error).strip():.200}). {FETCH_AGAIN}") from None

    def _is_inside(self, path: Path) -> bool:
        # The Hugging Face cache links each file, the manifest too, into one folder of its own.
        blobs, target = (self.path / layout.MANIFEST).resolve().parent, path.resolve()
        return target.is_relative_to(self.path.resolve()) or target.parent == blobs


def _as_laid_out(batch: pa.RecordBatch, schema: pa.Schema) -> pa.RecordBatch:
    columns = [batch[field.name].cast(field.type) for field in schema]
    for name, column in zip(schema.names, columns, strict=True):
        column.validate(full=True)
        if name not in layout.WITHHELD_COLUMNS and _holds_null(column):
            raise ValueError(f"its column {name} holds a null")
    return pa.RecordBatch.from_arrays(columns, schema=schema)


def _holds_null(column: pa.Array) -> bool:
    if pa.types.is_list(column.type):
        return bool(column.null_count) or _holds_null(pc.list_flatten(column))
    if pa.types.is_struct(column.type):
        return any(map(_holds_null, column.flatten()))
    return bool(column.null_count)
