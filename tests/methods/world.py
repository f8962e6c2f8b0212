"""A small world whose names give their attributes away, so that even a random encoder can learn it."""

import itertools
import random
import re
import shutil
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
from click.testing import CliRunner

from ned_builder.candidates.stage import CANDIDATES, MENTIONS
from ned_builder.cli import main
from ned_builder.corpus.ingest import ingest
from ned_builder.project import tables
from ned_builder.project.folder import Project
from ned_builder.project.starter import init_project
from ned_builder.runner.build import build_stage
from ned_builder.runner.summary import Summary
from ned_builder.runner.workers import Workers

COLOURS, SIZES, HOMES = ("Red", "Green", "Blue"), ("big", "small"), ("hill", "shore")
KINDS = {"birds": "finch", "boats": "barge"}
OTHERS = [f"Plain thing {number}" for number in range(40)]
UNLISTED = "Red big hill finch 77"
WORDS = "we saw the beside today plain thing . , red green blue big small hill shore finch barge"
SETTINGS = """
[datasets.wiki]
sources = [{{ path = "book.txt", licence = "public domain" }}]
samples = {{ max_classes = 40, samples_per_class = 8, validation_classes = 6, test_classes = 10 }}
embed = {{ encoder = "{encoder}", precision = "fp32" }}
train = {{ steps = 150 }}
"""


def write_encoder(folder):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizerFast

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS.split(), *"0123456789"]
    pieces += [f"##{digit}" for digit in range(10)]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), max_position_embeddings=64, **sizes)).save_pretrained(folder)
    return folder


def run_in(dataset, *words, exit_code=0):
    arguments = ["-C", str(dataset.project.root), *map(str, words)]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.output


def build_release(folder, encoder):
    dataset = init_project(folder, empty=True, settings=SETTINGS.format(encoder=encoder)).dataset()
    names = [*OTHERS, UNLISTED]
    for coarse_class, kind in KINDS.items():
        rows = [
            (f"{colour} {size} {home} {kind} {number}", colour, size, home)
            for colour, size, home, number in itertools.product(COLOURS, SIZES, HOMES, range(15))
        ]
        names += [row[0] for row in rows]
        dataset.project.schema_path(coarse_class).write_text(
            "[attributes]\ncolour = {}\nsize = {}\nhome = {}\n"
        )
        lines = ["entity,colour,size,home", *map(",".join, rows)]
        dataset.project.sheet_path(coarse_class).write_text("\n".join(lines) + "\n")
    chance = random.Random(0)
    sentences = (f"We saw {name} beside {chance.choice(names)} today." for name in names * 2)
    (folder / "book.txt").write_text("\n\n".join(sentences))
    ingest(dataset, Workers(1))
    _find_mentions(dataset, names)
    run_in(dataset, "generate-samples", "--workers", 1)
    run_in(dataset, "release", "--workers", 1)
    return dataset


def _find_mentions(dataset, names):
    pattern, counts = re.compile(rf"\b({'|'.join(names)})\b"), Counter()

    def mentions(work):
        (work / "mentions").mkdir()
        for file in (dataset.build / "corpus" / "sentences").iterdir():
            rows = [
                {
                    "sentence_id": row["sentence_id"],
                    "start": found.start(),
                    "end": found.end(),
                    "name": found[0],
                }
                for row in pq.read_table(file).to_pylist()
                for found in pattern.finditer(row["text"])
            ]
            counts.update(row["name"] for row in rows)
            pq.write_table(pa.Table.from_pylist(rows, tables.MENTIONS), work / "mentions" / file.name)
        return Summary()

    def candidates(work):
        pq.write_table(
            pa.table([list(counts), list(counts.values())], tables.CANDIDATES), work / "candidates.parquet"
        )
        return Summary(wrote=Counter(candidates=len(counts)))

    for stage, work in ((MENTIONS, mentions), (CANDIDATES, candidates)):
        build_stage(stage, dataset, stage.configured(dataset), work)


def copy_of(dataset, folder):
    return Project.open(shutil.copytree(dataset.project.root, folder / "copy")).dataset()
