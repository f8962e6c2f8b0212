"""SetExpan, CaSE and the counts that they share."""

from math import log, sqrt
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from ned_builder.methods.baselines import case, setexpan
from ned_builder.methods.baselines.corpus import Corpus
from ned_builder.methods.baselines.patterns import pattern_counts
from ned_builder.methods.baselines.ranking import by_score, mean_reciprocal_ranks, rank_each
from ned_builder.methods.interface import Query


def columns(counts):
    return sorted(counts.toarray().T.tolist())


def rank_on(method, counts, seeds, monkeypatch, vectors=None):
    """The method's ranking when the corpus has these counts: a row for each entity."""
    size = len(counts)
    corpus = SimpleNamespace(places=lambda names: sparse.eye_array(size, format="csr"))
    monkeypatch.setattr(Corpus, "of", lambda materials: corpus)
    monkeypatch.setattr(method, "pattern_counts", lambda corpus: sparse.csc_array(np.float32(counts)))
    materials = SimpleNamespace(names=pd.RangeIndex(size), vectors=vectors)
    return method.rank(materials, [Query("query", seeds, [])], size)[0].tolist()


def test_a_pattern_is_the_lower_case_words_around_a_mention(corpus_of):
    corpus = corpus_of(
        [
            [
                "Zoë sailed to Rome last May.",
                "Zoë SAILED to Rome last May.",
                "We sailed to San José last year.",
            ]
        ],
        ["Rome", "San José"],
    )
    assert corpus.entities.tolist() == ["Rome", "San José"]
    # Only "to _ last" and "sailed to _ last" are shared.
    assert columns(pattern_counts(corpus)) == [[2, 1], [2, 1]]


def test_a_pattern_ends_with_its_sentence(corpus_of):
    corpus = corpus_of([["It rained.", "Rome slept.", "Who knew?", "Oslo slept."]], ["Rome", "Oslo"])
    assert columns(pattern_counts(corpus)) == [[1, 1]] * 6


def test_an_alias_counts_for_its_member(corpus_of):
    dataset = corpus_of([["Roma slept.", "Rome slept.", "Oslo slept."]], ["Roma", "Rome", "Oslo"]).dataset
    assert columns(pattern_counts(Corpus(dataset, {}))) == [[1, 1, 1]] * 6
    folded = Corpus(dataset, {"Roma": "Rome"})
    assert folded.entities.tolist() == ["Oslo", "Rome"]
    assert columns(pattern_counts(folded)) == [[1, 2]] * 6


def test_features_are_made_once_and_again_when_damaged(corpus_of):
    corpus, calls = corpus_of([["Rome slept."]], ["Rome"]), []

    def count(*settings):
        return corpus.cached("calls", lambda: calls.append(1) or {"n": np.array(len(calls))}, *settings)["n"]

    assert [count(), count()] == [1, 1]
    (path,) = (corpus.dataset.build / "cache" / "corpus").rglob("calls-*")
    path.write_bytes(path.read_bytes()[:50])
    assert [count(), count(), count("other settings")] == [2, 2, 3]


def test_the_rank_ensemble_averages_reciprocal_ranks():
    scores = np.array([[3, 2, 1, 0], [0, 5, 0, 0]])
    assert mean_reciprocal_ranks(scores, 2).tolist() == [1 / 2, (1 / 2 + 1) / 2, 0, 0]


def test_ties_and_unscored_names_keep_the_pools_order():
    order = by_score(np.array([0, 1, 0, 2, 1]), 5)
    assert rank_each(lambda query: order, ["query"], 5, 4)[0].tolist() == [3, 1, 4, 0]


def test_setexpan_weighs_by_tf_idf_and_drops_narrow_and_wide_patterns():
    counts = np.zeros((40, 3), np.float32)
    counts[:2, 0], counts[:3, 1], counts[:31, 2] = 1, [3, 1, 1], 1
    weights = setexpan.pattern_weights(sparse.csc_array(counts)).toarray()
    assert weights.shape == (40, 1)
    assert weights[:4, 0] == pytest.approx(np.array([log(4), log(2), log(2), 0]) * log(40 / 5))


@pytest.mark.parametrize("seed", range(5))
def test_summed_jaccard_follows_its_definition(seed):
    chance = np.random.default_rng(seed)
    weights = chance.random((12, 9)) * (chance.random((12, 9)) < 0.4)
    samples, is_member = (chance.random((9, 4)) < 0.6).astype(float), np.arange(12) % 4 == 1
    expected = [
        [
            sum(
                np.minimum(row, member) @ sample / (np.maximum(row, member) @ sample or 1)
                for member in weights[is_member]
            )
            for sample in samples.T
        ]
        for row in weights
    ]
    assert np.allclose(setexpan.summed_jaccard(sparse.csr_array(weights), is_member, samples), expected)


def test_setexpan_reaches_entities_that_share_no_pattern_with_a_seed(monkeypatch):
    counts = np.zeros((20, 3))
    counts[[10, 11, 12], 0] = counts[[11, 12, 13], 1] = counts[[5, 6, 7], 2] = 1
    assert rank_on(setexpan, counts, [10], monkeypatch)[:5] == [10, 11, 12, 13, 0]
    assert rank_on(setexpan, counts, [19], monkeypatch)[:3] == [19, 0, 1]


@pytest.mark.parametrize("seed", range(5))
def test_case_follows_its_formula(seed, monkeypatch):
    chance, seeds = np.random.default_rng(seed), [2, 7]
    counts, vectors = chance.integers(0, 6, (15, 8)), chance.random((15, 4)) + 0.1
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    scores = [
        sum(
            sqrt(pattern[entity]) * pattern[own] / pattern.sum() * (directions[entity] @ directions[own]) ** 7
            for pattern in counts.T
            for own in seeds
        )
        for entity in range(15)
    ]
    assert rank_on(case, counts, seeds, monkeypatch, vectors) == np.argsort(scores)[::-1].tolist()


def test_case_keeps_the_hundred_commonest_fillers_of_a_pattern():
    kept = case.commonest_fillers(sparse.csc_array(np.arange(1.0, 104)[:, None]))
    assert kept.toarray()[:, 0].tolist() == [0, 0, 0, *range(4, 104)]
