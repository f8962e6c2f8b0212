"""The `verify` command: is a release what it says that it is?"""

from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

from ned_builder.errors import NedError
from ned_builder.project.tables import PROTOCOLS
from ned_builder.release import layout
from ned_builder.release.catalogue import read_catalogue
from ned_builder.release.checks.contexts import context_faults
from ned_builder.release.checks.entities import candidate_faults, entity_faults
from ned_builder.release.checks.files import description_faults, file_faults
from ned_builder.release.checks.promises import Promises
from ned_builder.release.checks.rules import coarse_classes
from ned_builder.release.checks.samples import ProtocolCheck
from ned_builder.release.folder import ReleaseFolder
from ned_builder.runner.collector import paused_collector
from ned_builder.runner.summary import Summary

FAULTS_SHOWN = 20


@paused_collector()
def verify(path: Path | str) -> Summary:
    """Return what was checked, or raise NedError with the faults. Only the release's own files are read."""
    folder = ReleaseFolder(path)
    _stop_at(folder, file_faults(folder))
    promises, catalogue = Promises.of(folder), read_catalogue(folder)
    entities = folder.table(layout.ENTITIES).to_pylist()
    candidates = folder.table(layout.CANDIDATES)
    classes = coarse_classes(catalogue, entities)
    _stop_at(
        folder,
        chain(
            *(ProtocolCheck(folder, protocol, classes, promises).faults() for protocol in PROTOCOLS),
            entity_faults(entities, catalogue),
            candidate_faults(candidates, entities, promises),
            context_faults(folder, candidates["name"], entities, promises),
            description_faults(folder),
        ),
    )
    summary, counts = Summary(), folder.manifest.counts
    summary.read.update(files=len(folder.manifest.files))
    for config, files in layout.CONFIGS.items():
        if rows := sum(counts.get(name, 0) for name in files.values()):
            summary.read[f"{config} samples" if config in PROTOCOLS else config] = rows
    summary.notes.append(f"Release {folder.manifest.hash} passes every check.")
    return summary


def _stop_at(folder: ReleaseFolder, faults: Iterable[str]) -> None:
    if found := list(islice(faults, FAULTS_SHOWN + 1)):
        lines = [f"  {fault:.500}" for fault in found[:FAULTS_SHOWN]] + ["  ...and more."] * (
            len(found) > FAULTS_SHOWN
        )
        raise NedError("\n".join([f"{folder.path} fails verification:", *lines]))
