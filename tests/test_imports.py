import ast
import subprocess
import sys
from pathlib import Path

import ned_builder

PACKAGE = Path(ned_builder.__file__).parent
# A module at the top of the package is below all of these.
LAYERS = [
    *("project", "runner", "wiki", "corpus", "candidates", "classes", "sheets"),
    *("samples", "release", "evaluation", "methods", "pipeline", "cli"),
]


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layer(name):
    return LAYERS.index(name) if name in LAYERS else -1


def test_imports_point_one_way():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)
    upward = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for path in PACKAGE.rglob("*.py")
        if path not in (PACKAGE / "__init__.py", PACKAGE / "__main__.py")
        for name in imported_by(path)
        if name.startswith("ned_builder.")
        and layer(name.split(".")[1]) > layer(path.relative_to(PACKAGE).parts[0])
    ]
    assert upward == []


def test_the_encoder_the_command_line_and_the_cluster_each_have_one_home():
    homes = {"transformers": "methods", "click": "cli", "distributed": "runner"}
    strays = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for path in PACKAGE.rglob("*.py")
        for name in imported_by(path)
        if homes.get(name.split(".")[0]) not in (None, path.relative_to(PACKAGE).parts[0])
    ]
    assert strays == []


def test_help_and_status_load_no_heavy_library(project):
    script = (
        "import sys; from ned_builder.cli import main\n"
        "for words in (['--help'], ['sheets', '--help'], ['status']): main(words, standalone_mode=False)\n"
        "print({'numpy', 'pandas', 'pyarrow', 'duckdb', 'spacy', 'torch', 'requests'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=project.root, text=True)
    assert output.splitlines()[-1] == "set()"
