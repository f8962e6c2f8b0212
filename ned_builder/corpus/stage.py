"""What the corpus is made from."""

from pathlib import Path

from ned_builder.project.folder import Dataset
from ned_builder.project.toml_files import Table
from ned_builder.runner.checksums import remembered_checksums
from ned_builder.runner.stage import Stage

SOURCES_FILE = "sources.json"


def _source_checksums(dataset: Dataset, parameters: Table) -> dict[str, str]:
    return {
        f"{name} (source {position + 1})": checksum
        for position, source in enumerate(dataset.sources)
        for name, checksum in remembered_checksums(dataset, Path(source.path)).items()
    }


CORPUS: Stage[Table] = Stage(
    name="corpus",
    command="ingest",
    version=1,
    outputs=("corpus",),
    configured=lambda dataset: Table(),
    checksums=_source_checksums,
)
