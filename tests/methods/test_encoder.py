import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from ned_builder.methods.encoder import Encoder
from ned_builder.methods.search import unit
from ned_builder.methods.windows import windows_around

TEXTS = ["We saw Red finch 12 beside the barge.", "🌧 Blue barge"]
MENTIONS = np.array([(0, 7, 19), (1, 2, 12), (0, 31, 36)])


@pytest.fixture(scope="module")
def exact(encoder):
    return Encoder(str(encoder), "fp32")


def test_shared_and_padded_sentences_give_what_a_plain_call_gives(exact):
    for vector, (text, start, end) in zip(exact.encode(TEXTS, MENTIONS, 500), MENTIONS, strict=True):
        inputs = exact.tokenizer(TEXTS[text], return_tensors="pt").to(exact.device)
        with torch.no_grad():
            states = exact.model(**inputs).last_hidden_state[0].cpu()
        own = states[inputs.char_to_token(int(start)) : inputs.char_to_token(int(end) - 1) + 1]
        np.testing.assert_allclose(vector, own.mean(0), atol=1e-5)


@pytest.mark.parametrize("precision", ["int8", "bf16"])
def test_lower_precision_keeps_the_direction(exact, encoder, precision):
    rough = Encoder(str(encoder), precision).encode(TEXTS, MENTIONS, 8)
    assert (unit(rough) * unit(exact.encode(TEXTS, MENTIONS, 8))).sum(1).min() > 0.99


@pytest.mark.parametrize("margin", [8, 10_000])
def test_a_mention_past_the_models_length_is_still_read(exact, margin):
    texts = ["the " * 600 + word for word in ("finch", "barge")]
    finch, barge = exact.encode(texts, np.array([(0, 2400, 2405), (1, 2400, 2405)]), margin)
    assert np.isfinite(finch).all() and not np.allclose(finch, barge, atol=0.1)


def test_a_mention_with_no_word_piece_gets_a_vector(exact):
    vectors = exact.encode(["\u200b", "we \u200b"], np.array([(0, 0, 1), (1, 3, 4)]), 8)
    assert np.isfinite(vectors).all() and vectors.any(1).all()


@given(
    st.lists(st.tuples(st.integers(0, 130), st.integers(1, 90)), min_size=1, max_size=8),
    st.integers(0, 30),
    st.integers(1, 50),
)
def test_every_mention_lies_in_one_window_that_fits_the_model(spans, margin, longest):
    offsets = [(3 * piece, 3 * piece + 2) for piece in range(40)]
    mentions = [(number, start, start + length) for number, (start, length) in enumerate(spans)]
    windows = windows_around(offsets, mentions, margin, longest)
    assert sorted(found[0] for window in windows for found in window.mentions) == list(range(len(spans)))
    for window in windows:
        assert window.end - window.start <= longest
        assert all(
            0 <= window.start <= first < after <= window.end <= 40 for _, first, after in window.mentions
        )
