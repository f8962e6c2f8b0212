import random
import re
import signal
from contextlib import contextmanager

import pytest

from ned_builder.corpus.batch import Document
from ned_builder.corpus.sentence_table import sentence_table
from ned_builder.wiki.prose import read_article, read_articles, render
from ned_builder.wiki.site import ENGLISH
from ned_builder.wiki.templates.expansion import MAX_NESTING
from ned_builder.wiki.templates.table import _rules

MARKUP = """
    {{ }} {{{ }}} [[ ]] [ ] | = '' ''' ( ) , ; : . ! " * # - _ < > {| |} == <!-- --> <ref> </ref> <ref
    <nowiki> </nowiki> <math> </math> <sup> </sup> <table> <br> <p> &amp; &#4; &#10; & [[File: [[de: [[:
    [http://a {{odd}} {{nowrap| {{convert| {{#if: {{#expr: {{Infobox [[Elm]] [[a|b. Oak Mr. é 12 __TOC__
"""
PIECES = [
    *MARKUP.split(),
    *(" ", " ", "  ", "\n", "\n\n", "\n ", "\xa0", ". The ", "\n;", "\n{|", "\n|"),
]
ARGUMENTS = [
    "",
    " ",
    "0",
    "-1",
    "2.5",
    "1/0",
    "9" * 40,
    "1e999",
    "nan",
    "²",
    "km",
    "ft",
    "in",
    "C",
    "to",
    "x",
    "N",
]
ARGUMENTS += ["de", "{{odd}}", "[[a|b]]", "abbr=on", "sigfig=0", "spell=in", "round=5", "m=2", "2001-13-45"]


@contextmanager
def cpu_cap(seconds):
    def stop(*_):
        pytest.fail(f"still running after {seconds} CPU seconds")

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def sentences(*pages):
    documents = [Document("Oakby", read_article("Oakby", wikitext).prose) for wikitext in pages]
    return sentence_table(documents, 0)[0].to_pylist()


def test_any_markup_gives_clean_sentences_with_links_inside_them():
    rng = random.Random(1)
    pages = ["".join(rng.choices(PIECES, k=rng.randrange(40))) for _ in range(3000)]
    for row in sentences(*pages):
        text, page = row["text"], pages[row["doc_id"]]
        assert not re.search(r"[\x00-\x1f]|^ | $|  ", text), page
        assert all(0 <= link["start"] < link["end"] <= len(text) for link in row["links"]), page
    assert not any(re.search(r"[\x00-\x09\x0b-\x1f]", render(page).text) for page in pages[:500])


def test_pages_read_together_come_out_as_they_do_alone():
    rng = random.Random(3)
    pages = ["".join(rng.choices([*PIECES, "[[Category:Oaks]]"], k=rng.randrange(40))) for _ in range(300)]
    titles = [f"{rng.choice(['List of', 'Oak'])} {number}" for number in range(len(pages))]
    assert read_articles(titles, pages, ENGLISH) == list(map(read_article, titles, pages, strict=True))


def test_no_arguments_break_a_template():
    rng = random.Random(2)
    for name in [*_rules()[0], *["convert"] * 500]:
        for _ in range(3):
            arguments = "|".join(rng.choices(ARGUMENTS, k=rng.randrange(7)))
            call = name + ("" if name.endswith(":") else "|") + arguments
            assert read_article("Oakby", "It is {{" + call + "}}.").prose.text.startswith("It is"), call


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
@pytest.mark.parametrize("piece", sorted(set(PIECES)))
def test_repeated_markup_is_read_in_linear_time(piece):
    with cpu_cap(3):
        rows = sentences(f"It starts.\n\n{piece * 10_000}", f"It starts.\n\n({f'{piece}a ' * 5_000}")
    assert rows[0]["text"] == "It starts."


@pytest.mark.parametrize(("depth", "damaged"), [(MAX_NESTING, False), (MAX_NESTING + 1, True), (5_000, True)])
def test_templates_nested_past_the_limit_damage_their_sentence(depth, damaged):
    rows = sentences(f"It is {'{{small|' * depth}deep{'}}' * depth}. It ends.")
    assert [row["damaged"] for row in rows] == [damaged, False]
