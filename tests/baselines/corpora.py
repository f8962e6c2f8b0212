"""Corpora small enough to work through by hand, and a world in which wording gives each class away."""

import random

from ned_builder.corpus.ingest import ingest
from ned_builder.methods.baselines.corpus import Corpus
from ned_builder.project.starter import init_project
from ned_builder.runner.workers import Workers
from tests.methods.world import _find_mentions, run_in

SETTINGS = """
[datasets.wiki]
sources = [{{ path = "texts", licence = "public domain" }}]
samples = {{ samples_per_class = 2, validation_classes = 2, test_classes = 4 }}
embed = {{ encoder = "{encoder}", precision = "fp32", contexts = 4 }}
"""
MEMBERS = {
    "birds": [f"Finch {number}" for number in range(70)],
    "boats": [f"Barge {number}" for number in range(70)],
}
VERBS = {"birds": "sang", "boats": "sank"}


def build_corpus(folder, documents, names, encoder="none"):
    """Each document is a list of sentences."""
    dataset = init_project(folder, empty=True, settings=SETTINGS.format(encoder=encoder)).dataset()
    (folder / "texts").mkdir()
    for number, sentences in enumerate(documents):
        (folder / "texts" / f"{number:03}.txt").write_text("\n\n".join(sentences))
    ingest(dataset, Workers(1))
    _find_mentions(dataset, names)
    return Corpus(dataset, {})


def build_world(folder, encoder):
    """A document is about one class. Each of its sentence frames is shared by about ten members."""
    chance, documents = random.Random(0), []
    for coarse_class in list(MEMBERS) * 10:
        members, verb = MEMBERS[coarse_class], VERBS[coarse_class]
        sentences = [f"Then {name} {verb}{chance.randrange(60)} {verb}." for name in members]
        sentences += [
            f"{chance.random()} {verb} {a} {verb} {b} {verb}."
            for a, b in zip(members[::2], members[1::2], strict=True)
        ]
        documents.append(chance.sample(sentences, len(sentences)))
    dataset = build_corpus(folder, documents, MEMBERS["birds"] + MEMBERS["boats"], encoder).dataset
    for coarse_class, members in MEMBERS.items():
        dataset.project.schema_path(coarse_class).write_text("[attributes]\ncolour = {}\nsize = {}\n")
        rows = [
            f"{name},{chance.choice(['red', 'blue'])},{chance.choice(['big', 'small'])}" for name in members
        ]
        dataset.project.sheet_path(coarse_class).write_text("\n".join(["entity,colour,size", *rows]) + "\n")
    for command in ("generate-samples", "release", "embed"):
        run_in(dataset, command, "--workers", 1)
    return dataset
