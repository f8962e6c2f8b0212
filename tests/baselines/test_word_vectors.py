import numpy as np
import pytest
import torch
from scipy import sparse
from torch.nn.functional import logsigmoid

from ned_builder.methods.baselines import glove, word2vec
from ned_builder.methods.baselines.network import Sentences
from ned_builder.methods.baselines.stream import Stream, read_stream
from ned_builder.methods.baselines.word_vectors import TRAINERS, corpus_vectors
from ned_builder.methods.search import unit
from ned_builder.project.parameters.methods import RankParameters
from tests.baselines.corpora import build_corpus

SMALL = RankParameters(dimensions=8, window=5)


def stream_of(documents):
    counts = np.bincount(np.concatenate(documents))
    return Stream([np.array(tokens, np.int32) for tokens in documents], counts, np.arange(len(counts)))


def test_a_mention_is_one_token_and_stop_words_and_rare_words_leave(corpus_of):
    documents = [["The Isle of Man sleeps, rarely."], ["Oslo" + " sleeps" * 9 + "."]]
    corpus = corpus_of(documents, ["Isle of Man", "Oslo"])
    assert [tokens.tolist() for tokens in read_stream(corpus, ()).documents] == [[0, 2], [1] + [2] * 9]


def test_glove_counts_a_pair_by_the_inverse_of_its_distance():
    counts = sparse.vstack(list(glove.cooccurrences(stream_of([[0, 1, 2, 0], [1, 2]]), 2)))
    assert counts.toarray().tolist() == [[0, 1.5, 1.5], [1.5, 0, 2], [1.5, 2, 0]]


def test_glove_counts_do_not_depend_on_the_blocks(monkeypatch):
    stream = stream_of(np.random.default_rng(0).integers(0, 20, (5, 60)))
    (whole,) = glove.cooccurrences(stream, 4)
    monkeypatch.setattr(glove, "PAIRS_A_BLOCK", 300)
    blocks = list(glove.cooccurrences(stream, 4))
    assert len(blocks) > 3
    assert np.allclose(sparse.vstack(blocks).toarray(), whole.toarray())


def test_a_pair_weighs_as_often_as_a_window_of_random_width_holds_it():
    assert word2vec.window_weights(4)[1, :7].tolist() == [1, 0, 1, 0.75, 0.5, 0.25, 0]


@pytest.mark.parametrize("skip_gram", [True, False])
def test_word2vec_descends_the_loss_of_negative_sampling(skip_gram):
    torch.manual_seed(0)
    inputs, targets = (torch.randn(size, 3, requires_grad=True) for size in (8, 10))
    pairs = word2vec.window_weights(1)

    def loss(hidden, target):
        noise = logsigmoid(-targets[8:] @ hidden).mean()
        return -logsigmoid(target @ hidden) - word2vec.NEGATIVES * noise

    for place, own in enumerate(pairs):
        context = np.flatnonzero(own)
        if skip_gram:
            sum(loss(inputs[place], targets[other]) for other in context).backward()
        else:
            loss(inputs[context].mean(0), targets[place]).backward()
    stacked = [side.detach().numpy()[None] for side in (inputs, targets)]
    found = word2vec.gradients(*stacked, pairs[None], skip_gram=skip_gram)
    for gradient, side in zip(found, (inputs, targets), strict=True):
        assert np.allclose(gradient[0], side.grad.numpy(), atol=1e-5)


@pytest.mark.parametrize("kind", TRAINERS)
def test_a_tokens_nearest_neighbour_is_of_its_topic(kind):
    chance, topics = np.random.default_rng(0), np.arange(60) % 3
    shares = [np.where(topics == topic, 0.04, 0.005) for topic in range(3)]
    stream = stream_of([chance.choice(60, 200, p=own) for own in shares * 20])
    vectors = unit(TRAINERS[kind](stream, SMALL))
    nearest = (vectors @ vectors.T - 2 * np.eye(60)).argmax(1)
    assert np.array_equal(topics[nearest], topics)


@pytest.mark.parametrize("kind", TRAINERS)
def test_a_held_out_document_has_no_part_in_the_vectors(tmp_path, kind):
    def trained(folder, last):
        documents = [["Ann met Bob.", "Bob met Cy."], last]
        corpus = build_corpus(tmp_path / folder, documents, ["Ann", "Bob", "Cy", "Di"])
        return corpus_vectors(
            corpus, kind, SMALL, Sentences.of(corpus, corpus.entities).documents[-1:].tolist()
        )

    vectors = trained("one", ["Di met Ann."])
    assert vectors.any(1).tolist() == [True, True, True, False]
    assert np.array_equal(vectors, trained("other", ["Cy hates Di.", "Cy hates Bob."]))
