from pydantic import NonNegativeInt, PositiveInt

from ned_builder.project.toml_files import Table


class EmbedParameters(Table):
    encoder: str = "bert-base-cased"
    contexts: PositiveInt = 50
    pool: NonNegativeInt | None = None


class TrainParameters(Table):
    seed: NonNegativeInt = 0
