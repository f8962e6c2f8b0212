"""Copies of a corpus in which many names are respelt, so that the vocabulary grows with the text."""

from pathlib import Path

import indexed_bzip2
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ned_builder.files import files_under

RESPELT_SHARE = 0.3


def respelt(text: bytes, copy: int) -> bytes:
    """Shift the fourth letter of some capitalised words by `copy` places. Their first letters choose them."""
    letters = np.frombuffer(text, np.uint8).copy()
    capital = (letters[1:-3] >= ord("A")) & (letters[1:-3] <= ord("Z"))
    starts = np.flatnonzero(capital & (letters[:-4] == ord(" "))) + 1
    rest = letters[starts[:, None] + [1, 2, 3]].astype(np.int32) - ord("a")
    chosen = ((rest >= 0) & (rest < 26)).all(axis=1)
    chosen &= (rest @ [7, 31, 53] + letters[starts]) % 100 < 100 * RESPELT_SHARE
    letters[starts[chosen] + 3] = (rest[chosen, 2] + copy) % 26 + ord("a")
    return letters.tobytes()


def write_copies(corpus: Path, copies: int, folder: Path) -> list[Path]:
    """Return a folder for each copy. Files keep their kind, less any bz2 compression."""
    folders = [folder / f"copy-{copy:02}" for copy in range(copies)]
    for target in folders:
        target.mkdir(parents=True)
    for path in files_under(corpus):
        if path.suffix == ".parquet":
            table = pq.read_table(path, columns=["title", "text"]).to_pydict()
            joined = "\0".join(table["text"]).encode()
            for copy, target in enumerate(folders):
                titles = [f"{title} {copy}" for title in table["title"]]
                texts = respelt(joined, copy).decode().split("\0")
                pq.write_table(pa.table({"title": titles, "text": texts}), target / path.name)
        elif path.suffix == ".bz2" and "index" not in path.name:
            with indexed_bzip2.open(str(path)) as packed:
                content = packed.read()
            for copy, target in enumerate(folders):
                titled = content.replace(b"</title>", b" %d</title>" % copy)
                titled = titled.replace(b'">\n', b' %d">\n' % copy) if content.startswith(b"<doc") else titled
                (target / path.stem).write_bytes(respelt(titled, copy))
    return folders
