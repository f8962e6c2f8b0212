"""Fetch a Wikimedia dump into a project, and make it a dataset's source."""

import json
import re
import shutil
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from tqdm import tqdm

from ned_builder.errors import NedError
from ned_builder.files import write_json
from ned_builder.project.editing import set_sources
from ned_builder.project.folder import Dataset
from ned_builder.project.settings import Source
from ned_builder.runner.lock import locked
from ned_builder.runner.progress import progress_bar
from ned_builder.runner.summary import Summary
from ned_builder.wiki.dump_listing import WIKIMEDIA, Dump, DumpFile, find_dump
from ned_builder.wiki.file_transfer import bytes_lacking, fetch_files, is_whole
from ned_builder.wiki.http import Client

LICENCE = "CC BY-SA 4.0"


def download(
    dataset: Dataset,
    wiki: str,
    *,
    date: str | None = None,
    mirror: str | None = None,
    contact: str | None = None,
    dry_run: bool = False,
    announce: Callable[[str], object] = lambda plan: None,
) -> Summary:
    """`announce` is told the size and the free disk space before the first byte is fetched."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{1,60}", wiki):
        raise NedError(f"{wiki!r} is not a wiki's code. Give one such as enwiki or simplewiki.")
    if date and not re.fullmatch(r"\d{4}-?\d\d-?\d\d|latest", date):
        raise NedError(f"{date!r} is not a dump's date. Write it as 20240801 or 2024-08-01.")
    date = date.replace("-", "") if date and date != "latest" else None
    contact = contact or dataset.project.contact
    folder = dataset.project.root / "dumps"
    with locked(folder):
        dump = _recorded(folder, wiki, date)
        lacking = _lacking(dump, folder) if dump else []
        if not dump or lacking:
            with Client(contact) as client:
                dump = find_dump(client, mirror or WIKIMEDIA, wiki, date)
            lacking = _lacking(dump, folder)
        _check_room(dump, lacking, folder, announce)
        summary = Summary(up_to_date=not lacking)
        if dry_run:
            summary.notes.append("Nothing was fetched: this was a dry run.")
            return summary
        fetch_files(lacking, folder, contact)
        write_json(_record_path(folder, wiki, dump.date), [asdict(file) for file in dump.files])
    attribution = f"Contributors to {wiki}, Wikimedia dump of {dump.date}"
    sources = [
        Source(path=f"dumps/{file.name}", licence=LICENCE, attribution=attribution)
        for file in dump.files
        if not file.is_index
    ]
    set_sources(dataset.project, dataset.name, sources)
    summary.read["files that match their checksums"] = len(dump.files)
    summary.wrote.update({"files": len(lacking)} if lacking else {})
    summary.notes.append(f"The dump is now the source of {dataset.name}. Next: {dataset.command('ingest')}.")
    return summary


def _record_path(folder: Path, wiki: str, date: str) -> Path:
    return folder / f"{wiki}-{date}.json"


def _recorded(folder: Path, wiki: str, date: str | None) -> Dump | None:
    """A dump that was fetched before. Its record proves a copy right after the date has expired."""
    if date is None:
        return None
    try:
        files = json.loads(_record_path(folder, wiki, date).read_bytes())
        return Dump(wiki, date, [DumpFile(**file) for file in files]) if files else None
    except FileNotFoundError, ValueError, TypeError:
        return None


def _lacking(dump: Dump, folder: Path) -> list[DumpFile]:
    with progress_bar("Checking", len(dump.files), " files") as bar:
        lacking = []
        for file in dump.files:
            if not is_whole(file, folder / file.name):
                lacking.append(file)
            bar.update()
    return lacking


def _check_room(dump: Dump, lacking: list[DumpFile], folder: Path, announce: Callable[[str], object]) -> None:
    needed, free = sum(bytes_lacking(file, folder) for file in lacking), shutil.disk_usage(folder).free
    total = sum(file.size for file in dump.files)
    plan = (
        f"{dump.wiki} of {dump.date}: {_readable(total)} in {len(dump.files)} file(s), "
        f"{_readable(needed)} to fetch; {_readable(free)} free in {folder}."
    )
    if needed > free:
        raise NedError(f"{plan} Free some disk space, or make dumps/ a link to a larger disk.")
    announce(plan)


def _readable(size: int) -> str:
    return tqdm.format_sizeof(size, "B") if size else "nothing"
