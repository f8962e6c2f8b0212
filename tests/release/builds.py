"""Small builds for tests: a sheet of towns, a made-up corpus about them, and ways to forge a release."""

import csv
import json
import random
import re
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq

from ned_builder.candidates.stage import CANDIDATES, MENTIONS
from ned_builder.corpus.stage import CORPUS
from ned_builder.files import file_sha256
from ned_builder.project import tables
from ned_builder.project.folder import Project
from ned_builder.project.starter import init_project
from ned_builder.release import layout
from ned_builder.release.card import configs
from ned_builder.release.croissant import data_description
from ned_builder.release.manifest import Manifest
from ned_builder.release.stage import RELEASE
from ned_builder.release.writing import write_release
from ned_builder.runner.build import build_stage
from ned_builder.runner.summary import Summary
from ned_builder.runner.workers import Workers
from ned_builder.samples.generate import generate_samples
from ned_builder.samples.stage import SAMPLES

MARKUP = [
    '<img src=x onerror="window.hacked=1">',
    "</script><script>window.hacked=1</script>",
    "Zoë 100% & co",
]
TOWNS = [*MARKUP, "NA", *(f"Town {number:03d}" for number in range(116))]
ALIASES = {"Town 000": "Oldport"}
OTHERS = ["harbour", "market", "old mill", "bridge"]
SECRET = "whispered"
SCHEMA = """
title = "Towns <b>|*"
[attributes.region]
values = ["north", "south", "east"]
phrase = "in the {}"
[attributes.is_port]
type = "boolean"
[attributes.trades]
multiple = true
[attributes.founded]
type = "year"
bins = [1500]
"""
SETTINGS = """
[datasets.wiki]
sources = [{sources}]
candidates.min_frequency = 2
samples = {{ max_classes = 24, samples_per_class = 4 }}
[datasets.wiki.release]
contexts = 6
licence = "CC0"
creator = "Tests"
url = "https://example.org"
published = 2024-01-02
"""
ONE_WORKER = Workers(1)


def make_dataset(folder, licences=("CC BY-SA 4.0",), extra_towns=(), verb=SECRET):
    """A project built up to its samples, with one source and one shard for each licence."""
    init_project(folder, empty=True)
    declared = (
        f'licence = "{licence}", attribution = "Its authors", ' if licence else "" for licence in licences
    )
    sources = ", ".join(f'{{ {keys}path = "book{number}.txt" }}' for number, keys in enumerate(declared))
    (folder / "ned.toml").write_text(SETTINGS.format(sources=sources))
    (folder / "schemas" / "towns.toml").write_text(SCHEMA)
    _write_sheet(folder / "annotations" / "towns.csv", [*TOWNS, *extra_towns])
    dataset = Project.open(folder).dataset()
    shards = [_sentences(number, verb) for number in range(len(licences))]
    for number, shard in enumerate(shards):
        (folder / f"book{number}.txt").write_text("\n".join(row["text"] for row in shard), encoding="utf-8")
    for stage, write in (
        (CORPUS, _write_corpus),
        (MENTIONS, _write_mentions),
        (CANDIDATES, _write_candidates),
    ):
        build_stage(stage, dataset, stage.configured(dataset), lambda work, write=write: write(work, shards))
    generate_samples(dataset, SAMPLES.configured(dataset), ONE_WORKER)
    return dataset


def make_release(dataset, workers=ONE_WORKER, **options):
    write_release(dataset, RELEASE.configured(dataset).changed(**options), workers)
    return dataset.build / "release"


def _write_sheet(path, towns):
    chance = random.Random(0)
    with path.open("w", newline="", encoding="utf-8") as file:
        sheet = csv.writer(file)
        sheet.writerow(["entity", "region", "is_port", "trades", "founded", "aliases", "source"])
        for town in towns:
            cells = [
                chance.choice(["north", "south", "east"] * 5 + [""]),
                chance.choice(["yes", "no"] * 8 + ["?"]),
                chance.choice(["wool", "salt", "wool | salt", "n/a"]),
                chance.choice([1200, 1700]),
            ]
            sheet.writerow([town, *cells, ALIASES.get(town, ""), "model-labelled"])


def _sentences(shard, verb):
    chance, names = random.Random(shard), [*TOWNS, *ALIASES.values()]
    return [
        {
            "sentence_id": shard * 10**10 + number,
            "doc_id": shard * 10**10 + number // 50,
            "text": f"Ünder 🌧 {names[number % len(names)]} {verb} of the {chance.choice(OTHERS)} "
            f"to {chance.choice(names)} on day {shard}-{number}{', and so on' * chance.randrange(12)}.",
            "links": [],
            "damaged": number % 11 == 0,
        }
        for number in range(500)
    ]


def _write(rows, schema, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.Table.from_pylist(rows, schema), path)


def _write_corpus(work, shards):
    for number, shard in enumerate(shards):
        ids = sorted({row["doc_id"] for row in shard})
        documents = [{"doc_id": doc_id, "title": f"Chapter {doc_id}", "source": number} for doc_id in ids]
        _write(documents, tables.DOCUMENTS, work / "corpus" / "documents" / f"{number}.parquet")
        _write(shard, tables.SENTENCES, work / "corpus" / "sentences" / f"{number}.parquet")
    sources = [{"name": f"book{number}.txt", "sha256": f"{number:064}"} for number in range(len(shards))]
    (work / "corpus" / "sources.json").write_text(json.dumps(sources))
    return Summary(wrote=Counter(sentences=sum(map(len, shards))))


def _mentions(shard):
    pattern = re.compile("|".join(map(re.escape, [*TOWNS, *ALIASES.values(), *OTHERS])))
    return [
        {"sentence_id": row["sentence_id"], "start": match.start(), "end": match.end(), "name": match[0]}
        for row in shard
        for match in pattern.finditer(row["text"])
    ]


def _write_mentions(work, shards):
    for number, shard in enumerate(shards):
        _write(_mentions(shard), tables.MENTIONS, work / "mentions" / f"{number}.parquet")
    return Summary()


def _write_candidates(work, shards):
    counts = Counter(mention["name"] for shard in shards for mention in _mentions(shard))
    rows = [{"name": name, "frequency": count} for name, count in counts.most_common()]
    _write(rows, tables.CANDIDATES, work / "candidates.parquet")
    return Summary(wrote=Counter(candidates=len(rows)), dropped=Counter({"rare phrases": 10}))


def rows_of(release, name):
    return pq.read_table(release / name).to_pylist()


def write_rows(release, name, rows):
    _write(rows, layout.SCHEMAS[name], release / name)


def edit_json(path, change):
    content = json.loads(path.read_bytes())
    change(content)
    path.write_text(json.dumps(content))


def recompute_checksums(release, names=layout.ALL_FILES):
    def change(manifest):
        for name in manifest["files"].keys() & set(names):
            path = release / name
            manifest["files"][name] = {"sha256": file_sha256(path), "bytes": path.stat().st_size}

    edit_json(release / layout.MANIFEST, change)


def cover_tracks(release, counts=True):
    """Make the manifest, the card and Croissant agree with forged data, as a careful forger would."""
    before = Manifest.read(release)
    recompute_checksums(release)
    if counts:
        rows = {name: pq.read_metadata(release / name).num_rows for name in before.counts}
        edit_json(release / layout.MANIFEST, lambda manifest: manifest.update(counts=rows))
    after = Manifest.read(release)
    card = (release / layout.CARD).read_text(encoding="utf-8")
    card = card.replace(before.hash, after.hash).replace(configs(before), configs(after))
    (release / layout.CARD).write_bytes(card.encode())
    edit_json(release / layout.CROISSANT, lambda described: described.update(data_description(after)))
    recompute_checksums(release)
