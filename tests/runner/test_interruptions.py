import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from ned_builder.errors import NedError
from ned_builder.files import files_under
from ned_builder.project.folder import Project
from tests.runner import toy
from tests.runner.kills import states_left_by_a_kill


def outputs(root):
    build = root / "build" / "wiki"
    return [file.read_text() for name in toy.TOY.outputs for file in files_under(build / name)]


def whole(seed):
    return [*(f"{seed} {number}" for number in range(4)), str(6 + 4 * seed)]


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def held(project):
    """Start the toy stage in its own process group, and return once two shards are done and one waits."""
    started = []

    def start(workers):
        (project.root / "hold").touch()
        process = subprocess.Popen(
            [sys.executable, "-c", "from tests.runner.toy import main; main()", f"--workers={workers}"],
            cwd=project.root,
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        started.append(process)
        wait_for(lambda: (project.root / "waiting").exists() and len([*project.root.rglob("[01].json")]) == 2)
        (project.root / "hold").unlink()
        return process

    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def assert_a_rerun_keeps_finished_shards(root):
    assert outputs(root) == []
    toy.build(root)
    started = (root / "started").read_text().split()
    assert [started.count(number) for number in "012"] == [1, 1, 2]
    assert outputs(root) == whole(0)


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c(project, held, workers):
    process = held(workers)
    os.killpg(process.pid, signal.SIGINT)
    message = process.communicate(timeout=20)[1]
    assert process.returncode == 130 and "Interrupted" in message and "Traceback" not in message
    assert_a_rerun_keeps_finished_shards(project.root)


def test_a_killed_command_leaves_no_worker_and_no_lock(project, held):
    process = held(2)
    workers = psutil.Process(process.pid).children()
    process.kill()
    process.communicate(timeout=20)
    assert len(workers) == 2
    wait_for(lambda: not any(map(is_alive, workers)))
    assert_a_rerun_keeps_finished_shards(project.root)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_lost_worker(project, held):
    process = held(2)
    os.kill(int((project.root / "waiting").read_text()), signal.SIGKILL)
    message = process.communicate(timeout=20)[1]
    assert process.returncode == 1 and "A worker process died" in message and "Traceback" not in message
    assert_a_rerun_keeps_finished_shards(project.root)


def test_a_second_command_is_refused_but_status_answers(project, held, ned_build):
    held(1)
    with pytest.raises(NedError, match="Another ned-build command is writing"):
        toy.build(project.root)
    assert "not built" in ned_build("status")


@pytest.mark.parametrize("seed_after", [0, 1])
def test_a_kill_at_any_moment_of_a_rebuild(project, tmp_path, seed_after):
    toy.build(project.root, seed=0)
    killed = states_left_by_a_kill(project.root, tmp_path / "killed", lambda: toy.build(project.root, seed=1))
    assert len(killed) > 20
    for root in killed:
        dataset = Project.open(root).dataset()
        with suppress(NedError):
            seed = toy.TOY.require(dataset).parameters["seed"]
            assert outputs(root) == whole(seed)
        toy.build(root, seed=seed_after)
        assert outputs(root) == whole(seed_after)
        toy.build(root, seed=1 - seed_after)
        assert outputs(root) == whole(1 - seed_after)
        assert not [*root.rglob(".*.tmp")]
