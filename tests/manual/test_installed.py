"""A wheel, unpacked away from the clone, has all that `init` and `demo` need."""

import os
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

import ned_builder

ROOT = Path(__file__).parents[2]
COMMAND = """
from importlib.machinery import PathFinder
find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *rest: None if name in {absent!r} else find(name, *rest)
import ned_builder.cli
assert ned_builder.__file__.startswith({site!r})
ned_builder.cli.main()
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(site), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(site)

    def run(*words, absent=(), **environment):
        command = [sys.executable, "-c", COMMAND.format(absent=absent, site=str(site)), *map(str, words)]
        done = subprocess.run(command, cwd=site, env=os.environ | environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_init_gives_every_shipped_sheet(installed, tmp_path):
    installed("init", tmp_path)
    for shipped in (ROOT / "ned.toml", *ROOT.glob("schemas/*.toml"), *ROOT.glob("annotations/*.csv")):
        assert (tmp_path / shipped.relative_to(ROOT)).read_bytes() == shipped.read_bytes()


def test_the_demo_without_pytorch_and_then_without_the_hub(installed, tmp_path):
    demo = tmp_path / "demo"
    without_pytorch = installed("demo", demo, "--workers", 1, absent=("torch", "transformers", "spacy"))
    assert len(ned_builder.load(demo / "build" / "demo" / "release").test) > 100

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}", "HF_HOME": str(tmp_path / "hub")}
        without_hub = installed("demo", demo, "--workers", 1, HF_HUB_CACHE=hub["HF_HOME"], **hub)

    assert "ingest: up to date" in without_hub
    for output, remedy in ((without_pytorch, 'pip install ".[model]"'), (without_hub, "--encoder")):
        assert "passes every check" in output and "A sample: " in output and "\nclass-prior " in output
        last_line = output.splitlines()[-1]
        assert last_line.startswith("Skipped embed") and remedy in last_line
