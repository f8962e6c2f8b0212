"""What a release is made from."""

from ned_builder.files import fingerprint
from ned_builder.project.folder import Dataset
from ned_builder.project.parameters.release import ReleaseParameters
from ned_builder.runner.stage import Stage
from ned_builder.samples.stage import SAMPLES


def _licences(dataset: Dataset, parameters: ReleaseParameters) -> dict[str, str]:
    return {"licences": fingerprint([(source.licence, source.attribution) for source in dataset.sources])}


RELEASE: Stage[ReleaseParameters] = Stage(
    name="release",
    command="release",
    version=1,
    outputs=("release",),
    configured=lambda dataset: dataset.settings.release,
    needs=lambda parameters: [SAMPLES],
    checksums=_licences,
)
