"""The `release` stage: a folder that can go on the Hugging Face Hub as it is."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import pyarrow.parquet as pq

from ned_builder import files
from ned_builder.candidates.stage import CANDIDATES
from ned_builder.errors import NedError
from ned_builder.project.folder import Dataset
from ned_builder.project.parameters.release import ReleaseParameters
from ned_builder.release import layout, origins
from ned_builder.release.card import card
from ned_builder.release.contexts import choose_contexts
from ned_builder.release.croissant import croissant
from ned_builder.release.destination import new_files_in
from ned_builder.release.folder import ReleaseFolder
from ned_builder.release.manifest import FileEntry, Manifest
from ned_builder.release.pool import folded_pool
from ned_builder.release.stage import RELEASE
from ned_builder.release.text_tables import write_table, write_text_tables
from ned_builder.runner.build import build_stage
from ned_builder.runner.lock import locked
from ned_builder.runner.summary import Summary
from ned_builder.runner.workers import Workers
from ned_builder.samples.stage import SAMPLES


def write_release(
    dataset: Dataset, parameters: ReleaseParameters, workers: Workers, out: Path | None = None
) -> Summary:
    """Build build/<dataset>/release, and with `out` keep a copy of it there."""
    if out and out.resolve().is_relative_to(dataset.build.resolve()):
        raise NedError(f"{out} is in {dataset.build}, which any build may replace. Name a folder outside it.")
    with locked(dataset.build):
        summary = build_stage(
            RELEASE, dataset, parameters, lambda work: _build(dataset, parameters, workers, work)
        )
        release = ReleaseFolder(dataset.build / "release")
        if out:
            _keep(release, out)
    summary.notes.append(f"Release {release.manifest.hash} is in {out or release.path}.")
    return summary


def _build(dataset: Dataset, parameters: ReleaseParameters, workers: Workers, work: Path) -> Summary:
    folder, samples = work / "release", dataset.build / "samples"
    files.remove(folder)
    summary = Summary()
    for name in layout.SPLIT_FILES:
        if rows := pq.read_metadata(dataset.build / name).num_rows:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(dataset.build / name, folder / name)
            summary.wrote[f"{Path(name).parent.name} samples"] += rows
    for name in (layout.ENTITIES, layout.CLASSES):
        shutil.copyfile(samples / name, folder / name)

    used = {"samples": SAMPLES.parameters(dataset), "release": parameters}
    has_corpus = not SAMPLES.parameters(dataset).no_corpus
    entities = pq.read_table(samples / layout.ENTITIES)
    candidates = pq.read_table(dataset.build / "candidates.parquet") if has_corpus else None
    pool = folded_pool(entities, candidates)
    summary.read.update(entities=len(entities), candidates=len(pool if candidates is None else candidates))
    summary.wrote.update(entities=len(entities), candidates=write_table(folder, layout.CANDIDATES, [pool]))

    sources, withheld_sha256 = origins.source_entries(dataset) if has_corpus else [], None
    if has_corpus:
        used["candidates"] = CANDIDATES.parameters(dataset)
        contexts = choose_contexts(dataset.build, pool, parameters.contexts, work, workers)
        wrote, withheld = write_text_tables(folder, dataset.build / "corpus", contexts, sources)
        summary.wrote.update(wrote)
        summary.dropped["sentences' text, for want of an open licence (their ids are kept)"] = withheld.count
        summary.notes.extend(origins.licence_notes(dataset, sources))
        withheld_sha256 = withheld.sha256

    manifest = Manifest(
        dataset=dataset.name,
        tools=origins.tool_versions(has_corpus),
        parameters={stage: table.model_dump(mode="json") for stage, table in sorted(used.items())},
        sources=tuple(sources),
        sheets=origins.sheet_checksums(SAMPLES.inputs(dataset, SAMPLES.parameters(dataset))),
        stages=origins.stage_entries(dataset, SAMPLES),
        counts={
            name: pq.read_metadata(folder / name).num_rows
            for name in layout.SCHEMAS
            if (folder / name).exists()
        },
        withheld_text_sha256=withheld_sha256,
    )
    _describe(folder, manifest)
    return summary


def _describe(folder: Path, manifest: Manifest) -> None:
    """The card and Croissant are made from the data as any reader finds it, and then join the manifest."""
    manifest = _listing(folder, manifest, layout.DATA_FILES)
    files.write_text(folder / layout.CARD, card(ReleaseFolder(folder, manifest)))
    files.write_json(folder / layout.CROISSANT, croissant(manifest))
    manifest = _listing(folder, manifest, (layout.CARD, layout.CROISSANT))
    files.write_json(folder / layout.MANIFEST, manifest.model_dump(mode="json"))


def _listing(folder: Path, manifest: Manifest, names: Iterable[str]) -> Manifest:
    entries = {
        name: FileEntry(sha256=files.file_sha256(folder / name), bytes=(folder / name).stat().st_size)
        for name in names
        if (folder / name).exists()
    }
    return manifest.changed(files=manifest.files | entries)


def _keep(release: ReleaseFolder, out: Path) -> None:
    with new_files_in(out) as folder:
        for path in (*map(release.checked_file, release.manifest.files), release.path / layout.MANIFEST):
            copy = folder / path.relative_to(release.path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
