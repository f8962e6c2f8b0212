import pytest

from ned_builder.wiki import dumps
from ned_builder.wiki.site import Site

GERMAN = Site(namespaces={1: "Diskussion"})


def page(inside, site=GERMAN):
    return dumps.read_page(f"<page>{inside}</page>".encode(), site)


def revision(text, day="2020-01-01"):
    return f"<revision><timestamp>{day}T00:00:00Z</timestamp><text>{text}</text></revision>"


def test_the_header_describes_the_wiki():
    site = dumps.read_site(
        b'<?xml version="1.0"?><mediawiki xmlns="http://www.mediawiki.org/xml/export-0.6/" xml:lang="de">'
        b"<siteinfo><sitename>Wiktionary</sitename><base>https://de.wiktionary.org/wiki/A</base>"
        b'<case>case-sensitive</case><namespaces><namespace key="0"/><namespace key="6">Datei</namespace>'
        b"</namespaces></siteinfo><page><title>Cut"
    )
    assert (site.name, site.language, site.is_share_alike) == ("Wiktionary", "de", True)
    assert (site.namespace("datei"), site.namespace("File"), site.title("aal")) == (6, 6, "aal")


def test_an_empty_page_does_not_swallow_the_next():
    xml = '<page><title>A</title><revision><text bytes="0" /></revision></page>'
    xml += f"<page><title>B</title>{revision('Elm.')}</page>"
    assert [dumps.read_page(one, GERMAN).wikitext for one in dumps.split_pages(xml.encode())] == ["", "Elm."]


def test_the_newest_revision_is_taken():
    read = page("<title>A</title>" + revision("New.", "2021-02-03") + revision("Old."))
    assert (read.wikitext, read.date) == ("New.", "2021-02-03")


@pytest.mark.parametrize(
    ("title", "namespace"), [("Diskussion:Aal", 1), ("Aal: Ein Film", 0), ("Diskussion", 0)]
)
def test_an_old_export_gives_the_namespace_by_the_title(title, namespace):
    assert page(f"<title>{title}</title>").namespace == namespace


@pytest.mark.parametrize(
    "inside",
    [
        '<redirect title="Tin can"/>' + revision("#REDIRECT [[Other]]"),
        revision("#redirect: [[tin_can#Uses]]"),
        "<redirect/>" + revision("#WEITERLEITUNG [[Tin can]]"),
    ],
)
def test_a_redirect_names_its_target(inside):
    assert page(f"<title>Can</title>{inside}").redirect == "Tin can"


@pytest.mark.parametrize(
    ("inside", "fault"),
    [
        (revision("No title."), "no <title>"),
        ("<title>A</title>" + revision("a < b"), "not valid XML"),
        ("<title>A</title>" + revision("&declared;"), "not valid XML"),
        ("<title>A</title>" + revision("a mark of ours: \x04"), "not valid XML"),
        ("<title>A</title>" + revision("a mark of ours: &#4;"), "not valid XML"),
    ],
)
def test_a_bad_page_says_what_is_wrong(inside, fault):
    with pytest.raises(dumps.BadPage, match=fault):
        page(inside)


def test_a_long_text_is_whole_across_the_parsers_buffers():
    assert page("<title>A</title>" + revision("é &lt;b&gt; " * 150_000)).wikitext == "é <b> " * 150_000
