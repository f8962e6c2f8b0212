"""What results/participation.json is made from."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ned_builder.candidates.stage import CANDIDATES
from ned_builder.errors import NedError, did_you_mean
from ned_builder.methods.registry import CORPUS_VECTORS, ENCODER, METHODS, MODES, mode_name
from ned_builder.methods.stage import VECTORS, default_ranking
from ned_builder.project.folder import Dataset
from ned_builder.project.parameters.methods import ALL, RankParameters
from ned_builder.release.stage import RELEASE
from ned_builder.runner.checksums import remembered_checksums
from ned_builder.runner.stage import Stage
from ned_builder.samples.stage import SAMPLES

NETWORK = "implicit-network"
RESULTS_FILE = "results/participation.json"


class ParticipationParameters(RankParameters):
    """With no `events` file, the events are sentences of documents that are kept out of training."""

    methods: tuple[str, ...] = ()
    events: str | None = None
    folds_aliases: bool = False

    @property
    def uses_encoder(self) -> bool:
        return any(METHODS[name].vectors == ENCODER for name in self.methods)


PARTICIPATION: Stage[ParticipationParameters] = Stage(
    name="participation",
    command="evaluate --task participation",
    version=2,
    outputs=(RESULTS_FILE,),
    configured=lambda dataset: ParticipationParameters(),
    needs=lambda parameters: _sources(parameters),
    checksums=lambda dataset, chosen: (
        remembered_checksums(dataset, Path(chosen.events)) if chosen.events else {}
    ),
)


def choose(
    dataset: Dataset, methods: Sequence[str], vectors: Sequence[str], events: Path | None, **options: Any
) -> ParticipationParameters:
    """By default: every mode on every kind of corpus vectors, and the network, over all candidates."""
    known = [*(mode_name(mode, kind) for kind in (ENCODER, *CORPUS_VECTORS) for mode in MODES), NETWORK]
    chosen = []
    for name in methods or (*MODES, NETWORK):
        if name not in known:
            raise NedError(
                f"The participation task has no method {name!r}.{did_you_mean(name, known)} "
                f"Use {', '.join(MODES)} or {NETWORK}."
            )
        chosen += [mode_name(name, kind) for kind in vectors or CORPUS_VECTORS] if name in MODES else [name]
    has_release = bool(RELEASE.stamp(dataset)) and not SAMPLES.parameters(dataset).no_corpus
    parameters = ParticipationParameters(
        methods=tuple(name for name in known if name in chosen),
        events=str(events.resolve()) if events else None,
        folds_aliases=has_release,
    )
    pool = default_ranking(dataset).pool if parameters.uses_encoder else ALL
    parameters = parameters.changed(pool=pool).changed(**options)
    if not has_release and (parameters.uses_encoder or parameters.pool != ALL):
        raise NedError(
            f"--pool and the encoder's vectors need a release of the corpus. Run {dataset.command('run')}."
        )
    return parameters


def _sources(parameters: ParticipationParameters) -> list[Stage[Any]]:
    if parameters.uses_encoder:
        return [CANDIDATES, VECTORS]
    return [CANDIDATES, RELEASE] if parameters.folds_aliases else [CANDIDATES]
