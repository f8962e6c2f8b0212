import shutil

import pytest

import ned_builder
from ned_builder.pipeline.plan import states
from ned_builder.pipeline.run import build_release
from ned_builder.runner.workers import Workers
from tests.pipeline.towns import output_checksums

STAGES = ["ingest", "extract-candidates", "generate-samples", "release"]


def redone(ned_build, *options):
    output = ned_build("run", "--workers", 1, *options).splitlines()
    return [stage for stage in STAGES if stage in output]


def stale(project):
    return [state.command for state in states(project.dataset())[:4] if state.state != "up to date"]


def test_run_redoes_only_what_is_stale_and_status_foretells_it(project, ned_build):
    assert stale(project) == redone(ned_build) == STAGES
    assert stale(project) == redone(ned_build) == []
    assert len(ned_builder.load(project.dataset().build / "release").test)

    sheet = project.sheet_path("towns")
    sheet.write_text(sheet.read_text().replace("North", "West"))
    assert "stale: annotations/towns.csv changed" in ned_build("status")
    assert stale(project) == redone(ned_build) == STAGES[2:]

    (project.dataset().build / "candidates.parquet").unlink()
    assert redone(ned_build) == ["extract-candidates"]

    (project.root / "book0.txt").touch()
    assert redone(ned_build) == []
    with (project.root / "book0.txt").open("a") as book:
        book.write("\n\nIt rained in Oakton.")
    assert stale(project) == redone(ned_build) == STAGES


def test_run_keeps_a_stages_last_options_until_ned_toml_changes_them(project, ned_build):
    ned_build("run", "--workers", 1)
    ned_build("extract-candidates", "--min-frequency", 3)
    assert redone(ned_build) == STAGES[2:]
    with (project.root / "ned.toml").open("a") as settings:
        settings.write("candidates.min_frequency = 5\n")
    assert redone(ned_build) == STAGES[1:]


def test_no_corpus_holds_only_while_the_dataset_has_no_sources(project, ned_build):
    assert redone(ned_build, "--no-corpus") == STAGES[2:]
    assert redone(ned_build) == STAGES
    (project.root / "ned.toml").write_text("[datasets.wiki]\nsamples.max_classes = 12\n")
    shutil.rmtree(project.root / "build")
    assert "ned-build ingest SOURCE" in ned_build("run", exit_code=1)
    assert redone(ned_build, "--no-corpus") == STAGES[2:]
    assert redone(ned_build) == []


@pytest.mark.parametrize("start_method", [None, "spawn"])
def test_two_workers_give_the_bytes_of_one(project, undisturbed, start_method):
    list(build_release(project.dataset(), Workers(2, start_method=start_method)))
    assert output_checksums(project.root) == undisturbed


def test_init_writes_over_nothing(tmp_path, ned_build):
    sheet = tmp_path / "mine" / "annotations" / "cities.csv"
    sheet.parent.mkdir(parents=True)
    sheet.write_text("entity\nOakton\n")
    ned_build("init", tmp_path / "mine")
    assert sheet.read_text() == "entity\nOakton\n" and sheet.with_name("animals.csv").exists()
    assert "a project folder already" in ned_build("init", tmp_path / "mine", exit_code=1)
