import pyarrow as pa
import spacy
from spacy.tokens import Doc

from ned_builder.candidates.reference import layers_from, load_reference
from ned_builder.candidates.stage import MENTIONS, PIPELINE_VARIABLE
from ned_builder.candidates.tokens import LONGEST_PIECE, tokenize
from ned_builder.project.folder import Project


def layers_of(language, tagged):
    words, tags = zip(*(word.split("/") for word in tagged.split()), strict=True)
    tokens = tokenize(pa.array([" ".join(words)]))
    layers = layers_from([Doc(spacy.blank(language).vocab, list(words), pos=list(tags))], tokens)
    return [tokens.text(spans).to_pylist() for spans in layers]


def test_a_german_noun_is_not_a_name_for_its_capital():
    _, phrases, names = layers_of("de", "Der/DET alte/ADJ Hund/NOUN sah/VERB Angela/PROPN Roth/PROPN")
    assert (phrases, names) == (["alte Hund", "Angela Roth"], ["Angela Roth"])


def test_a_language_without_noun_chunks_still_has_phrases():
    chunks, phrases, names = layers_of("pl", "Ona/PRON kupiła/VERB stary/ADJ dom/NOUN w/ADP Łodzi/PROPN")
    assert chunks == phrases == ["stary dom", "Łodzi"]
    assert names == ["Łodzi"]


def test_new_words_do_not_pile_up(spacy_pipeline):
    reference = load_reference(spacy_pipeline)
    before = len(reference.nlp.vocab.strings)
    reference(tokenize(pa.array([f"She saw Zq{number}x and zz{number}y." for number in range(300)])))
    assert len(reference.nlp.vocab.strings) - before < 50


def test_a_sentence_of_several_pieces_keeps_its_offsets(spacy_pipeline):
    text = "and so " * LONGEST_PIECE + "we came to Oakby"
    tokens = tokenize(pa.array([text]))
    starts, ends = tokens.characters(load_reference(spacy_pipeline)(tokens).names)
    assert [text[start:end] for start, end in zip(starts, ends, strict=True)] == ["Oakby"]


def test_a_pipeline_that_cannot_serve_is_reported_with_the_remedy(ingest, ned_build, tmp_path):
    ingest({"Notes": ["Rain fell."]})
    missing = ned_build("extract-candidates", "--pipeline", "xx_none_sm", exit_code=1)
    assert "python -m spacy download xx_none_sm" in missing
    assert "cannot be loaded" in ned_build("extract-candidates", "--pipeline", tmp_path, exit_code=1)
    assert "no parts of speech" in ned_build("extract-candidates", "--pipeline", "blank:en", exit_code=1)


def test_another_default_pipeline_makes_the_mentions_stale(spacy_pipeline, project, frequencies, monkeypatch):
    frequencies(["Rain fell."], "--extractor", "spacy")
    dataset = Project.open(project.root).dataset()
    monkeypatch.delenv(PIPELINE_VARIABLE, raising=False)
    assert MENTIONS.why_stale(dataset, MENTIONS.parameters(dataset)) is None
    monkeypatch.setenv(PIPELINE_VARIABLE, "de_core_news_sm")
    assert MENTIONS.why_stale(dataset, MENTIONS.parameters(dataset)) == f"{PIPELINE_VARIABLE} changed"
