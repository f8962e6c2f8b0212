"""What counts as a mention, for both extractors."""

import pyarrow as pa
import pytest

from ned_builder.candidates.fast import FastExtractor
from ned_builder.candidates.mentions import written_mentions
from ned_builder.candidates.reference import load_reference
from ned_builder.candidates.stage import SHIPPED_WEIGHTS
from ned_builder.candidates.titles import gazetteer_of
from ned_builder.candidates.tokens import tokenize
from ned_builder.candidates.weights import Weights

CASES = [
    (
        "She joined the Bank of England and read The Lord of the Rings.",
        {"Bank of England", "The Lord of the Rings"},
        {"She", "Bank", "the Bank", "Lord"},
    ),
    (
        "They moved from Bosnia and Herzegovina to The Hague.",
        {"Bosnia and Herzegovina", "The Hague"},
        {"They"},
    ),
    ("The treaty was signed by France and Germany.", {"treaty", "France", "Germany"}, {"France and Germany"}),
    ("We saw the old house, which stood on a hill.", {"old house", "hill"}, {"We", "which", "the old house"}),
    ("The American actor Orson Varga met President Ana Ruiz.", {"Orson Varga", "Ana Ruiz"}, {"American"}),
    ("It was Dorothy's dog that found the farmers’ cart.", {"Dorothy", "dog", "farmers"}, {"Dorothy's"}),
    ("He had Alzheimer's disease for many years.", {"Alzheimer's disease", "years"}, {"many years"}),
    (
        "A statue of Ludwig van Beethoven stands in Port-au-Prince.",
        {"Ludwig van Beethoven", "Port-au-Prince"},
        {"Ludwig"},
    ),
    ("Then Tik-Tok bowed to Coo-ee-oh and left.", {"Tik-Tok", "Coo-ee-oh"}, {"Tik", "Coo-ee"}),
    ("They met President Han Su-ji in Oslo.", {"Han Su-ji"}, {"Han Su"}),
    ("The wire is made of tungsten, and the poison of arsenic.", {"tungsten", "arsenic"}, set()),
    ("She runs a London-based company.", {"London", "London-based company"}, {"London-based"}),
    (
        "He left the Institute for Polar Birds, and left Oslo for Rome.",
        {"Institute for Polar Birds"},
        {"Oslo for Rome"},
    ),
    ("Zoë Saldaña visited São Paulo and the U.S. in winter.", {"Zoë Saldaña", "São Paulo", "U.S."}, set()),
    ("Northern Ireland has three large lakes.", {"Northern Ireland", "large lakes"}, {"Ireland"}),
]


@pytest.mark.parametrize(("sentence", "wanted", "unwanted"), CASES)
def test_whole_names_are_found_and_fragments_are_not(request, extractor, sentence, wanted, unwanted):
    weights, tokens = Weights.read(SHIPPED_WEIGHTS), tokenize(pa.array([sentence]))
    if extractor == "fast":
        layers = FastExtractor(weights)(tokens)
    else:
        layers = load_reference(request.getfixturevalue("spacy_pipeline"))(tokens)
    names = set(written_mentions(tokens, layers, gazetteer_of(weights.known_names)).table["name"].to_pylist())
    assert wanted <= names
    assert not unwanted & names


def test_a_first_capital_makes_no_second_entity(frequencies, extractor):
    sentences = [
        "Copper is a soft metal.",
        'He said, "Copper is cheap."',
        "They mine copper in Turkey.",
        "Turkey is a large country.",
        "We roasted a turkey.",
    ]
    counts = frequencies(sentences * 4, "--extractor", extractor)
    assert [counts.get(name) for name in ("copper", "Copper", "Turkey", "turkey")] == [12, None, 8, 4]


def test_a_known_name_keeps_its_capital_where_the_corpus_is_silent(frequencies):
    counts = frequencies(["Turkey is a large country.", "We roasted a turkey."] * 11)
    assert (counts["Turkey"], counts["turkey"]) == (11, 11)


def test_a_first_article_stays_only_where_it_belongs_to_the_name(frequencies, rows, extractor):
    sentences = [
        "The Quillons played on Friday.",
        "She toured with The Quillons.",
        "The Scarecrow smiled.",
        "She met the Scarecrow.",
        "The Hague is a city.",
    ]
    counts = frequencies(sentences, "--extractor", extractor)
    assert (counts["The Quillons"], counts["Scarecrow"], counts["The Hague"]) == (2, 2, 1)
    assert (rows("mentions")[0]["start"], rows("mentions")[0]["end"]) == (0, len("The Quillons"))


def test_a_title_of_the_corpus_is_a_name(frequencies):
    counts = frequencies(["She wrote Rain over Quillon in a week."], title="Rain over Quillon (novel)")
    assert counts["Rain over Quillon"] == 1


def test_a_part_that_never_stands_alone_is_no_candidate(frequencies):
    sentences = ["She read The Lord of the Rings at the Bank of England."] * 12 + ["He lives in England."]
    counts = frequencies(sentences)
    assert (counts["The Lord of the Rings"], counts["England"], counts.get("Rings")) == (12, 13, None)


def test_plain_chunks_are_bare_noun_phrases(frequencies, extractor):
    counts = frequencies(["She joined the Bank of England."], "--plain-chunks", "--extractor", extractor)
    assert counts == {"Bank": 1, "England": 1}


def test_the_oz_novels_name_their_characters(shared_data, ned_build, rows):
    ned_build("ingest", shared_data / "books" / "oz", "--workers", 1)
    ned_build("extract-candidates", "--workers", 1)
    names = {row["name"] for row in rows("candidates.parquet")}
    assert {"Dorothy", "Tin Woodman", "Cowardly Lion", "Tik-Tok", "Jack Pumpkinhead"} <= names
