"""Large files fetched side by side, resumed where they broke off, and kept only if their checksum fits."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from threading import Event

import requests

from ned_builder.errors import NedError
from ned_builder.runner.progress import progress_bar
from ned_builder.wiki.dump_listing import DumpFile
from ned_builder.wiki.http import ATTEMPTS, Client

# Wikimedia allows an address three connections.
CONNECTIONS = 3
CHUNK_BYTES = 1 << 16


def is_whole(file: DumpFile, path: Path) -> bool:
    if not path.is_file() or path.stat().st_size != file.size:
        return False
    with path.open("rb") as content:
        return hashlib.file_digest(content, file.algorithm).hexdigest() == file.checksum


def bytes_lacking(file: DumpFile, folder: Path) -> int:
    return max(0, file.size - _size(_partial(file, folder)))


def fetch_files(files: list[DumpFile], folder: Path, contact: str | None) -> None:
    stop = Event()
    with (
        progress_bar("Downloading", sum(bytes_lacking(file, folder) for file in files), "B") as bar,
        ThreadPoolExecutor(CONNECTIONS) as pool,
    ):
        try:
            transfers = [pool.submit(_fetch, file, folder, contact, bar.update, stop) for file in files]
            for transfer in as_completed(transfers):
                transfer.result()
        finally:
            stop.set()


def _fetch(
    file: DumpFile, folder: Path, contact: str | None, advance: Callable[[int], object], stop: Event
) -> None:
    partial = _partial(file, folder)
    resumed, most, stalls = _size(partial) > 0, _size(partial), 0
    with Client(contact) as client:
        while _size(partial) < file.size:
            if stop.is_set():
                return
            if stalls == ATTEMPTS:
                raise NedError(
                    f"{file.url} keeps breaking off at byte {most:,} of {file.size:,}. "
                    "Run the same command again later to go on from there."
                )
            _append(client, file, partial, advance, stop)
            stalls, most = (0, _size(partial)) if _size(partial) > most else (stalls + 1, most)
    if is_whole(file, partial):
        partial.replace(folder / file.name)
        return
    partial.unlink(missing_ok=True)
    if not resumed:
        raise NedError(
            f"{file.url} does not match its published {file.algorithm} checksum, so it was not kept. "
            "Run the same command again, or choose another --mirror."
        )
    # The damage may lie in what an earlier run left.
    _fetch(file, folder, contact, advance, stop)


def _append(
    client: Client, file: DumpFile, partial: Path, advance: Callable[[int], object], stop: Event
) -> None:
    have = _size(partial)
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with (
        client.request("GET", file.url, headers=headers, stream=True) as reply,
        # A server that ignores Range sends the file from its start.
        partial.open("ab" if reply.status_code == requests.codes.partial_content else "wb") as output,
        suppress(requests.RequestException),
    ):
        for chunk in reply.iter_content(CHUNK_BYTES):
            advance(output.write(chunk))
            if stop.is_set() or output.tell() > file.size:
                return


def _partial(file: DumpFile, folder: Path) -> Path:
    return folder / f".{file.name}.part"


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
