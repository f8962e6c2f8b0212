"""Changes to ned.toml and ned.local.toml that keep a person's comments and layout."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomlkit

from ned_builder.files import write_text
from ned_builder.project.folder import LOCAL_FILE, SETTINGS_FILE, Dataset, Project, file_name
from ned_builder.project.settings import Source
from ned_builder.text_files import read_text


@contextmanager
def _dataset_table(path: Path, dataset: str) -> Iterator[Any]:
    document = tomlkit.parse(read_text(path) if path.exists() else "")
    datasets = document.setdefault("datasets", tomlkit.table(is_super_table=True))
    yield datasets.setdefault(file_name(dataset), {})
    write_text(path, tomlkit.dumps(document))


def set_sources(project: Project, dataset: str, sources: Sequence[Source]) -> Dataset:
    """Record a dataset's sources in ned.local.toml, and return the dataset as it then is."""
    with _dataset_table(project.root / LOCAL_FILE, dataset) as table:
        table["sources"] = [source.model_dump(exclude_none=True) for source in sources]
    return Project.open(project.root).dataset(dataset)


def add_class(dataset: Dataset, coarse_class: str) -> Dataset:
    """List a class under a dataset, unless the dataset takes every schema anyway."""
    named = dataset.settings.classes
    if named is not None and coarse_class not in named:
        with _dataset_table(dataset.project.root / SETTINGS_FILE, dataset.name) as table:
            table["classes"].append(file_name(coarse_class))
    return Project.open(dataset.project.root).dataset(dataset.name)
