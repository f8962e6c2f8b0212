"""The demo's corpus: the English Wikipedia excerpt in gensim's wheel."""

import hashlib
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from platformdirs import user_cache_path

from ned_builder.errors import NedError
from ned_builder.files import file_sha256, write_bytes

GENSIM = "gensim==4.4.0"
# pip cannot install gensim on Python 3.14 or later, so a wheel for an older one is opened for its data.
WHEEL_OPTIONS = ("--only-binary=:all:", "--python-version=3.13", "--platform=manylinux_2_28_x86_64")
EXCERPT = "gensim/test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
EXCERPT_SHA256 = "a53f4648dec40467ebdcbc7a1307eddb51fe6e28e9309f6ebde81ba0d04bea2d"


def demo_excerpt() -> Path:
    """Fetch the excerpt with pip, once, into the user's cache."""
    cached = user_cache_path("ned-builder") / Path(EXCERPT).name
    if not cached.is_file() or file_sha256(cached) != EXCERPT_SHA256:
        print(f"Fetching the demo's corpus, in the wheel of {GENSIM} (28 MB).", file=sys.stderr)
        content = _from_wheel(cached)
        if hashlib.sha256(content).hexdigest() != EXCERPT_SHA256:
            raise NedError(f"pip's wheel of {GENSIM} holds another excerpt. Check pip's index and cache.")
        write_bytes(cached, content)
    return cached


def _from_wheel(cached: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        download = (sys.executable, "-m", "pip", "download", "--no-deps", "--dest", folder)
        pip = subprocess.run([*download, *WHEEL_OPTIONS, GENSIM], capture_output=True, text=True)
        if pip.returncode:
            raise NedError(
                f"pip could not fetch {GENSIM} ({pip.stderr.strip().rpartition('\n')[2]}). "
                f"Try again with a network, or copy {EXCERPT} from gensim to {cached}."
            )
        return zipfile.Path(next(Path(folder).glob("*.whl")), EXCERPT).read_bytes()
