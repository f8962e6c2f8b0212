"""The stages from corpus to results, and which of them are stale."""

from dataclasses import dataclass
from typing import Any

from ned_builder.candidates.stage import CANDIDATES, MENTIONS
from ned_builder.corpus.stage import CORPUS
from ned_builder.methods.stage import MODELS, RESULTS, VECTORS
from ned_builder.project.folder import Dataset
from ned_builder.project.parameters.samples import SampleParameters
from ned_builder.release.stage import RELEASE
from ned_builder.runner.stage import NOT_BUILT, Stage
from ned_builder.samples.stage import SAMPLES

STAGES_BY_COMMAND: dict[str, tuple[Stage[Any], ...]] = {
    "ingest": (CORPUS,),
    "extract-candidates": (MENTIONS, CANDIDATES),
    "generate-samples": (SAMPLES,),
    "release": (RELEASE,),
    "embed": (VECTORS,),
    "train": MODELS,
    "evaluate": RESULTS,
}
UP_TO_DATE = "up to date"


@dataclass(frozen=True)
class State:
    command: str
    state: str
    wrote: dict[str, int]


def sample_parameters(dataset: Dataset) -> SampleParameters:
    """The parameters of `run`. An earlier --no-corpus holds only until the dataset has sources."""
    parameters = SAMPLES.parameters(dataset)
    return parameters.changed(no_corpus=dataset.settings.samples.no_corpus) if dataset.sources else parameters


def states(dataset: Dataset) -> list[State]:
    reasons: dict[str, str | None] = {}

    def why_stale(stage: Stage[Any]) -> str | None:
        if stage.name not in reasons:
            parameters = sample_parameters(dataset) if stage is SAMPLES else stage.parameters(dataset)
            behind = (
                f"{earlier.command} comes first" for earlier in stage.needs(parameters) if why_stale(earlier)
            )
            reason = stage.why_stale(dataset, parameters) or next(behind, None)
            reasons[stage.name] = reason if reason in (None, NOT_BUILT) else f"stale: {reason}"
        return reasons[stage.name]

    return [
        State(
            command,
            next(filter(None, map(why_stale, stages)), UP_TO_DATE),
            stamp.summary["wrote"] if (stamp := stages[-1].stamp(dataset)) else {},
        )
        for command, stages in STAGES_BY_COMMAND.items()
    ]


def next_command(dataset: Dataset, found: list[State]) -> str | None:
    current = {state.command for state in found if state.state == UP_TO_DATE}
    from_sheets_alone = sample_parameters(dataset).no_corpus
    if "release" not in current:
        return "run" if dataset.sources or from_sheets_alone else "ingest SOURCE..."
    return None if "evaluate" in current or from_sheets_alone else "run --validate"
