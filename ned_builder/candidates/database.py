"""DuckDB for counting: exact, and on disk once its share of memory is full."""

import errno
import glob
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import duckdb
import pyarrow as pa

from ned_builder.files import remove

MEMORY_LIMIT = "1500MB"
MOST_THREADS = 8
"""Each thread needs a part of that memory for itself."""
# Left to itself, DuckDB would take a folder called name=x for a column.
PARQUET_MACRO = """
    CREATE MACRO parquet(files) AS TABLE FROM read_parquet(files, filename = true, hive_partitioning = false)
"""


def literal_paths(files: Iterable[Path]) -> list[str]:
    """For DuckDB, which would take the [ and * in a folder's name for a pattern."""
    return [glob.escape(str(file)) for file in files]


def query(connection: duckdb.DuckDBPyConnection, sql: str, **parameters: object) -> pa.Table:
    return pa.table(connection.sql(sql, params=parameters))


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
