import io
import random
from collections import Counter

import numpy as np
import pyarrow.parquet as pq
import pytest

from ned_builder.candidates import database
from ned_builder.candidates.extract import extract_candidates
from ned_builder.candidates.passes import Job
from ned_builder.candidates.stage import CANDIDATES, SHIPPED_WEIGHTS
from ned_builder.candidates.weights import Weights
from ned_builder.errors import NedError
from ned_builder.files import files_under, remove
from ned_builder.project import tables
from ned_builder.project.folder import Project
from ned_builder.runner.workers import Workers

SOURCES = (
    {"Metals": ["Copper is mined near Oakby."] * 5},
    {"Trade": ["Zoë sells copper in Oakby."] * 5 + ["The price of copper is high."]},
    {"Silence": ["It is."]},
)


@pytest.fixture
def dataset(project, ingest):
    ingest(*SOURCES)
    return Project.open(project.root).dataset()


def contents(dataset):
    files = [*files_under(dataset.build / "mentions"), dataset.build / "candidates.parquet"]
    return {file.name: file.read_bytes() for file in files}


def test_the_threshold_is_inclusive_and_counts_every_shard(dataset, ned_build, rows):
    printed = ned_build("extract-candidates", "--workers", 1)
    assert rows("candidates.parquet") == [{"name": "copper", "frequency": 11}]
    assert "12 sentences" in printed
    assert "dropped 3 phrases with a frequency under 11" in printed


def test_the_tables_are_as_documented(dataset, ned_build, rows):
    ned_build("extract-candidates", "--min-frequency", 1, "--workers", 1)
    mentions, sentences = (files_under(dataset.build / name) for name in ("mentions", "corpus/sentences"))
    assert [file.name for file in mentions] == [file.name for file in sentences]
    assert all(pq.read_schema(file) == tables.MENTIONS for file in mentions)
    assert pq.read_schema(dataset.build / "candidates.parquet") == tables.CANDIDATES
    texts = {row["sentence_id"]: row["text"] for row in rows("corpus/sentences")}
    for row in rows("mentions"):
        assert texts[row["sentence_id"]][row["start"] : row["end"]].lower() == row["name"].lower()
    counted = Counter(row["name"] for row in rows("mentions"))
    assert [tuple(row.values()) for row in rows("candidates.parquet")] == counted.most_common()


def test_a_new_threshold_is_only_a_recount(dataset, ned_build, rows, monkeypatch):
    ned_build("extract-candidates", "--workers", 1)
    monkeypatch.delattr(Job, "find_mentions")
    assert "2 candidates" in ned_build("extract-candidates", "--min-frequency", 10)
    assert "up to date" in ned_build("extract-candidates", "--min-frequency", 10)
    assert "No phrase has a frequency over 11" in ned_build("extract-candidates", "--min-frequency", 12)
    assert rows("candidates.parquet") == []


def test_the_number_of_workers_changes_nothing(dataset):
    extract_candidates(dataset, workers=Workers(1))
    alone = contents(dataset)
    remove(CANDIDATES.stamp_path(dataset))
    remove(dataset.build / "mentions")
    assert not extract_candidates(dataset, workers=Workers(2, start_method="spawn")).up_to_date
    assert contents(dataset) == alone


@pytest.mark.parametrize("least", [1, 11, 12])
def test_counting_in_parts_changes_nothing(project, ingest, ned_build, monkeypatch, least):
    hague = ["The Hague is near Oakby.", "Zoë saw Gone with the Wind in The Hague."] * 3
    ingest(*SOURCES, {"The Hague": hague, "Gone with the Wind (film)": hague})
    dataset, command = Project.open(project.root).dataset(), ("extract-candidates", "--min-frequency", least)
    whole = ned_build(*command, "--workers", 1), contents(dataset)
    remove(CANDIDATES.stamp_path(dataset))
    remove(dataset.build / "mentions")
    monkeypatch.setattr(database, "part_count", lambda files, row_bytes: 5)
    assert (ned_build(*command, "--workers", 1), contents(dataset)) == whole


def test_a_rerun_keeps_the_finished_shards(dataset, rows, monkeypatch):
    find, seen = Job.find_mentions, []

    def find_mentions(job, shard):
        seen.append(shard)
        if len(seen) == 2:
            raise KeyboardInterrupt
        return find(job, shard)

    monkeypatch.setattr(Job, "find_mentions", find_mentions)
    with pytest.raises(KeyboardInterrupt):
        extract_candidates(dataset, workers=Workers(1))
    assert not (dataset.build / "mentions").exists()
    extract_candidates(dataset, workers=Workers(1))
    assert seen.count(seen[0]) == 1
    assert rows("candidates.parquet") == [{"name": "copper", "frequency": 11}]


@pytest.mark.parametrize("name", ["it's [1]", "name=x"])
def test_a_folder_may_have_any_name(dataset, name):
    moved = dataset.project.root.rename(dataset.project.root.with_name(name))
    assert extract_candidates(Project.open(moved).dataset(), workers=Workers(1)).wrote["candidates"] == 1


def test_counting_that_outgrows_its_memory_says_so(dataset, ned_build, monkeypatch):
    monkeypatch.setattr(database, "MEMORY_LIMIT", "100KB")
    assert "Memory ran out" in ned_build("extract-candidates", "--workers", 1, exit_code=1)


@pytest.mark.parametrize(("language", "noted"), [("de", True), ("en", False), ("en-GB", False)])
def test_a_wiki_in_another_language_is_sent_to_its_own_pipeline(ned_build, tmp_path, language, noted):
    page = "<page><title>Rain</title><ns>0</ns><id>1</id><revision><text>Rain fell.</text></revision></page>"
    (dump := tmp_path / "dump.xml").write_text(f'<mediawiki xml:lang="{language}">{page}</mediawiki>')
    ned_build("ingest", dump, "--workers", 1)
    assert ("--pipeline" in ned_build("extract-candidates", "--workers", 1)) == noted


def test_a_missing_corpus_names_its_command(ned_build):
    assert "ned-build ingest" in ned_build("extract-candidates", exit_code=1)


def test_missing_weights_are_named(dataset, ned_build):
    assert "mine.npz does not exist" in ned_build("extract-candidates", "--weights", "mine.npz", exit_code=1)


def test_the_shipped_weights_are_small():
    assert SHIPPED_WEIGHTS.stat().st_size < 10_000_000


def test_damaged_weights_are_refused(tmp_path):
    with np.load(SHIPPED_WEIGHTS) as arrays:
        small = {name: array[:40] for name, array in arrays.items()}
    misfit, pickled, choose = io.BytesIO(), io.BytesIO(), random.Random(0)
    np.savez_compressed(misfit, **small)
    np.savez(pickled, **small | {"words": np.array([print], object)})
    files = [b"", b"text", misfit.getvalue(), pickled.getvalue()]
    for _ in range(200):
        damaged = bytearray(misfit.getvalue())
        damaged[choose.choice([choose.randrange(len(damaged)), -choose.randrange(1, 500)])] = (
            choose.randrange(256)
        )
        files.append(damaged)
    for number, content in enumerate(files):
        (path := tmp_path / f"{number}.npz").write_bytes(content)
        with pytest.raises(NedError, match="train-extractor"):
            Weights.read(path)
