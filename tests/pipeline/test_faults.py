"""Faults in the real stages. tests/runner/ has the signals and the moments that need a stage that waits."""

import resource
import shutil
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from ned_builder.cli import main
from ned_builder.pipeline.run import build_release
from ned_builder.project.folder import Project
from ned_builder.runner.workers import Workers
from tests.pipeline.towns import output_checksums
from tests.runner.kills import states_left_by_a_kill


def test_a_rerun_after_a_kill_gives_the_same_bytes(project, undisturbed, tmp_path):
    killed = states_left_by_a_kill(
        project.root, tmp_path / "killed", lambda: list(build_release(project.dataset(), Workers(1)))
    )
    assert len(killed) > 40
    for root in killed[3 :: len(killed) // 7]:
        assert output_checksums(root).items() <= undisturbed.items()
        list(build_release(Project.open(root).dataset(), Workers(1)))
        assert output_checksums(root) == undisturbed


@contextmanager
def room_for(size):
    """Writes fail past this file size, as on a full disk."""
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_full_disk_stops_each_stage_with_a_message(project, ned_build, undisturbed, workers):
    for command in ("ingest", "extract-candidates", "generate-samples", "release"):
        before = output_checksums(project.root)
        with room_for(1_200):
            output = ned_build(command, "--workers", workers, exit_code=1)
        assert "Free some disk space" in output and str(project.root) in output
        assert output_checksums(project.root) == before
        ned_build(command, "--workers", 1)
    assert output_checksums(project.root) == undisturbed


@pytest.mark.parametrize("output", ["corpus/sentences", "mentions", "samples/strict"])
def test_an_output_cut_short_is_never_taken_for_whole(project, ned_build, undisturbed, output):
    ned_build("run", "--workers", 1)
    build = project.dataset().build
    victim = min((build / output).iterdir())
    victim.write_bytes(victim.read_bytes()[:100])
    shutil.rmtree(build / "release")
    assert victim.name in ned_build("release", exit_code=1)
    ned_build("run", "--workers", 1)
    assert output_checksums(project.root) == undisturbed


def test_a_name_that_the_terminal_cannot_show_is_escaped(project):
    project.sheet_path("towns").write_text("entity,shire,is_walled\nŁódź,North,Łódź\n", encoding="utf-8")
    result = CliRunner("cp1252").invoke(
        main, ["-C", str(project.root), "sheets", "check"], catch_exceptions=False
    )
    assert result.exit_code == 1 and "\\u0141ód\\u017a" in result.stdout
