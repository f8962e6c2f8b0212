"""Sources to documents and sentences."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace as changed
from functools import partial
from pathlib import Path
from typing import Any

from ned_builder.corpus.batch import NAMED_FAULTS, Piece
from ned_builder.corpus.kinds import WHAT_TO_GIVE
from ned_builder.corpus.sources import (
    SourceFiles,
    describe,
    find_files,
    remember_paths,
    require_same_sources,
    require_utf8_names,
)
from ned_builder.corpus.stage import CORPUS, SOURCES_FILE
from ned_builder.corpus.streams import Stream, Truncated
from ned_builder.corpus.writing import ShardTask, write_shard
from ned_builder.errors import NedError
from ned_builder.files import write_json
from ned_builder.project.editing import set_sources
from ned_builder.project.folder import Dataset, Project, file_name
from ned_builder.project.settings import LocalDataset, Source
from ned_builder.runner.build import build_stage
from ned_builder.runner.lock import locked
from ned_builder.runner.shards import Shard, run_shards
from ned_builder.runner.summary import Summary
from ned_builder.runner.workers import Workers

FULL_SHARD = 0.8
MOST_UNPACKING_THREADS = 16


def ingest(
    dataset: Dataset, workers: Workers, *, allow_truncated: bool = False, replace: bool = False
) -> Summary:
    """Build the corpus from the dataset's sources, unless it is up to date."""
    if not dataset.sources:
        raise NedError(
            f"The dataset {dataset.name!r} has no sources. Give {dataset.command('ingest SOURCE...')} "
            f"{WHAT_TO_GIVE}. {dataset.command('download')} fetches a Wikipedia dump."
        )
    require_utf8_names(dataset)
    with locked(dataset.build):
        if not replace:
            require_same_sources(dataset)
        work = partial(_build, dataset, workers, allow_truncated)
        summary = build_stage(CORPUS, dataset, CORPUS.parameters(dataset), work)
        remember_paths(dataset)
    return summary


def ingest_sources(
    project: Project,
    name: str,
    paths: Sequence[Path | str],
    workers: Workers,
    *,
    licence: str | None = None,
    attribution: str | None = None,
    allow_truncated: bool = False,
    replace: bool = False,
) -> Summary:
    """Ingest these files and folders, and once that has worked, record them as the dataset's sources.

    With no paths, the present sources are taken. A source keeps the licence that was declared for it before.
    """
    if not (paths or licence or attribution):
        return ingest(project.dataset(name), workers, allow_truncated=allow_truncated, replace=replace)
    present = project.dataset(name).sources if name in project.dataset_names or not paths else []
    declared = {Path(source.path).resolve(): source for source in present}
    given = [Path(path).expanduser().resolve() for path in paths]
    for path in given:
        if not path.exists() and path not in declared:
            raise NedError(f"{path} does not exist. Give {WHAT_TO_GIVE}.")
    sources = tuple(
        declared.get(path, Source(path=".")).changed(
            # A path inside the project stays right when the project is moved.
            path=str(path.relative_to(project.root) if path.is_relative_to(project.root) else path),
            licence=licence,
            attribution=attribution,
        )
        for path in given or declared
    )
    datasets = project.local.datasets | {file_name(name): LocalDataset(sources=sources)}
    dataset = changed(project, local=project.local.model_copy(update={"datasets": datasets})).dataset(name)
    with locked(dataset.build):
        summary = ingest(dataset, workers, allow_truncated=allow_truncated, replace=replace)
        set_sources(project, name, sources)
    return summary


def _build(dataset: Dataset, workers: Workers, allow_truncated: bool, folder: Path) -> Summary:
    sources, corpus, summary = find_files(dataset), folder / "corpus", Summary()
    threads = min(workers.count // 2, MOST_UNPACKING_THREADS)
    with closing(_shards(sources, corpus, threads, summary.notes if allow_truncated else None)) as shards:
        total = sum(file.stat().st_size for source in sources for file, _ in source.files)
        results = run_shards(
            write_shard, shards, folder, workers, description="ingest", total=total, unit="B"
        )
    _summarise(summary, sources, results)
    if not summary.wrote["sentences"] and not summary.wrote["redirects"]:
        reasons = [f"{count:,} {reason}." for reason, count in summary.dropped.items()]
        names = ", ".join(str(source.path) for source in sources)
        raise NedError(
            " ".join([f"No prose was found in {names}.", *reasons, *summary.notes, f"Give {WHAT_TO_GIVE}."])
        )
    newest = [""] * len(sources)
    for result in results:
        newest[result["source"]] = max(newest[result["source"]], result["newest_revision"])
    write_json(corpus / SOURCES_FILE, list(map(partial(describe, dataset), sources, newest, strict=True)))
    return summary


def _shards(
    sources: Sequence[SourceFiles], corpus: Path, threads: int, truncations: list[str] | None
) -> Generator[Shard[ShardTask]]:
    """Pieces of one source, gathered until they fill a shard."""
    number = 0
    for position, source in enumerate(sources):
        for pieces, size in _gathered(_pieces(source, threads, truncations)):
            task = ShardTask(corpus, number, position, pieces)
            yield Shard(task.name, task, size)
            number += 1


def _gathered(pieces: Iterator[tuple[Piece, int]]) -> Iterator[tuple[list[Piece], int]]:
    held, share, size = [], 0.0, 0
    for piece, piece_size in pieces:
        held.append(piece)
        share, size = share + piece.share, size + piece_size
        if share >= FULL_SHARD:
            yield held, size
            held, share, size = [], 0.0, 0
    if held:
        yield held, size


def _pieces(source: SourceFiles, threads: int, truncations: list[str] | None) -> Iterator[tuple[Piece, int]]:
    """Each piece with its size on disk. A truncated file is an error, unless `truncations` notes it."""
    for file, kind in source.files:
        stream, counted = Stream(file, threads), 0
        try:
            for piece in kind.pieces(stream):
                yield piece, stream.position - counted
                counted = stream.position
        except Truncated as fault:
            if truncations is None:
                raise NedError(
                    f"{fault}. Fetch the file again, or add --allow-truncated to take what is whole. "
                    "Finished shards are kept."
                ) from None
            truncations.append(f"{fault}. What came before was taken.")


def _summarise(summary: Summary, sources: Sequence[SourceFiles], results: Sequence[dict[str, Any]]) -> None:
    summary.read["files"] = sum(len(source.files) for source in sources)
    skipped = [f"Skipped {file.name}: {why}." for source in sources for file, why in source.skipped]
    shards = Summary(dropped=Counter({"files that are not sources": len(skipped)}))
    causes: Counter[str] = Counter()
    for result in results:
        shards.add(Summary.from_json(result["summary"]))
        causes.update(result["causes"])
    summary.add(changed(shards, wrote=+shards.wrote, dropped=+shards.dropped, notes=[]))
    for notes in (skipped, shards.notes):
        summary.notes += notes[:NAMED_FAULTS]
        if len(notes) > NAMED_FAULTS:
            summary.notes.append("There are more like these.")
    if damaged := sum(result["damaged"] for result in results):
        commonest = ", ".join(f"{cause} ({count:,})" for cause, count in causes.most_common(10))
        summary.notes.append(
            f"{damaged:,} sentences ({damaged / summary.wrote['sentences']:.2%}) lost words and are marked "
            f"damaged. The commonest templates and other causes: {commonest}."
        )
