"""The `export` command."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ned_builder.errors import NedError
from ned_builder.files import atomic, files_under
from ned_builder.project.tables import SPLITS
from ned_builder.release.destination import new_files_in, require_outside
from ned_builder.release.exports.json_lines import write_queries, write_samples
from ned_builder.release.exports.selection import Selection
from ned_builder.release.exports.setexpan import write_setexpan
from ned_builder.release.exports.trec import write_trec
from ned_builder.release.exports.ultrawiki import write_ultrawiki
from ned_builder.release.loading import Release
from ned_builder.runner.summary import Summary


@dataclass(frozen=True)
class Format:
    write: Callable[[Selection, Path], None]
    splits: tuple[str, ...] = ("test",)
    feeds_a_method: bool = False
    """Whether it holds corpus text, and queries whose seeds can be cut."""


FORMATS = {
    "setexpan": Format(write_setexpan, feeds_a_method=True),
    "ultrawiki": Format(write_ultrawiki, feeds_a_method=True),
    "trec": Format(write_trec),
    "jsonl": Format(write_samples, SPLITS),
    "queries": Format(write_queries),
}


def export(
    release: Release,
    format_name: str,
    out: Path,
    *,
    splits: Sequence[str] = (),
    positive_seeds: int | None = None,
    local_text: bool = False,
    in_build: bool = False,
) -> Summary:
    """`in_build` says that `out` lies beside the corpus, where it may be replaced and may hold any text."""
    chosen = FORMATS[format_name]
    require_outside(release.path, out)
    if positive_seeds and not chosen.feeds_a_method:
        raise NedError(f"--positive-seeds is for setexpan and ultrawiki. Leave it out for {format_name}.")
    selection = Selection(release, tuple(dict.fromkeys(splits)) or chosen.splits, positive_seeds)
    summary = Summary()
    for split in selection.splits:
        summary.wrote[f"{release.protocol} {split} samples"] = len(release.table(split, ["sample_id"]))
    if not summary.wrote.total():
        raise NedError(
            f"This release has no {release.protocol} samples in {', '.join(selection.splits)}. "
            "Choose others with --protocol or --split."
        )
    if chosen.feeds_a_method:
        summary.notes.extend(_text_notes(release, allowed=local_text or in_build))
    with (atomic if in_build else new_files_in)(out) as folder:
        folder.mkdir(exist_ok=True)
        chosen.write(selection, folder)
        summary.wrote.update(candidates=len(selection.names), files=len(files_under(folder)))
    summary.notes.append(f"The export is in {out}.")
    return summary


def _text_notes(release: Release, allowed: bool) -> list[str]:
    if not release.has_contexts:
        return ["This release was made without a corpus, so the export has no sentences."]
    if not release.files.manifest.withheld_text_sha256:
        return []
    if not allowed:
        raise NedError(
            "This format holds sentences, and this release's licences keep some out. Add --local-text "
            "to copy them from your own corpus, and keep that export to yourself."
        )
    return ["It holds text that no open licence covers: keep it to yourself."]
