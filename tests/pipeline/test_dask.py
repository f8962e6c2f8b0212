import json
import signal
import socket
import subprocess
import sys

import pytest

from tests.methods.world import run_in, write_encoder
from tests.pipeline.towns import OUTPUTS, output_checksums, towns_project

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
DIES_IN_ITS_FIRST_SHARD = """
import os, signal
from ned_builder.runner import shards
shards.write_json = lambda *arguments: os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, a sound worker, and one that is killed with a shard's files written."""
    from distributed import Client

    def dask(*words):
        command = [sys.executable, "-m", "dask", *words, *LOOPBACK, "--scheduler-file", str(contact)]
        return subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)

    contact = tmp_path / "scheduler.json"
    (tmp_path / "doom.py").write_text(DIES_IN_ITS_FIRST_SHARD)
    worker = ("worker", "--nthreads", "1", "--no-nanny")
    processes = [dask("scheduler", "--port", "0"), dask(*worker), dask(*worker, "--preload", "doom.py")]
    try:
        with Client(scheduler_file=str(contact), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads(contact.read_text())["address"], processes[-1]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_bytes_of_a_local_run(tmp_path, cluster):
    address, doomed = cluster
    (tmp_path / "encoder").mkdir()
    settings = f"embed.encoder = '{write_encoder(tmp_path / 'encoder')}'\n"
    found = []
    for name, where in (("local", ("--workers", 1)), ("cluster", ("--scheduler", address))):
        dataset = towns_project(tmp_path / name, settings)
        run_in(dataset, "run", *where)
        run_in(dataset, "embed", *where)
        found.append(output_checksums(dataset.project.root, (*OUTPUTS, "vectors")))
    assert doomed.poll() == -signal.SIGKILL
    assert found[0] == found[1] and any(name.startswith("vectors") for name in found[0])


def test_a_scheduler_that_is_not_there(ned_build, monkeypatch):
    monkeypatch.setattr("ned_builder.runner.workers.CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert f"No Dask scheduler answers at {address}" in ned_build(
            "ingest", "--scheduler", address, exit_code=1
        )
