"""What a release was made from: its sources, sheets, stages and tools."""

import json
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any

from ned_builder.corpus.stage import SOURCES_FILE
from ned_builder.project.folder import Dataset
from ned_builder.release.licences import open_licence
from ned_builder.release.manifest import SourceEntry, StageEntry
from ned_builder.runner.stage import Stage
from ned_builder.version import __version__

SHEET_FOLDERS = ("schemas/", "annotations/")


def source_entries(dataset: Dataset) -> list[SourceEntry]:
    """A declared licence goes before the one that `ingest` knows a dump to have."""
    recorded = json.loads((dataset.build / "corpus" / SOURCES_FILE).read_bytes())
    entries = []
    for source, found in zip(dataset.sources, recorded, strict=True):
        licence = source.licence or found.get("licence")
        entries.append(
            SourceEntry(
                name=found["name"],
                sha256=found["sha256"],
                url=found.get("base_url"),
                date=found.get("date") or found.get("newest_revision"),
                licence=licence,
                attribution=source.attribution or found.get("attribution"),
                text_included=open_licence(licence) is not None,
            )
        )
    return entries


def sheet_checksums(inputs: dict[str, str]) -> dict[str, str]:
    return {name: checksum for name, checksum in inputs.items() if name.startswith(SHEET_FOLDERS)}


def stage_entries(dataset: Dataset, stage: Stage[Any]) -> dict[str, StageEntry]:
    """A stage and those before it, the earliest first. Their notes may name local paths, and stay out."""
    stamp = stage.stamp(dataset)
    assert stamp
    entries: dict[str, StageEntry] = {}
    for earlier in stage.needs(stage.parameters(dataset)):
        entries |= stage_entries(dataset, earlier)
    counts = {verb: dict(sorted(stamp.summary[verb].items())) for verb in ("read", "wrote", "dropped")}
    return entries | {stage.name: StageEntry(version=stamp.version, **counts)}


def tool_versions(has_corpus: bool) -> dict[str, str]:
    libraries = ("numpy", "pyarrow", "spacy") if has_corpus else ("numpy", "pyarrow")
    return {"ned-builder": __version__} | {library: version(library) for library in libraries}


def licence_notes(dataset: Dataset, sources: Sequence[SourceEntry]) -> Iterator[str]:
    for source in sources:
        if not source.text_included:
            fault = (
                f"{source.licence!r} is not a known open licence"
                if source.licence
                else "it declares no licence"
            )
            yield (
                f"No text of {source.name} is in the release: {fault}. If its text may be shared, "
                f"declare that with {dataset.command('ingest SOURCE... --licence NAME')}."
            )
