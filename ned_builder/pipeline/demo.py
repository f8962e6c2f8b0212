"""A small real project: the English Wikipedia excerpt that gensim ships, and the shipped sheets."""

from dataclasses import replace
from pathlib import Path

import tomlkit

from ned_builder.pipeline.demo_corpus import demo_excerpt
from ned_builder.pipeline.plan import sample_parameters
from ned_builder.pipeline.run import Steps, build_corpus, build_from_sheets
from ned_builder.project.editing import set_sources
from ned_builder.project.folder import SETTINGS_FILE, Dataset, Project
from ned_builder.project.settings import Source
from ned_builder.project.starter import init_project, starter_project
from ned_builder.runner.workers import Workers
from ned_builder.sheets.editing import remember_sheets
from ned_builder.sheets.importing_members import import_classes

DATASET = "demo"
MIN_FREQUENCY = 3
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def demo_dataset(folder: Path) -> Dataset:
    """Make the demo project, or open it as its user left it."""
    if (folder / SETTINGS_FILE).exists() and DATASET in (project := Project.open(folder)).dataset_names:
        if any(Path(source.path).exists() for source in project.dataset(DATASET).sources):
            return project.dataset(DATASET)
    else:
        project = init_project(folder, settings=_settings())
        remember_sheets(project)
    excerpt = Source(path=str(demo_excerpt()), licence="CC BY-SA 3.0", attribution="Wikipedia contributors")
    return set_sources(project, DATASET, [excerpt])


def demo_steps(dataset: Dataset, workers: Workers) -> Steps:
    """Every stage up to the release, with `import-classes`, which `run` leaves to a person."""
    yield from build_corpus(dataset, workers)
    # Its notes would name the many list pages that so small an excerpt lacks.
    yield "import-classes", replace(import_classes(dataset), notes=[])
    yield from build_from_sheets(dataset, sample_parameters(dataset), workers)


def _settings() -> str:
    wiki = starter_project().dataset()
    dataset = {
        "classes": tomlkit.item(wiki.classes).multiline(True),
        "candidates": {"min_frequency": MIN_FREQUENCY},
        "release": {"licence": wiki.settings.release.licence},
        "embed": {"encoder": ENCODER},
    }
    return tomlkit.dumps({"datasets": {DATASET: dataset}})
