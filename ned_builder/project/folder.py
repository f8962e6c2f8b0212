"""A project folder and its datasets: what is set, and where everything lies."""

from dataclasses import dataclass
from pathlib import Path

from ned_builder.errors import NedError, did_you_mean
from ned_builder.project.schema import Schema
from ned_builder.project.settings import DatasetSettings, LocalSettings, Settings, Source, plain_name
from ned_builder.project.toml_files import read_toml

SETTINGS_FILE = "ned.toml"
LOCAL_FILE = "ned.local.toml"
DEFAULT_DATASET = "wiki"


def file_name(name: str) -> str:
    """Return a class's or dataset's name, refusing one that could lead outside its folder."""
    try:
        return plain_name(name)
    except ValueError as error:
        raise NedError(str(error)) from None


@dataclass(frozen=True)
class Project:
    root: Path
    settings: Settings
    local: LocalSettings

    @classmethod
    def open(cls, folder: Path | str = ".") -> Project:
        root = Path(folder).expanduser().resolve()
        if not (root / SETTINGS_FILE).is_file():
            raise NedError(
                f"{root} has no {SETTINGS_FILE}. Make a project folder with `ned-build init DIR`, "
                "then work inside it or name it with -C DIR."
            )
        local = (
            read_toml(root / LOCAL_FILE, LocalSettings) if (root / LOCAL_FILE).exists() else LocalSettings()
        )
        return cls(root, read_toml(root / SETTINGS_FILE, Settings), local)

    @property
    def contact(self) -> str | None:
        return self.local.contact or self.settings.contact

    @property
    def history(self) -> Path:
        return self.root / "history"

    @property
    def schema_names(self) -> list[str]:
        return sorted(path.stem for path in (self.root / "schemas").glob("[!.]*.toml"))

    def schema_path(self, coarse_class: str) -> Path:
        return self.root / "schemas" / f"{file_name(coarse_class)}.toml"

    def sheet_path(self, coarse_class: str) -> Path:
        return self.root / "annotations" / f"{file_name(coarse_class)}.csv"

    def schema(self, coarse_class: str) -> Schema:
        path = self.schema_path(coarse_class)
        if not path.is_file():
            raise NedError(
                f"{path} does not exist.{did_you_mean(coarse_class, self.schema_names)} "
                f"`ned-build sheets new {coarse_class}` writes it."
            )
        return read_toml(path, Schema)

    @property
    def dataset_names(self) -> set[str]:
        return {*self.settings.datasets, *self.local.datasets}

    @property
    def default_dataset(self) -> str:
        """A project's only dataset, or else `wiki`."""
        return min(self.dataset_names) if len(self.dataset_names) == 1 else DEFAULT_DATASET

    def dataset(self, name: str = DEFAULT_DATASET) -> Dataset:
        known = self.dataset_names
        if name not in known:
            raise NedError(
                f"{self.root / SETTINGS_FILE} has no dataset {name!r}.{did_you_mean(name, known)} "
                f"Choose one with -d ({', '.join(sorted(known)) or 'none yet'}), or add [datasets.{name}]."
            )
        return Dataset(self, name, self.settings.datasets.get(name) or DatasetSettings())


@dataclass(frozen=True)
class Dataset:
    project: Project
    name: str
    settings: DatasetSettings

    @property
    def classes(self) -> list[str]:
        named = self.settings.classes
        return self.project.schema_names if named is None else sorted(set(named))

    @property
    def sources(self) -> list[Source]:
        """The sources that `ingest` last set, or else ned.toml's, with absolute paths and their licences."""
        local = self.project.local.datasets.get(self.name)
        return [
            source.changed(
                path=str(self.project.root / Path(source.path).expanduser()),
                licence=source.licence or self.settings.licence,
            )
            for source in (local and local.sources) or self.settings.sources
        ]

    @property
    def build(self) -> Path:
        return self.project.root / "build" / self.name

    def command(self, words: str) -> str:
        """A command on this dataset, quoted for a message."""
        option = "" if self.name == self.project.default_dataset else f"-d {self.name} "
        return f"`ned-build {option}{words}`"
