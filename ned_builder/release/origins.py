"""What a release was made from: its sources, sheets, stages and tools."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ned_builder.corpus.stage import CORPUS
from ned_builder.project.folder import Dataset
from ned_builder.release.licences import open_licence
from ned_builder.release.manifest import SourceEntry, StageEntry
from ned_builder.runner.stage import Stage
from ned_builder.version import __version__

SHEET_FOLDERS = ("schemas/", "annotations/")


def source_entries(dataset: Dataset) -> list[SourceEntry]:
    stamp = CORPUS.stamp(dataset)
    assert stamp
    entries = []
    for position, source in enumerate(dataset.sources):
        suffix = f" (source {position + 1})"
        files = {
            name.removesuffix(suffix): sha for name, sha in stamp.inputs.items() if name.endswith(suffix)
        }
        entries.append(
            SourceEntry(
                name=Path(source.path).name,
                licence=source.licence,
                attribution=source.attribution,
                text_included=open_licence(source.licence) is not None,
                files=files,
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
    libraries = ("mwparserfromhell", "numpy", "pyarrow", "spacy") if has_corpus else ("numpy", "pyarrow")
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
