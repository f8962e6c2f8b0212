"""What mentions and candidates are made from. They are two stages, so a new threshold is only a recount."""

import os
from pathlib import Path

from ned_builder.corpus.stage import CORPUS
from ned_builder.project.folder import Dataset
from ned_builder.project.parameters.candidates import CandidateParameters
from ned_builder.runner.checksums import remembered_checksums
from ned_builder.runner.stage import Stage

DEFAULT_PIPELINE = "en_core_web_sm"
PIPELINE_VARIABLE = "NED_SPACY_MODEL"
SHIPPED_WEIGHTS = Path(__file__).with_name("english.npz")


def weights_path(dataset: Dataset, parameters: CandidateParameters) -> Path:
    if not parameters.weights:
        return SHIPPED_WEIGHTS
    return dataset.project.root / Path(parameters.weights).expanduser()


def spacy_pipeline(dataset: Dataset, parameters: CandidateParameters) -> str:
    """The pipeline's name or folder. A shell without the variable goes on with the last build's."""
    if parameters.pipeline:
        folder = dataset.project.root / Path(parameters.pipeline).expanduser()
        return str(folder) if folder.is_dir() else parameters.pipeline
    stamp = MENTIONS.stamp(dataset)
    last_used = stamp.inputs.get(PIPELINE_VARIABLE) if stamp else None
    return os.environ.get(PIPELINE_VARIABLE) or last_used or DEFAULT_PIPELINE


def _models(dataset: Dataset, parameters: CandidateParameters) -> dict[str, str]:
    """The shipped weights are not among these: the stage's version stands for them."""
    models: dict[str, str] = {}
    if parameters.weights:
        models |= remembered_checksums(dataset, weights_path(dataset, parameters))
    if parameters.extractor == "spacy" and not parameters.pipeline:
        models[PIPELINE_VARIABLE] = spacy_pipeline(dataset, parameters)
    return models


MENTIONS: Stage[CandidateParameters] = Stage(
    name="mentions",
    command="extract-candidates",
    version=3,
    outputs=("mentions",),
    configured=lambda dataset: dataset.settings.candidates,
    needs=lambda parameters: [CORPUS],
    checksums=_models,
    ignores=("min_frequency",),
)

CANDIDATES: Stage[CandidateParameters] = Stage(
    name="candidates",
    command="extract-candidates",
    version=1,
    outputs=("candidates.parquet",),
    configured=lambda dataset: dataset.settings.candidates,
    needs=lambda parameters: [MENTIONS],
)
