"""The files are those of the manifest, and the card and Croissant point at the right ones."""

from collections.abc import Iterator

import pyarrow as pa

from ned_builder.errors import NedError
from ned_builder.files import files_under
from ned_builder.project.tables import PROTOCOLS
from ned_builder.release import layout
from ned_builder.release.card import configs
from ned_builder.release.croissant import data_description
from ned_builder.release.folder import ReleaseFolder


def file_faults(folder: ReleaseFolder) -> Iterator[str]:
    for name in folder.manifest.files:
        try:
            folder.checked_file(name)
        except NedError as error:
            yield str(error)
    for file in files_under(folder.path):
        if (name := file.relative_to(folder.path).as_posix()) not in (
            *folder.manifest.files,
            layout.MANIFEST,
        ):
            yield f"{name} is not part of the release. Move it elsewhere."


def description_faults(folder: ReleaseFolder) -> Iterator[str]:
    manifest = folder.manifest
    for name, schema in layout.SCHEMAS.items():
        rows = sum(map(len, folder.batches(name, pa.schema([schema[0]]))))
        if rows != (stated := manifest.counts.get(name, 0)):
            yield f"{name} has {rows:,} rows, and {layout.MANIFEST} says {stated:,}."
    wrote = manifest.stages["samples"].wrote if "samples" in manifest.stages else {}
    for protocol in PROTOCOLS:
        rows = sum(manifest.counts.get(name, 0) for name in layout.CONFIGS[protocol].values())
        if rows != (stated := wrote.get(f"{protocol} samples", 0)):
            yield f"{protocol} has {rows:,} samples, and the samples stage wrote {stated:,}."
    card = folder.checked_file(layout.CARD).read_bytes()
    if not card.partition(b"\n---\n")[0].endswith(b"\n" + configs(manifest).encode()):
        yield f"{layout.CARD}: its configs do not give each split its own file."
    croissant = folder.json(layout.CROISSANT)
    for key, expected in data_description(manifest).items():
        if croissant.get(key) != expected:
            yield f"{layout.CROISSANT}: its {key} does not describe the files of {layout.MANIFEST}."
    if manifest.hash.encode() not in card:
        yield f"{layout.CARD} describes other data: these files are release {manifest.hash}."
