import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.prose_quality import gold_paragraphs, sentence_f1
from ned_builder.corpus.batch import Document
from ned_builder.corpus.sentence_table import sentence_table
from ned_builder.wiki.linked_text import LinkedText
from ned_builder.wiki.prose import read_article


def rows(*proses):
    return sentence_table([Document("Oakby", prose) for prose in proses], 0)[0].to_pylist()


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Ash met Mrs. Elm on Mt. Cole.", "They spoke."],
        ["J. R. Oak wrote it in the U.S. Army.", "He left the U.S.", "Then he returned."],
        ["It lies near St. Ives, on High St.", "The inn is No. 4.", "It cost 3.50 in c. 1900."],
        ["It fell in World War I.", "It was rebuilt by Elm Inc. in May.", "1920 was a dry year."],
        ['"Stop!" Dora cried.', '"Why?" asked the cat.', '"Because."', "She ran."],
        ["“Is it far?”", "The road bent.", "“Well... I think so,” he said."],
        ["1. Boil the water.", "(It takes a while.)", "Émile waits."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(sentences):
    assert [row["text"] for row in rows(LinkedText(" ".join(sentences)))] == sentences


def test_links_and_damage_go_to_their_own_sentence():
    wikitext = "He saw [[Stop! Look|Stop! Look]] twice. {{odd}} lies on the [[Lune]]. It floods.{{odd note}}"
    found = rows(LinkedText("First."), read_article("Oakby", wikitext).prose)
    assert [(row["doc_id"], row["text"], row["links"], row["damaged"]) for row in found[1:]] == [
        (1, "He saw Stop! Look twice.", [{"start": 7, "end": 17, "target": "Stop! Look"}], False),
        (1, "lies on the Lune.", [{"start": 12, "end": 16, "target": "Lune"}], True),
        (1, "It floods.", [], False),
    ]


@given(
    st.lists(st.sampled_from(["Mr.", "A.", "The", "oak.", '"Go!"', "said", "12.", "(so)", "É?"]), min_size=1)
)
def test_splitting_loses_no_word(words):
    assert " ".join(row["text"] for row in rows(LinkedText(" ".join(words)))) == " ".join(words)


def test_f1_on_gold_sentences(shared_data):
    assert sentence_f1(gold_paragraphs(shared_data / "gold" / "gum-wikivoyage.conllu")) >= 96


@given(st.lists(st.text("a7ж😀–(\n"), max_size=4))
def test_a_line_is_kept_whole_if_it_has_a_letter_or_a_digit(texts):
    assert [(row["doc_id"], row["text"]) for row in rows(*map(LinkedText, texts))] == [
        (number, line)
        for number, text in enumerate(texts)
        for line in text.split("\n")
        if any(map(str.isalnum, line))
    ]
