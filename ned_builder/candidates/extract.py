"""The `extract-candidates` stage: sentences to mentions, and mentions to counted candidates."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import feather

from ned_builder.candidates.database import database, grouped_in_parts
from ned_builder.candidates.passes import Job
from ned_builder.candidates.spelling import decide, usage_of_known
from ned_builder.candidates.stage import CANDIDATES, MENTIONS, spacy_pipeline, weights_path
from ned_builder.candidates.titles import gazetteer_of, telling_titles
from ned_builder.candidates.weights import Weights
from ned_builder.corpus.stage import SOURCES_FILE
from ned_builder.files import atomic, files_under
from ned_builder.project import tables
from ned_builder.project.folder import Dataset
from ned_builder.project.parameters.candidates import CandidateParameters
from ned_builder.runner.build import build_stage
from ned_builder.runner.lock import locked
from ned_builder.runner.shards import Shard, run_shards
from ned_builder.runner.summary import Summary
from ned_builder.runner.workers import Workers

ENGLISH = ("en", "simple")
KNOWN_USAGE = "known.parquet"
# Rare phrases fall into a row without a name, so that one reading gives their number too.
COUNT = """
    WITH counts AS (
        SELECT name AS phrase, count(*) AS mentions FROM parquet($files)
        WHERE in_part(name, $part, $parts) GROUP BY name
    )
    SELECT if(mentions >= $least, phrase, NULL) AS name, max(mentions) AS frequency, count(*) AS phrases
    FROM counts GROUP BY name
"""
COUNT_ROW_BYTES = 25


def extract_candidates(
    dataset: Dataset, parameters: CandidateParameters | None = None, workers: Workers | None = None
) -> Summary:
    chosen, workers = parameters or CANDIDATES.configured(dataset), workers or Workers()
    with locked(dataset.build):
        found = build_stage(MENTIONS, dataset, chosen, lambda folder: _find(dataset, chosen, workers, folder))
        counted = build_stage(
            CANDIDATES, dataset, chosen, lambda folder: _count(dataset, chosen.min_frequency, workers, folder)
        )
    recounted = found.up_to_date and not counted.up_to_date
    summary = Summary(read=found.wrote) if recounted else found
    summary.add(counted)
    return replace(summary, up_to_date=found.up_to_date and counted.up_to_date)


def _find(dataset: Dataset, parameters: CandidateParameters, workers: Workers, folder: Path) -> Summary:
    pipeline = spacy_pipeline(dataset, parameters) if parameters.extractor == "spacy" else None
    corpus = dataset.build / "corpus"
    job = Job(corpus, folder, weights_path(dataset, parameters), pipeline, parameters.plain_chunks)
    job.extractor()  # A missing model is reported before any long step.
    sizes = {file.name: pq.read_metadata(file).num_rows for file in files_under(corpus / "sentences")}
    summary = Summary()
    if not (parameters.pipeline or parameters.weights):
        summary.notes.extend(_notes_on_other_languages(corpus))

    def run_pass(function: Callable[[str], Any], description: str) -> None:
        shards = [Shard(f"{function.__name__}-{name}", name, size) for name, size in sizes.items()]
        total = sum(sizes.values())
        for result in run_shards(
            function, shards, folder, workers, description=description, total=total, unit=" sentences"
        ):
            summary.add(Summary.from_json(result))

    with database(folder, workers.count) as connection:
        known_names = pa.concat_arrays(
            [Weights.read(job.weights).known_names, telling_titles(connection, corpus)]
        )
    with atomic(job.gazetteer) as temporary:
        gazetteer_of(known_names).write(temporary)
    run_pass(job.find_mentions, "Finding phrases")
    with atomic(job.usage(KNOWN_USAGE)) as temporary:
        pq.write_table(usage_of_known(known_names), temporary)
    with database(folder, workers.count) as connection, atomic(job.verdicts) as temporary:
        verdicts = decide(connection, [job.usage(name) for name in (*sizes, KNOWN_USAGE)])
        feather.write_feather(verdicts, temporary, compression="uncompressed")
    run_pass(job.name_mentions, "Writing mentions")
    return summary


def _notes_on_other_languages(corpus: Path) -> Iterator[str]:
    for source in json.loads((corpus / SOURCES_FILE).read_bytes()):
        if (language := source.get("language")) and language.partition("-")[0] not in ENGLISH:
            yield (
                f"{source['name']} is in the language {language!r}, and the default models read English. "
                "Name a spaCy pipeline for it with --pipeline."
            )


def _count(dataset: Dataset, least: int, workers: Workers, folder: Path) -> Summary:
    with database(folder, workers.count) as connection:
        files = files_under(dataset.build / "mentions")
        counts = grouped_in_parts(connection, COUNT, files, COUNT_ROW_BYTES, least=least)
    candidates = counts.drop_null().sort_by([("frequency", "descending"), ("name", "ascending")])
    with atomic(folder / "candidates.parquet") as temporary:
        pq.write_table(candidates.select(tables.CANDIDATES.names).cast(tables.CANDIDATES), temporary)
    summary = Summary()
    summary.wrote["candidates"] = len(candidates)
    if rare := counts.filter(counts["name"].is_null()).to_pylist():
        summary.dropped[f"phrases with a frequency under {least}"] = sum(part["phrases"] for part in rare)
        if not candidates:
            most = max(part["frequency"] for part in rare)
            summary.notes.append(
                f"No phrase has a frequency over {most}: lower --min-frequency, or add text."
            )
    return summary
