import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from ned_builder.candidates.fast import FastExtractor
from ned_builder.candidates.gazetteer import Gazetteer
from ned_builder.candidates.mentions import written_mentions
from ned_builder.candidates.stage import SHIPPED_WEIGHTS
from ned_builder.candidates.tags import decode, encode
from ned_builder.candidates.tokens import LONGEST_PIECE, tokenize
from ned_builder.candidates.weights import Weights

WORDS = [
    "The",
    "the",
    "Bank",
    "of",
    "Mr",
    "Zoë",
    "cat",
    "'s",
    "-",
    ".",
    ",",
    '"',
    "11",
    "東京",
    "😀",
    " ",
    " ",
    "\n",
]
SENTENCES = st.lists(
    st.text(max_size=20)
    | st.lists(st.sampled_from(WORDS)).map(" ".join)
    | st.lists(st.sampled_from(WORDS)).map("".join),
    max_size=5,
)


def tokens_of(sentences):
    return tokenize(pa.array(sentences, pa.string()))


def words_of(tokens):
    return tokens.words.take(tokens.types).to_pylist()


def mentions_of(sentences):
    tokens = tokens_of(sentences)
    layers = FastExtractor(Weights.read(SHIPPED_WEIGHTS))(tokens)
    return written_mentions(tokens, layers, Gazetteer.of([pa.array(["Bank, 11"])])).table.to_pylist()


def test_words_numbers_and_marks_are_tokens():
    assert words_of(tokens_of(["Zoë’s U.S. debt—1,000.5\u00a0€, in 東京", "x-ray"])) == [
        *("Zoë", "’", "s", "U.S", ".", "debt", "—", "1,000.5", "€", ",", "in", "東", "京"),
        *("x", "-", "ray"),
    ]


@given(SENTENCES)
def test_tokens_hold_every_character_but_spaces(sentences):
    assert "".join(words_of(tokens_of(sentences))) == "".join(" ".join(sentences).split())


@given(SENTENCES)
def test_a_mention_is_the_text_at_its_offsets(sentences):
    mentions = mentions_of(sentences)
    for mention in mentions:
        assert sentences[mention["sentence"]][mention["start"] : mention["end"]] == mention["name"]
        assert mention["name"] == mention["name"].strip() != ""
    places = [(mention["sentence"], mention["start"], mention["end"]) for mention in mentions]
    assert places == sorted(set(places))


@given(SENTENCES)
def test_a_sentence_is_read_alike_whatever_its_neighbours(sentences):
    together = [(mention["name"], mention["opening"]) for mention in mentions_of(sentences)]
    alone = [(mention["name"], mention["opening"]) for text in sentences for mention in mentions_of([text])]
    assert together == alone


@given(SENTENCES)
def test_tags_hold_the_layers(sentences):
    tokens = tokens_of(sentences)
    layers = FastExtractor(Weights.read(SHIPPED_WEIGHTS))(tokens)
    assert all(map(np.array_equal, decode(encode(layers, tokens), tokens), layers, strict=True))


def test_an_endless_sentence_is_taken_in_pieces():
    text = "word " * 200_001 + "near Oakby"
    assert np.diff(tokens_of([text]).pieces).max() == LONGEST_PIECE
    assert (mentions_of([text])[-1]["name"], mentions_of([text])[-1]["end"]) == ("Oakby", len(text))


def test_the_gazetteer_finds_the_longest_name_within_a_sentence():
    gazetteer = Gazetteer.of([pa.array(["War and Peace", "War and Peace in Space", "Ender's Game"])])
    tokens = tokens_of(["War and Peace in Space, War and Peace in time", "Ender’s Game or War and", "Peace"])
    found = tokens.text(gazetteer.find(tokens)).to_pylist()
    assert found == ["War and Peace in Space", "War and Peace", "Ender’s Game"]
