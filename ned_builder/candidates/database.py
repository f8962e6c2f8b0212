"""DuckDB for counting: exact, and on disk once its share of memory is full."""

import errno
import glob
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from ned_builder.files import remove

MEMORY_LIMIT = "1500MB"
MOST_THREADS = 8
"""Each thread needs a part of that memory for itself."""
PART_BYTES = 2_000_000_000
"""DuckDB spills a grouping to disk, but gives up on one that is many times its memory."""
# Left to itself, DuckDB would take a folder called name=x for a column.
PARQUET_MACRO = """
    CREATE MACRO parquet(files) AS TABLE FROM read_parquet(files, filename = true, hive_partitioning = false)
"""
# Without the casts, the remainder would be taken in 128 bits, at six times the cost.
PART_MACRO = "CREATE MACRO in_part(key, part, parts) AS hash(key) % parts::UBIGINT = part::UBIGINT"


def literal_paths(files: Iterable[Path]) -> list[str]:
    """For DuckDB, which would take the [ and * in a folder's name for a pattern."""
    return [glob.escape(str(file)) for file in files]


def part_count(files: Sequence[Path], row_bytes: int) -> int:
    return 1 + sum(pq.read_metadata(file).num_rows for file in files) * row_bytes // PART_BYTES


def grouped_in_parts(
    connection: duckdb.DuckDBPyConnection, sql: str, files: Sequence[Path], row_bytes: int, **values: object
) -> pa.Table:
    """Run a grouping of `$files` once for each part of its keys, which `in_part(key, $part, $parts)` picks.

    `row_bytes` is about how much the grouping holds for each row of the files.
    """
    parts = part_count(files, row_bytes)
    values |= {"files": literal_paths(files), "parts": parts}
    return pa.concat_tables(
        pa.table(connection.sql(sql, params=values | {"part": part})) for part in range(parts)
    )


@contextmanager
def database(folder: Path, threads: int) -> Iterator[duckdb.DuckDBPyConnection]:
    spill = folder / f".{uuid4().hex}.tmp"
    settings = {
        "memory_limit": MEMORY_LIMIT,
        "temp_directory": str(spill),
        "threads": str(min(threads, MOST_THREADS)),
        "autoinstall_known_extensions": "false",
    }
    try:
        with duckdb.connect(config=dict(settings)) as connection:
            connection.execute("SET enable_progress_bar = false")
            connection.execute(PARQUET_MACRO)
            connection.execute(PART_MACRO)
            yield connection
    except duckdb.OutOfMemoryException as error:
        if "temp" in str(error).partition("\n")[0]:
            raise OSError(errno.ENOSPC, str(error), str(spill)) from None
        raise MemoryError from None
    except duckdb.IOException as error:
        raise OSError(errno.ENOSPC if "space" in str(error) else errno.EIO, str(error), str(folder)) from None
    except (duckdb.InterruptException, RuntimeError) as error:
        if "interrupt" in str(error).lower():
            raise KeyboardInterrupt from None
        raise
    finally:
        remove(spill)
