from math import exp

import pytest

from ned_builder.methods.baselines.network import Network, Sentences

NAMES = ["Ann", "Bob", "Cy", "Di", "Ed"]


@pytest.fixture
def network_of(corpus_of):
    def build(*documents):
        corpus = corpus_of(documents, NAMES)
        return Network(Sentences.of(corpus, corpus.entities))

    return build


def test_an_edge_decays_with_distance_and_stays_in_its_document(network_of):
    first = ["Ann met Bob and Bob.", "It rained.", "Bob met Cy.", "So.", "And so.", "It ended.", "Di left."]
    network = network_of(first, ["Ed met Ann."])
    assert dict(zip(*network.edges(0), strict=True)) == pytest.approx({1: 2 + exp(-2), 2: exp(-2), 4: 1})
    assert dict(zip(*network.edges(3), strict=True)) == pytest.approx({1: exp(-4), 2: exp(-4)})


def test_a_weak_tie_to_every_seed_beats_a_strong_tie_to_one(network_of):
    network = network_of(
        ["Ann met Cy.", "Ann saw Cy.", "Ann left Cy."],
        ["Ann slept.", "Di woke."],
        ["Bob slept.", "Di woke."],
        ["Ed slept."],
    )
    assert network.rankings([[0, 1]], 2)[0].tolist() == [3, 2]
    assert network.rankings([[0]], 2)[0].tolist() == [2, 3]
