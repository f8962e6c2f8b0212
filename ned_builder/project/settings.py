"""The layout of ned.toml and ned.local.toml."""

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from ned_builder.project.parameters.candidates import CandidateParameters
from ned_builder.project.parameters.methods import EmbedParameters, TrainParameters
from ned_builder.project.parameters.release import ReleaseParameters
from ned_builder.project.parameters.samples import SampleParameters
from ned_builder.project.toml_files import Table


def plain_name(name: str) -> str:
    """Dataset and class names become file names, so they must not lead to another folder."""
    if not re.fullmatch(r"\w[\w-]{0,99}", name):
        raise ValueError(f"{name!r} cannot be a name. Use up to 100 letters, digits, _ and -.")
    return name


Name = Annotated[str, AfterValidator(plain_name)]


class Source(Table):
    """A corpus file or folder. A relative path starts at the project folder."""

    path: str = Field(min_length=1)
    licence: str | None = None
    attribution: str | None = None


Sources = tuple[
    Annotated[Source, BeforeValidator(lambda given: {"path": given} if isinstance(given, str) else given)],
    ...,
]


class DatasetSettings(Table):
    sources: Sources = ()
    licence: str | None = None
    classes: tuple[Name, ...] | None = None
    candidates: CandidateParameters = Field(default_factory=CandidateParameters)
    samples: SampleParameters = Field(default_factory=SampleParameters)
    release: ReleaseParameters = Field(default_factory=ReleaseParameters)
    embed: EmbedParameters = Field(default_factory=EmbedParameters)
    train: TrainParameters = Field(default_factory=TrainParameters)


class Settings(Table):
    contact: str | None = None
    api: str = "https://en.wikipedia.org/w/api.php"
    wikidata_api: str = "https://www.wikidata.org/w/api.php"
    datasets: dict[Name, DatasetSettings] = Field(default_factory=dict)


class LocalDataset(Table):
    sources: Sources = ()


class LocalSettings(Table):
    """What belongs to one machine or person, and so stays out of git."""

    contact: str | None = None
    datasets: dict[Name, LocalDataset] = Field(default_factory=dict)
