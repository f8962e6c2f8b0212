import bz2
import gzip
import random
import subprocess
import sys

import pytest

from ned_builder.corpus.batch import Batch
from ned_builder.corpus.kinds import Kind, kind_of
from ned_builder.corpus.sentence_table import sentence_table
from ned_builder.corpus.streams import MAX_RECORD_BYTES, Stream
from ned_builder.errors import NedError
from ned_builder.wiki.dumps import MAX_PAGE_CHARACTERS
from tests.corpus.samples import HEADER, dump, epub_members, json_lines, page, parquet, towns, zipped

CAPPED = """
import resource, runpy
resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
runpy.run_module("ned_builder", run_name="__main__")
"""
MEGABYTE = b"a" * 1_000_000
ARTICLE = {"title": "Oakby", "text": "It lies on the Lune. It floods."}
SOURCES = {
    "a.xml": dump(*towns(3), page("Can", "#REDIRECT [[Tin]]")),
    "a.xml.bz2": bz2.compress(dump(*towns(3))),
    "a.xml.gz": gzip.compress(dump(*towns(3)), mtime=0),
    "a.jsonl": json_lines(ARTICLE, ARTICLE),
    "a.parquet": parquet(ARTICLE, ARTICLE),
    "sentences.json": json_lines({"tokens": ["In", "Oakby"], "entityMentions": [{"start": 1, "end": 1}]}) * 3,
    "wiki_00": b'<doc id="1" title="Oakby">\nOakby\n\nIt lies on the Lune.\n</doc>\n' * 3,
    "a.txt": "Chapter 1\n\nRain _fell_ on\nthe weir.\n\n[Illustration]".encode("utf-16"),
    "a.epub": zipped(epub_members("<p>Rain fell.</p>", "<h1>Two</h1><p>It stopped.</p>")),
}
PAST_THE_LIMITS = {
    "long-page.xml": (lambda: dump(page("Long", "a" * (MAX_PAGE_CHARACTERS + 1))), "8,000,000 characters"),
    "endless-page.gz": (
        lambda: gzip.compress(HEADER.encode() + b"<page>") + gzip.compress(MEGABYTE) * 3000,
        "32,000,000",
    ),
    "endless-book.bz2": (lambda: bz2.compress(MEGABYTE) * 3000, "limit"),
    "many-pages.gz": (
        lambda: (
            gzip.compress(HEADER.encode()) + gzip.compress(page("Space", " " * 1_000_000, 1).encode()) * 200
        ),
        "200 times",
    ),
    "large.epub": (lambda: zipped(epub_members("a" * MAX_RECORD_BYTES)), "32,000,000"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs resource limits")
@pytest.mark.parametrize("name", PAST_THE_LIMITS)
def test_input_past_a_limit_is_refused_within_a_gigabyte_and_seconds(project, name):
    make, limit = PAST_THE_LIMITS[name]
    (source := project.root / name).write_bytes(make())
    command = [sys.executable, "-c", CAPPED, "-C", project.root, "ingest", source, "--workers", "1"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == 1 and "Traceback" not in run.stderr
    assert name in run.stderr and limit in run.stderr


def mutated(content, rng):
    start = rng.randrange(len(content))
    end = start + rng.choice([1, 1, 4, 30])
    middle = rng.choice([b"", rng.randbytes(end - start), content[start:end] * 3, b"9" * (end - start)])
    return content[:start] if rng.random() < 0.2 else content[:start] + middle + content[end:]


@pytest.mark.parametrize("name", SOURCES)
def test_a_mutated_source_is_read_or_refused_by_name(tmp_path, name):
    rng, path = random.Random(name), tmp_path / name
    for _ in range(100):
        path.write_bytes(mutated(SOURCES[name], rng))
        batch = Batch()
        try:
            kind = kind_of(path, in_folder=False)
            for piece in kind.pieces(Stream(path)) if isinstance(kind, Kind) else ():
                piece.read(batch)
        except NedError as refusal:
            assert name in str(refusal)
        sentence_table(batch.documents, 0)[0].validate(full=True)
