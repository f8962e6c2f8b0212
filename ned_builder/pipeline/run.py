"""Run every stage that is stale, in order."""

from collections.abc import Iterator

from ned_builder.candidates.extract import extract_candidates
from ned_builder.candidates.stage import CANDIDATES
from ned_builder.corpus.ingest import ingest
from ned_builder.methods.stage import VECTORS
from ned_builder.pipeline.plan import sample_parameters
from ned_builder.project.folder import Dataset
from ned_builder.project.parameters.samples import SampleParameters
from ned_builder.release.stage import RELEASE
from ned_builder.release.writing import write_release
from ned_builder.runner.lock import locked
from ned_builder.runner.summary import Summary
from ned_builder.runner.workers import Workers
from ned_builder.samples.generate import generate_samples
lazy from ned_builder.methods.embedding import embed
lazy from ned_builder.methods.training import train

Steps = Iterator[tuple[str, Summary]]
"""Each stage's command and summary, as the stage ends."""


def build_corpus(dataset: Dataset, workers: Workers) -> Steps:
    yield "ingest", ingest(dataset, workers)
    yield "extract-candidates", extract_candidates(dataset, CANDIDATES.parameters(dataset), workers)


def build_from_sheets(dataset: Dataset, parameters: SampleParameters, workers: Workers) -> Steps:
    yield "generate-samples", generate_samples(dataset, parameters, workers)
    yield "release", write_release(dataset, RELEASE.parameters(dataset), workers)


def build_release(dataset: Dataset, workers: Workers, *, no_corpus: bool | None = None) -> Steps:
    parameters = sample_parameters(dataset).changed(no_corpus=no_corpus)
    with locked(dataset.build):
        if not parameters.no_corpus:
            yield from build_corpus(dataset, workers)
        yield from build_from_sheets(dataset, parameters, workers)


def fit_methods(dataset: Dataset, workers: Workers) -> Steps:
    yield "embed", embed(dataset, VECTORS.parameters(dataset), workers)
    for method, summary in train(dataset, workers=workers).items():
        yield f"train {method}", summary
