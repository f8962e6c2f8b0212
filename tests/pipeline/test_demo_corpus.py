import hashlib
import os
import zipfile

import pytest

from ned_builder.errors import NedError
from ned_builder.pipeline import demo_corpus

CONTENT = b"<mediawiki/>"


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """Where pip looks for gensim. It is given no index."""
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setattr(demo_corpus, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(demo_corpus, "EXCERPT_SHA256", hashlib.sha256(CONTENT).hexdigest())
    return tmp_path / "gensim-4.4.0-cp313-cp313-manylinux_2_28_x86_64.whl"


def publish(wheel, content):
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr(demo_corpus.EXCERPT, content)
        archive.writestr("gensim-4.4.0.dist-info/WHEEL", "Wheel-Version: 1.0")
        archive.writestr(
            "gensim-4.4.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: gensim\nVersion: 4.4.0"
        )


def test_the_excerpt_is_fetched_once_and_again_only_if_damaged(wheel):
    publish(wheel, CONTENT)
    demo_corpus.demo_excerpt().write_bytes(CONTENT[:5])
    assert demo_corpus.demo_excerpt().read_bytes() == CONTENT
    wheel.unlink()
    assert demo_corpus.demo_excerpt().read_bytes() == CONTENT


def test_other_content_is_not_kept(wheel, tmp_path):
    publish(wheel, b"other")
    with pytest.raises(NedError, match="holds another excerpt"):
        demo_corpus.demo_excerpt()
    assert not (tmp_path / "cache").exists()


def test_with_no_wheel_to_be_had_it_says_where_to_put_the_excerpt(wheel, tmp_path):
    with pytest.raises(NedError, match="No matching distribution") as raised:
        demo_corpus.demo_excerpt()
    assert str(tmp_path / "cache") in str(raised.value)
