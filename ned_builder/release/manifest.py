"""manifest.json: what a release holds, and what it was made from."""

import json
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, NonNegativeInt, field_validator

from ned_builder.errors import NedError
from ned_builder.files import fingerprint
from ned_builder.project.folder import SETTINGS_FILE
from ned_builder.project.settings import Name
from ned_builder.project.toml_files import Table, checked
from ned_builder.release import layout

MAX_JSON_BYTES = 64_000_000
FETCH_AGAIN = "Copy or download the release again, or make it again with `ned-build release`."

Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Counts = dict[str, NonNegativeInt]


class FileEntry(Table):
    sha256: Sha256
    bytes: NonNegativeInt


class SourceEntry(Table):
    name: str
    sha256: Sha256
    url: str | None
    date: str | None
    licence: str | None
    attribution: str | None
    text_included: bool


class StageEntry(Table):
    version: int
    read: Counts
    wrote: Counts
    dropped: Counts


class Manifest(Table):
    format_version: int = layout.FORMAT_VERSION
    dataset: Name
    tools: dict[str, str]
    parameters: dict[str, dict[str, Any]]
    sources: tuple[SourceEntry, ...] = ()
    sheets: dict[str, Sha256]
    stages: dict[str, StageEntry] = Field(default_factory=dict)
    counts: Counts = Field(default_factory=dict)
    """The rows of each table."""
    withheld_text_sha256: Sha256 | None = None
    files: dict[str, FileEntry] = Field(default_factory=dict)

    @field_validator("files")
    @classmethod
    def _own_files_only(cls, files: dict[str, FileEntry]) -> dict[str, FileEntry]:
        """Only the layout's names are ever opened, so that none can lead outside the folder."""
        for name in files:
            if name not in layout.ALL_FILES:
                raise ValueError(f"{name!r:.200} is not a file of a release. {FETCH_AGAIN}")
        return files

    @property
    def hash(self) -> str:
        """Names the data: a new card leaves it as it is. With no files, it names what the data is made of."""
        data = {name: entry.sha256 for name, entry in self.files.items() if name in layout.DATA_FILES}
        return fingerprint(data or (self.sheets, self.parameters, self.tools))

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / layout.MANIFEST
        if not path.is_file():
            raise NedError(_not_a_release(folder))
        content = read_json(path)
        version = content.get("format_version")
        if version != layout.FORMAT_VERSION:
            raise NedError(
                f"{path} has format version {version!r:.40}, and this ned-builder reads version "
                f"{layout.FORMAT_VERSION}. Use the ned-builder that made it."
            )
        manifest = checked(cls, content, str(path))
        for name in layout.REQUIRED_FILES:
            if name not in manifest.files:
                raise NedError(f"{path} does not list {name}. {FETCH_AGAIN}")
        return manifest


def read_json(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_JSON_BYTES:
        raise NedError(f"{path} is over the limit of {MAX_JSON_BYTES:,} bytes. {FETCH_AGAIN}")
    try:
        content = json.loads(path.read_bytes())
        json.dumps(
            content, ensure_ascii=False
        ).encode()  # JSON can spell half a character, which nothing prints.
    except (ValueError, RecursionError) as error:
        raise NedError(f"{path} is not valid JSON ({error}). {FETCH_AGAIN}") from None
    if not isinstance(content, dict):
        raise NedError(f"{path} does not hold a JSON object. {FETCH_AGAIN}")
    return content


def _not_a_release(folder: Path) -> str:
    if (folder / SETTINGS_FILE).is_file():
        return f"{folder} is a project folder. Name a release in it, such as build/wiki/release."
    if folder.is_file():
        return f"{folder} is a file. Name a release's folder, and unpack it first if it is an archive."
    fault = f"has no {layout.MANIFEST}" if folder.is_dir() else "does not exist"
    return f"{folder} {fault}. Name a folder that `ned-build release` wrote."
