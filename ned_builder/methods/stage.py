"""What vectors, models and rankings are made from. Each model and each ranking is a stage of its own."""

from pathlib import Path
from typing import Any

from ned_builder.candidates.stage import CANDIDATES
from ned_builder.files import fingerprint
from ned_builder.methods.registry import CORPUS_VECTORS, ENCODER, QUICK, TRAINED, method_named
from ned_builder.project.folder import Dataset
from ned_builder.project.parameters.methods import EmbedParameters, RankParameters, TrainParameters
from ned_builder.release.stage import RELEASE
from ned_builder.runner.checksums import remembered_checksums
from ned_builder.runner.stage import Stage

DEFAULT_PROTOCOL = "strict"


def encoder_folder(dataset: Dataset, encoder: str) -> Path | None:
    """The folder that `encoder` names; None for a name on the hub."""
    folder = dataset.project.root / Path(encoder).expanduser()
    return folder if Path(encoder).is_absolute() or folder.is_dir() else None


def encoder_checksums(dataset: Dataset, parameters: EmbedParameters) -> dict[str, str]:
    folder = encoder_folder(dataset, parameters.encoder)
    return {"the encoder": fingerprint([*remembered_checksums(dataset, folder).values()])} if folder else {}


VECTORS: Stage[EmbedParameters] = Stage(
    name="vectors",
    command="embed",
    version=1,
    outputs=("vectors",),
    configured=lambda dataset: dataset.settings.embed,
    needs=lambda parameters: [RELEASE],
    checksums=encoder_checksums,
)


def model_stage(name: str, protocol: str) -> Stage[TrainParameters]:
    return Stage(
        name=f"model-{protocol}-{name}",
        command=_command("train", name, protocol),
        version=method_named(name).version,
        outputs=(f"models/{protocol}/{name}",),
        configured=lambda dataset: dataset.settings.train,
        needs=lambda parameters: _sources(name),
    )


def ranking_stage(name: str, protocol: str, split: str = "test") -> Stage[RankParameters]:
    method = method_named(name)
    return Stage(
        name=f"ranking-{protocol}-{split}-{name}",
        command=_command("evaluate", name, protocol),
        version=method.version,
        outputs=(f"rankings/{protocol}/{split}/{name}",),
        configured=default_ranking,
        needs=lambda parameters: [model_stage(name, protocol)] if method.train else _sources(name),
        ignores=tuple(RankParameters.model_fields.keys() - heeded_parameters(name)),
    )


def heeded_parameters(name: str) -> set[str]:
    method = method_named(name)
    of_vectors = ("window", "dimensions", "epochs", "seed") if method.vectors in CORPUS_VECTORS else ()
    return {"pool", *of_vectors, *method.heeds}


def default_ranking(dataset: Dataset) -> RankParameters:
    """Every method ranks the pool that `embed` chose, so that the rows of a table can be compared."""
    return RankParameters(pool=VECTORS.parameters(dataset).pool)


def _sources(name: str) -> list[Stage[Any]]:
    method = method_named(name)
    corpus = [CANDIDATES] if method.needs_corpus else []
    return [*corpus, VECTORS if method.vectors == ENCODER else RELEASE]


def _command(verb: str, name: str, protocol: str) -> str:
    method = "" if name in QUICK else f" --method {name}"
    return verb + method + ("" if protocol == DEFAULT_PROTOCOL else f" --protocol {protocol}")


# What `run --validate` makes.
MODELS = tuple(model_stage(name, DEFAULT_PROTOCOL) for name in TRAINED if name in QUICK)
RESULTS = tuple(ranking_stage(name, DEFAULT_PROTOCOL) for name in QUICK)
