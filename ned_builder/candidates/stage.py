"""What mentions and candidates are made from. They are two stages, so a new threshold is only a recount."""

from ned_builder.corpus.stage import CORPUS
from ned_builder.project.parameters.candidates import CandidateParameters
from ned_builder.runner.stage import Stage

MENTIONS: Stage[CandidateParameters] = Stage(
    name="mentions",
    command="extract-candidates",
    version=1,
    outputs=("mentions",),
    configured=lambda dataset: dataset.settings.candidates,
    needs=lambda parameters: [CORPUS],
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
