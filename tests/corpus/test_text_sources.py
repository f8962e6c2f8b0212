import bz2

import pytest

from tests.corpus.samples import column, json_lines, parquet, zipped

LONG = "The weir at Oakby was built of stone, and has held back the river through every flood since then."
ARTICLE = {"title": "Oak & Elm", "text": f"Oakby is a café town.\n\nEarly history\n{LONG} It stands."}
DOC = f"""<doc id="1" url="u" title="Oak &amp; Elm">
Oak & Elm

Oakby is a café town.
Early history.
{LONG} It stands.
</doc>
"""


@pytest.mark.parametrize(
    "content",
    [
        bz2.compress(DOC.encode()),
        DOC.replace("\n", " \r\n").encode(),
        json_lines(ARTICLE),
        b"\n" + json_lines({"Title": " Oak & Elm ", "TEXT": ARTICLE["text"]}).strip(),
        json_lines({"revid": "1", **ARTICLE, "text": ARTICLE["text"].replace("history", "history.")}),
        parquet({"id": 1, **ARTICLE}),
    ],
    ids=["doc", "doc with crlf", "json lines", "untidy json lines", "wikiextractor json", "parquet"],
)
def test_every_form_of_an_article_gives_the_same_sentences(project, ingest, content):
    ingest("wiki_00", content)
    assert column(project, "title", "documents") == ["Oak & Elm"]
    assert column(project) == ["Oakby is a café town.", LONG, "It stands."]


def test_wikiextractor_links_become_spans_and_its_placeholders_damage(project, ingest):
    text = 'It is on &lt;a href="river%20Lune"&gt;the Lune&lt;/a&gt; (). Its flow is formula_1 here.'
    ingest("wiki_00", json_lines({"title": "Oakby", "text": text}))
    assert column(project) == ["It is on the Lune.", "Its flow is here."]
    assert column(project, "links")[0] == [{"start": 9, "end": 17, "target": "River Lune"}]
    assert column(project, "damaged") == [False, True]


def test_setexpan_keeps_its_sentences_and_mentions(project, ingest):
    mention = {"start": 3, "end": 4, "text": "New Oakby"}
    first = {
        "articleId": 1,
        "tokens": ["Dr.", "Ash", "-LRB-", "New", "Oakby", "-RRB-", ".", "Yes"],
        "entityMentions": [mention],
    }
    ingest("sentences.json", json_lines(first, {"articleId": 2, "tokens": ["Rain", "."]}))
    assert column(project) == ["Dr. Ash ( New Oakby ) . Yes", "Rain ."]
    assert column(project, "links")[0] == [{"start": 10, "end": 19, "target": "New Oakby"}]
    assert column(project, "doc_id") == [0, 1]


def test_bad_lines_are_named_and_the_rest_is_read(project, ingest):
    printed = ingest("a.jsonl", b"oops\n" + json_lines(ARTICLE, {"title": "No text"}, ARTICLE))
    assert "line 3 of a.jsonl: it has no `text`" in printed and "line 1 of a.jsonl: it is not JSON" in printed
    assert len(column(project)) == 6


def test_a_first_record_with_no_text_does_not_stop_the_rest(project, ingest):
    printed = ingest("a.jsonl", json_lines({"title": "No text"}, ARTICLE))
    assert "line 1 of a.jsonl: it has no `text`" in printed
    assert len(column(project)) == 3


@pytest.mark.parametrize(
    ("content", "place"), [(json_lines(ARTICLE, ARTICLE), "line 2"), (DOC.encode() * 2, "has no </doc>")]
)
def test_a_last_record_that_is_cut_short(project, ingest, content, place):
    assert place in ingest("wiki_00", content[:-30], exit_code=1)
    ingest("wiki_00", content[:-30], "--allow-truncated")
    assert len(column(project)) == 3


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        ("a.txt", b" \n", "it is empty"),
        ("a.pdf", b"%PDF-1.4", "saved as plain text"),
        ("a.html", b"<!DOCTYPE html><p>Not found</p>", "not a MediaWiki export"),
        ("a.docx", zipped({"word/document.xml": ""}), "zip archive"),
        ("a.png", b"\x89PNG\x00\x00", "not text"),
        ("index.txt", b"600:1:Oakby\n600:2:Lune\n", "index of a multistream dump"),
        ("a.json", b'[{"title": "A", "text": "Rain."}]', "on each line"),
        ("a.jsonl", json_lines(ARTICLE, ARTICLE).replace(b"\n", b"\r"), "carriage return alone"),
        ("wiki_00", DOC.replace("\n", "\r").encode(), "carriage return alone"),
        ("a.parquet", parquet({"body": "Rain."}), "no column `text`, only body"),
        ("a.parquet", parquet(ARTICLE)[:-40], "cut short or corrupt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_refused_for_its_real_fault(ingest, name, content, fault):
    printed = ingest(name, content, exit_code=1)
    assert name in printed and fault in printed
