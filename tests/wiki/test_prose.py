import json
import unicodedata

import pytest

from ned_builder.wiki.prose import read_article, render
from ned_builder.wiki.site import Site


def prose(wikitext):
    return read_article("Oakby", wikitext).prose


@pytest.mark.parametrize(
    ("wikitext", "seen"),
    [
        (
            "Iron.<ref>Vol. 1<br/>page 2</ref> Tin.<REF name=a /> Zinc.<ref name=b/c>''Odd</Ref >",
            "Iron. Tin. Zinc.",
        ),
        ("Rain{{sfn|Ash|1990}} fell.{{efn|See [[snow]].<ref>x</ref>}}{{cn|date=May}}", "Rain fell."),
        ("One<!-- a -- b -->two\n<!-- alone -->\nthree.<!-- never closed\nHidden.", "Onetwo three."),
        ("Before.\n{|\n| a\n{|\n| inner\n|}\n| outer\n|} and after", "Before.\nand after"),
        ("Before.\n{|\n| never closed\n== Next ==\nAfter.", "Before.\nAfter."),
        ("Before.\n{{s-start}}\n| cell\nmore cell\n{{s-end}}\nAfter.", "Before.\nAfter."),
        ("Before.<TABLE><tr><td>cell</td></tr></TABLE>After.", "Before.\nAfter."),
        ("[[Image:A.png|thumb|On the [[Lune|river]], see [http://example.org this]]] Stone.", "Stone."),
        ("<gallery>\nA.jpg|An [[arch]]\n</gallery>Gates.", "Gates."),
        ("See [[:File:A.png|the picture]] and [[wikt:tarn|tarns]].", "See the picture and tarns."),
        ("It floods.\n[[de:Fluss]]\n[[be-x-old:Рака]][[category : Rivers]]", "It floods."),
        ("The[[Elm| elm ]][[Oak|oak ]]grove and [[Ash|ash ]].", "The elm oak grove and ash."),
        ("[[Bild:A|mini|Ein Aal]]Fisch.[[Kategorie:Fische]]", "Fisch."),
        ("See [[:Category:Moths]].\n* [[:Category:Flies]]\n* [[Gnat]]", "See Category:Moths.\nGnat"),
        ("[[It: Chapter Two]] opened.", "It: Chapter Two opened."),
        ("A [[Tarn (lake)|]] and a [[ weir ]] and [[oak]]<nowiki/>s.", "A Tarn and a weir and oaks."),
        (
            "At [HTTPS://example.org the archive][//example.org][mailto:a@example.org] and [not a link].",
            "At the archive and [not a link].",
        ),
        ("Salt&nbsp;&amp; R&D; &notit; &#91;&#91;x&#93;&#93; &lt;b&gt;", "Salt & R&D; &notit; [[x]] <b>"),
        ("Type <nowiki>''a'' {{b}} <!-- c --></nowiki>.", "Type ''a'' {{b}} <!-- c -->."),
        ("The ''Herald'''s '''''own''' press'' closed.", "The Herald's own press closed."),
        ("__NOTOC__Call __init__ when x < 5 or <Enter>.", "Call __init__ when x < 5 or <Enter>."),
        (
            "10<sup>6</sup> m<sup>2</sup>, CO<sub>2</sub>, 11<sub>2</sub>, 1<sup>st</sup>",
            "10^6 m², CO2, 11_2, 1st",
        ),
        (
            "Rye<br>Oats<div>Flax</div> and hemp<span style='display:none'>7</span>",
            "Rye Oats\nFlax\nand hemp",
        ),
        (
            "Intro\n== Early [[history]] == <!-- c -->\nThe fort\nstood.\n----Later.",
            "Intro\nThe fort stood.\nLater.",
        ),
        ("Prizes follow.\n\n'''Early prizes'''\n* Gold", "Prizes follow.\nGold"),
        ("'''Oakby'''\nis a village.", "Oakby is a village."),
        (
            "Crops:\n* [[Barley]]\n#* Flax\n; Hemp : a fibre\nAll grow.",
            "Crops:\nBarley\nFlax\nHemp\na fibre\nAll grow.",
        ),
        (":''For the film, see [[Tarn (film)]].''\nA tarn is a lake.", "A tarn is a lake."),
        ("It ended.\n== References ==\n* Ash, A. (1990). Rivers.", "It ended."),
        (
            "'''Tarn''' ({{pronunciation|a.ogg}}; born 1900, {{efn|x}}; died 1950) ({{efn|y}}).",
            "Tarn (born 1900; died 1950).",
        ),
        (
            "{{Short description|A}}\n{{Odd banner}}\n{{Infobox book\n| name = ''Salt\n}}\nA novel.",
            "A novel.",
        ),
    ],
)
def test_prose_is_what_a_reader_sees(wikitext, seen):
    assert prose(wikitext).text == seen
    assert not prose(wikitext).holes


def test_links_are_spans_with_the_titles_that_they_lead_to():
    linked = prose(
        'See [["Hi" song|the tune]]s{{odd}}, [[tin_can#Uses|a can]] and {{nowrap|[[caf%C3%A9|a café]]}}.'
    )
    assert [(linked.text[start:end], target) for start, end, target in linked.links] == [
        ("the tunes", '"Hi" song'),
        ("a can", "Tin can"),
        ("a café", "Café"),
    ]


@pytest.mark.parametrize(
    ("wikitext", "seen", "cause"),
    [
        ("It opened on {{odd date|4|5}} at noon.", "It opened on at noon.", "odd date"),
        ("Tarn ({{odd sound|x}}; {{efn|y}}) is a hamlet.", "Tarn is a hamlet.", "odd sound"),
        ("Led by {{ship}} in May.", "Led by in May.", "ship"),
        ("The ratio <math>\\frac{{a}}{b}</math> is fixed.", "The ratio is fixed.", "formula"),
        ("An {{open|template.", "An {{open|template.", "broken markup"),
        ("Noon || News", "Noon || News", "broken markup"),
    ],
)
def test_lost_words_leave_a_hole_that_names_its_cause(wikitext, seen, cause):
    assert prose(wikitext).text == seen
    assert [named for _, named in prose(wikitext).holes] == [cause]


def test_namespaces_are_those_of_the_wiki():
    site = Site(namespaces={6: "Datei", 14: "Kategorie"})
    article = read_article("Aal", "[[Datei:Aal|mini|Ein Aal]]Ein Fisch.[[Kategorie:fische|A]]", site)
    assert (article.prose.text, article.categories) == ("Ein Fisch.", ["Fische"])


def test_infoboxes_and_list_pages_keep_their_wikitext():
    infobox = "{{Infobox river|mouth = [[Lune]]}}"
    article = read_article("List of rivers", f"{infobox}\n* [[Tarn]]<ref>x</ref>")
    assert article.infoboxes == [{"type": "Infobox river", "wikitext": infobox}]
    assert article.list_wikitext == f"{infobox}\n* [[Tarn]]"
    assert read_article("Tarn", "A river.").list_wikitext is None


def test_a_cell_has_a_line_for_each_item():
    assert render("[[Oak]]<br>Yew{{ubl|Elm|''Ash''}}").text == "Oak\nYew\nElm\nAsh"


def test_the_shared_cases(shared_data):
    def plain(text):
        return " ".join(unicodedata.normalize("NFKC", text).split())

    for line in (shared_data / "wikitext-cases.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        text = plain(prose(case["wikitext"]).text)
        assert all(plain(words) in text for words in case["must_contain"]), case["id"]
        assert not any(plain(words) in text for words in case["must_not_contain"]), case["id"]
