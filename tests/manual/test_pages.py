"""The manual holds: its commands run, its links lead somewhere, and its reference is current."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ned_builder.pipeline.demo_corpus import demo_excerpt
from ned_builder.pipeline.run import build_release
from ned_builder.project.starter import init_project
from ned_builder.runner.workers import Workers
from tests.manual.command_reference import command_reference
from tests.methods.world import write_encoder

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SETTINGS = """
[datasets.wiki]
sources = ['{excerpt}']
classes = ["chemical_elements", "countries_and_dependencies"]
candidates.min_frequency = 3
samples.max_classes = 40
release.contexts = 2
embed = {{ encoder = '{encoder}', pool = 50 }}
train.steps = 5

[datasets.hp]
classes = ["harry_potter_characters"]

[datasets.oz]
classes = ["oz_characters"]
"""


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return [(language, code) for language, code in found if language in languages]


@pytest.fixture(scope="session")
def built_project(tmp_path_factory):
    """The shipped sheets and the demo's corpus, with sizes that keep every command quick."""
    settings = SETTINGS.format(
        excerpt=demo_excerpt(), encoder=write_encoder(tmp_path_factory.mktemp("encoder"))
    )
    project = init_project(tmp_path_factory.mktemp("manual"), settings=settings)
    list(build_release(project.dataset(), Workers(1)))
    return project.root


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh", "python")], ids=lambda page: page.name)
def test_a_pages_commands_run_in_order(page, built_project, tmp_path):
    script = "\n".join(
        code if language == "sh" else f"python - <<'END_OF_BLOCK'\n{code}END_OF_BLOCK"
        for language, code in blocks(page, "sh", "python")
    )
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "HF_HOME": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": "1",
    }
    folder = shutil.copytree(built_project, tmp_path / "project")
    done = subprocess.run(
        ["bash", "-euxc", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings], (
                name
            )


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_command_reference_is_current():
    assert (ROOT / "docs" / "commands.md").read_text(encoding="utf-8") == command_reference(), (
        "make reference"
    )
