"""A dataset's sources: their files, their record in sources.json, and whether they are the corpus's own."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ned_builder.corpus.kinds import MEDIAWIKI, WHAT_TO_GIVE, Kind, kind_of
from ned_builder.corpus.readers.mediawiki import read_site
from ned_builder.corpus.stage import CORPUS, SOURCES_FILE
from ned_builder.corpus.streams import Stream
from ned_builder.errors import NedError
from ned_builder.files import files_under, write_json
from ned_builder.project.folder import Dataset
from ned_builder.runner.checksums import remembered_checksums

_DUMP_DATE = re.compile(r"-(20\d\d)-?([01]\d)-?([0-3]\d)-")


@dataclass(frozen=True)
class SourceFiles:
    path: Path
    files: list[tuple[Path, Kind]]
    skipped: list[tuple[Path, str]]


def find_files(dataset: Dataset) -> list[SourceFiles]:
    """Each source's files in reading order. A file that two sources hold is read once."""
    found, seen = [], set()
    for source in dataset.sources:
        path = Path(source.path)
        if not path.exists():
            raise NedError(
                f"{path} does not exist. Check the path, "
                f"and give it to {dataset.command('ingest SOURCE...')}."
            )
        found.append(SourceFiles(path, [], []))
        for file in sorted(files_under(path), key=_natural_order):
            kind = "it is given twice" if file.resolve() in seen else kind_of(file, in_folder=path.is_dir())
            seen.add(file.resolve())
            if isinstance(kind, Kind):
                found[-1].files.append((file, kind))
            else:
                found[-1].skipped.append((file, kind))
    for files in found:
        # A shell's wildcard also gives the index beside a dump, or a file whose folder is given.
        is_spare = files.skipped and all("index" in why or "twice" in why for _, why in files.skipped)
        if not files.files and not (is_spare and any(other.files for other in found)):
            reasons = "".join(f" {file.name}: {why}." for file, why in files.skipped[:3])
            raise NedError(f"{files.path} holds nothing to ingest.{reasons} Give {WHAT_TO_GIVE}.")
    return found


def require_utf8_names(dataset: Dataset) -> None:
    """File names become titles and go into the record of sources."""
    for source in dataset.sources:
        for file in files_under(Path(source.path)):
            if re.search("[\udc80-\udcff]", str(file)):
                raise NedError(f"The name of {str(file)!a} is not in UTF-8. Rename it.")


def _natural_order(path: Path) -> list[Any]:
    """Part 2 comes before part 10."""
    parts = re.split(r"([0-9]+)", path.as_posix())
    return [int(part) if position % 2 else part for position, part in enumerate(parts)]


def _checksum(dataset: Dataset, path: Path) -> str:
    """A file's SHA-256, or for a folder that of its files' checksums in name order."""
    checksums = list(remembered_checksums(dataset, path).values())
    return checksums[0] if len(checksums) == 1 else hashlib.sha256("".join(checksums).encode()).hexdigest()


def describe(dataset: Dataset, source: SourceFiles, newest_revision: str) -> dict[str, Any]:
    """A source's entry in sources.json. It names no folder of this machine."""
    kinds = sorted({kind.name for _, kind in source.files})
    entry: dict[str, Any] = {
        "name": source.path.name,
        "sha256": _checksum(dataset, source.path),
        "kind": "+".join(kinds),
        "files": len(source.files),
    }
    dumps = [file for file, kind in source.files if kind is MEDIAWIKI]
    if not dumps:
        return entry
    sites = [read_site(Stream(file)) for file in dumps]
    site, date = sites[0], _DUMP_DATE.search(dumps[0].name)
    entry |= {
        "site_name": site.name,
        "database": site.database,
        "base_url": site.base_url,
        "language": site.language,
        "namespaces": site.namespaces,
        "capital_titles": site.capital_titles,
        "date": "-".join(date.groups()) if date else None,
        "newest_revision": newest_revision or None,
    }
    if len(dumps) == len(source.files) and all(site.is_share_alike for site in sites):
        names = " and ".join(sorted({site.name for site in sites}))
        entry |= {"licence": "CC BY-SA 4.0", "attribution": f"{names} contributors"}
    return entry


def _memory(dataset: Dataset) -> Path:
    return CORPUS.stamp_path(dataset).with_name("corpus-paths.json")


def remember_paths(dataset: Dataset) -> None:
    write_json(_memory(dataset), [source.path for source in dataset.sources])


def require_same_sources(dataset: Dataset) -> None:
    """Refuse to give up a corpus for other sources. One that was only edited or moved is the same."""
    record = dataset.build / "corpus" / SOURCES_FILE
    if not record.exists():
        return
    before = json.loads(record.read_bytes())
    paths = json.loads(_memory(dataset).read_bytes()) if _memory(dataset).exists() else []
    if len(before) != len(dataset.sources) or not all(
        paths[position : position + 1] == [source.path]
        or entry["sha256"] == _checksum(dataset, Path(source.path))
        for position, (entry, source) in enumerate(zip(before, dataset.sources, strict=True))
    ):
        raise NedError(
            f"{record.parent} was built from other sources ({', '.join(entry['name'] for entry in before)}). "
            f"To give it up, add --replace: {dataset.command('ingest --replace [SOURCE...]')}. "
            "To keep it, choose another dataset with -d."
        )
