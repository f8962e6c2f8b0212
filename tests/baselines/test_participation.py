import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from ned_builder.methods.baselines.network import Sentences
from ned_builder.methods.participation.events import held_out_events, listed_events
from ned_builder.runner.summary import Summary
from tests.methods.world import run_in

NAMES = ["Ann", "Bob", "Cy", "Di"]
TASK = ("evaluate", "--task", "participation")


@pytest.fixture
def friends(corpus_of):
    """Ann's strongest tie is to Bob, Bob's to Ann, Cy's to Ann, and Di's to Cy."""
    return corpus_of(
        [["Ann met Bob.", "Ann saw Bob."], ["Ann met Cy."], ["Cy slept.", "Di woke."]], NAMES
    ).dataset


def events_file(tmp_path, *events):
    (tmp_path / "events.csv").write_text("\n".join(["entities", *events]))
    return "--events", tmp_path / "events.csv"


def test_each_entity_of_an_event_is_the_answer_once(friends, tmp_path):
    options = (*TASK, "--method", "implicit-network", "--json")
    results = json.loads(run_in(friends, *options, *events_file(tmp_path, "Ann | Bob", "cy | Di | Zed")))
    assert (results["events"], results["queries"], results["entities"]) == (2, 4, 4)
    assert results["methods"]["implicit-network"]["precision@1"] == 75
    assert results["methods"]["implicit-network"]["by_frequency"] == {"1-9": 75}
    assert results["methods"]["implicit-network"]["by_seeds"] == {"1": 75}
    assert results["dropped"] == {"names that match no candidate of the pool": 1}
    edited = json.loads(run_in(friends, *options, *events_file(tmp_path, "Bob | Di")))
    assert edited["methods"]["implicit-network"]["precision@1"] == 0


def test_a_mistake_names_its_remedy(friends, tmp_path):
    assert "'Zed'" in run_in(friends, *TASK, *events_file(tmp_path, "Ann | Zed"), exit_code=1)
    assert "minmax" in run_in(friends, *TASK, "--method", "setexpan", exit_code=1)
    assert "need a release" in run_in(friends, *TASK, "--vectors", "encoder", exit_code=1)


def test_one_document_cannot_be_held_out(corpus_of):
    assert "--events FILE" in run_in(corpus_of([["Ann met Bob."]], NAMES).dataset, *TASK, exit_code=1)


def test_letter_case_tells_names_apart_unless_the_file_has_one_case():
    spellings, corpus = {"China": 0, "china": 1, "the Hague": 2}, SimpleNamespace(frequencies=[9, 2, 1])
    assert listed_events([["china", "Hague"]], spellings, corpus, Summary()).participants == [[1, 2]]
    assert listed_events([["china", "hague"]], spellings, corpus, Summary()).participants == [[0, 2]]


def test_events_are_new_sentences_of_documents_that_training_lacks():
    rows = [  # document, the text's hash, mentions of four names
        (7, 1, [1, 1, 0, 0]),
        (7, 1, [1, 1, 0, 0]),
        (7, 50, [0, 1, 1, 0]),  # also in training
        (7, 2, [2, 0, 0, 1]),  # training never mentions the last name
        (8, 50, [0, 1, 1, 0]),
        (8, 51, [1, 0, 0, 0]),
    ]
    documents, hashes, mentions = map(np.array, zip(*rows, strict=True))
    sentences = Sentences(sparse.csr_array(mentions), documents, hashes)
    events = held_out_events(sentences, np.ones(4, bool), Summary())
    assert (events.participants, events.held_out) == ([[0, 1]], [7])
    assert events.training.documents.tolist() == [8, 8]


def test_the_posters_table_has_every_mode_on_every_kind_of_vectors(world):
    printed = run_in(world, *TASK, "--dimensions", 8, "--window", 2).splitlines()
    results = json.loads((world.build / "results" / "participation.json").read_text())
    header = printed.index("Precision@1 by mode and vectors") + 1
    assert printed[header].split() == ["mode", "skipgram", "cbow", "glove"]
    assert (len(results["methods"]), results["held_out_documents"]) == (6 * 3 + 1, 2)
    # Each member always meets the same other one.
    assert results["methods"]["implicit-network"]["precision@1"] > 95


def test_the_encoder_reads_no_held_out_sentence(world, monkeypatch):
    from ned_builder.methods.participation import pool

    seen, vectors_of = [], pool.vectors_of

    def recording(dataset, parameters, contexts, *rest):
        seen.extend(contexts["sentence_id"])
        return vectors_of(dataset, parameters, contexts, *rest)

    monkeypatch.setattr(pool, "vectors_of", recording)
    results = json.loads(run_in(world, *TASK, "--method", "sum", "--vectors", "encoder", "--json"))
    assert list(results["methods"]) == ["sum"]
    corpus = pool.Corpus(world, {})
    sentences = Sentences.of(corpus, corpus.entities)
    held_out = held_out_events(sentences, np.ones(len(corpus.entities), bool), Summary()).held_out
    table = pd.read_parquet(world.build / "corpus" / "sentences")
    assert seen and not table["doc_id"][table["sentence_id"].isin(seen)].isin(held_out).any()
