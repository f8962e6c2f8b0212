"""What the samples are made from."""

from ned_builder.candidates.stage import CANDIDATES
from ned_builder.files import file_sha256, files_under
from ned_builder.project.folder import Dataset
from ned_builder.project.parameters.samples import SampleParameters
from ned_builder.runner.stage import Stage


def _sheet_checksums(dataset: Dataset, parameters: SampleParameters) -> dict[str, str]:
    project = dataset.project
    return {
        file.relative_to(project.root).as_posix(): file_sha256(file)
        for name in dataset.classes
        for path in (project.schema_path(name), project.sheet_path(name), project.history / name)
        for file in files_under(path)
    }


SAMPLES: Stage[SampleParameters] = Stage(
    name="samples",
    command="generate-samples",
    version=1,
    outputs=("samples",),
    configured=lambda dataset: dataset.settings.samples,
    needs=lambda parameters: [] if parameters.no_corpus else [CANDIDATES],
    checksums=_sheet_checksums,
)
