"""The ned.toml, schemas and sheets that ship with the package, and new project folders made of them."""

from pathlib import Path

from ned_builder.errors import NedError
from ned_builder.files import write_bytes, write_text
from ned_builder.project.folder import LOCAL_FILE, SETTINGS_FILE, Project


def starter_project() -> Project:
    """The shipped project. Read it, and write nothing into it."""
    package = Path(__file__).resolve().parent.parent
    # A wheel carries the files inside the package; in a clone they lie beside it.
    return Project.open(package / "starter" if (package / "starter").is_dir() else package.parent)


def init_project(folder: Path, *, empty: bool = False, settings: str | None = None) -> Project:
    """Make a project folder. A file that is already there is never written over."""
    if (folder / SETTINGS_FILE).exists():
        raise NedError(f"{folder} is a project folder already. Name a new one.")
    starter = starter_project().root
    shipped = [] if empty else [*starter.glob("schemas/*.toml"), *starter.glob("annotations/*.csv")]
    for name in ("schemas", "annotations"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for path in shipped:
        if not (target := folder / path.relative_to(starter)).exists():
            write_bytes(target, path.read_bytes())
    ignore = folder / ".gitignore"
    ignored = ignore.read_bytes().splitlines() if ignore.exists() else []
    wanted = [
        line for line in (b"/build/", b"/dumps/", b"/handouts/", LOCAL_FILE.encode()) if line not in ignored
    ]
    write_bytes(ignore, b"\n".join([*ignored, *wanted, b""]))
    # Written last: a folder counts as a project only once it is whole.
    usual = "[datasets.wiki]\n" if empty else (starter / SETTINGS_FILE).read_text(encoding="utf-8")
    write_text(folder / SETTINGS_FILE, settings or usual)
    return Project.open(folder)
