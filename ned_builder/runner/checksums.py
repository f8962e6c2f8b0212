"""Checksums of large inputs, remembered so that a dump is hashed once."""

import json
from pathlib import Path

from ned_builder.files import file_sha256, files_under, fingerprint, write_json
from ned_builder.project.folder import Dataset


def remembered_checksums(dataset: Dataset, path: Path) -> dict[str, str]:
    """The SHA-256 of a file, or of each file in a folder, by its path from that folder's parent.

    An input that has since been deleted keeps its last checksums: freeing the disk makes nothing stale.
    """
    memory = dataset.build / "stamps" / "checksums" / f"{fingerprint(str(path))}.json"
    before = json.loads(memory.read_bytes()) if memory.exists() else {}
    now = {} if path.exists() else before
    for file in files_under(path):
        name, status = file.relative_to(path.parent).as_posix(), file.stat()
        state = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        unchanged = name in before and before[name]["state"] == state
        now[name] = before[name] if unchanged else {"state": state, "sha256": file_sha256(file)}
    if now != before:
        write_json(memory, now)
    return {name: entry["sha256"] for name, entry in now.items()}
