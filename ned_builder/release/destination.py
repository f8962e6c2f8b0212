"""Write into a folder that a person named, and never over what is there."""

import filecmp
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ned_builder.errors import NedError
from ned_builder.files import files_under
from ned_builder.release.layout import MANIFEST


@contextmanager
def new_files_in(out: Path) -> Iterator[Path]:
    """Yield a hidden folder, whose files move to `out` on success.

    `out` may hold hidden files, as a fresh clone of a Hub repository does, and any of the same files already.
    """
    if out.is_file():
        raise NedError(f"{out} is a file. Name a new folder with --out.")
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(".tmp", ".", out) as name:
        hidden = Path(name)
        yield hidden
        for present in files_under(out):
            new = hidden / present.relative_to(out)
            if not (new.is_file() and filecmp.cmp(present, new, shallow=False)):
                holds = (
                    "another release" if (out / MANIFEST).exists() else f"other files, such as {present.name}"
                )
                raise NedError(
                    f"{out} holds {holds}, and is never written over. Name a new folder with --out."
                )
        # The manifest goes last: a folder counts as a release only once it is whole.
        for new in sorted(files_under(hidden), key=lambda file: file.name == MANIFEST):
            target = out / new.relative_to(hidden)
            target.parent.mkdir(parents=True, exist_ok=True)
            new.replace(target)


def require_outside(release: Path | None, out: Path) -> None:
    if release and out.resolve().is_relative_to(release.resolve()):
        raise NedError(
            f"{out} is inside the release, which must stay as it is. Name another place with --out."
        )
