import bz2
import gzip
import json
import lzma

import pytest

from ned_builder.corpus.ingest import ingest_sources
from ned_builder.runner.workers import Workers
from tests.corpus.samples import FOOTER, HEADER, column, dump, page, table, towns

PACKINGS = {
    "plain": lambda xml: xml,
    "gzip": gzip.compress,
    "xz": lzma.compress,
    "bzip2": bz2.compress,
    "multistream": lambda xml: b"".join(map(bz2.compress, xml.splitlines(keepends=True))),
    "utf-16": lambda xml: bz2.compress(xml.decode().encode("utf-16")),
    "bom and crlf": lambda xml: b"\xef\xbb\xbf" + xml.replace(b"\n", b"\r\n"),
}


def titles(project):
    return column(project, "title", "documents")


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_dump_is_read_however_it_is_packed(project, ingest, packing):
    ingest("export", PACKINGS[packing](dump(*towns(2))))
    assert column(project)[2:] == ["Town 1 lies on the Lune.", "It has 1 cafés."]


def test_redirects_categories_and_the_dump_itself_are_recorded(project, ingest):
    printed = ingest(
        "enwiki-20240301-pages-articles.xml",
        dump(
            page("Oakby", "It opened on {{odd date}} at noon.[[Category:Towns]]"),
            page("Oak Town", "#REDIRECT [[Oakby#Name]]"),
            page("Category:Towns", "[[Category:Places]]", 14),
            page("Talk:Oakby", "Is it so?", 1),
        ),
    )
    assert (titles(project), column(project, "damaged")) == (["Oakby"], [True])
    assert table(project, "redirects") == [{"title": "Oak Town", "target": "Oakby", "to_section": True}]
    assert column(project, "categories", "pages") == [["Towns"], ["Places"]]
    assert "odd date (1)" in printed
    [source] = json.loads((project.dataset("wiki").build / "corpus" / "sources.json").read_text())
    assert (source["date"], source["licence"], len(source["sha256"])) == ("2024-03-01", "CC BY-SA 4.0", 64)


def test_split_parts_are_read_in_order_and_the_index_is_passed_over(project, ned_build, tmp_path):
    (folder := tmp_path / "parts").mkdir()
    for number in (10, 2):
        (folder / f"articles{number}.xml-p1p9.bz2").write_bytes(
            bz2.compress(dump(page(f"Part {number}", "Rain.")))
        )
    (folder / "index.txt.bz2").write_bytes(bz2.compress(b"600:1:Part 2\n600:2:Part 10\n"))
    ned_build("ingest", *sorted(folder.iterdir()), "--workers", 1)
    assert sorted(titles(project)) == ["Part 10", "Part 2"]
    ned_build("ingest", folder, "--workers", 1, "--replace")
    assert titles(project) == ["Part 2", "Part 10"]


@pytest.mark.parametrize(
    "bad", ["<page><title>Bad</title>a < b</page>", "<page><title>Bad</title><revision>"]
)
def test_a_bad_page_is_named_and_spoils_no_other(project, ingest, bad):
    first, second = towns(2)
    printed = ingest("export.xml", dump(first, bad, second))
    assert titles(project) == ["Town 0", "Town 1"]
    assert "Skipped 'Bad' in export.xml" in printed


def test_a_dump_with_no_end_names_its_last_page(project, ingest):
    cut = dump(*towns(3))[:-60]
    assert "export.xml is cut short: it ends after the page 'Town 1'" in ingest(
        "export.xml", cut, exit_code=1
    )
    assert not (project.dataset("wiki").build / "corpus").exists()
    assert "What came before was taken" in ingest("export.xml", cut, "--allow-truncated")
    assert titles(project) == ["Town 0", "Town 1"]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda stream, rest: stream[:-20],
        lambda stream, rest: b"XX" + stream[2:] + rest,
        lambda stream, rest: stream[:60] + bytes(9) + stream[69:] + rest,
    ],
    ids=["cut short", "corrupt header", "corrupt block"],
)
def test_a_spoilt_stream_is_an_error_unless_what_is_whole_is_asked_for(project, ingest, spoil):
    *whole, spoilt, last = [bz2.compress(part.encode()) for part in (HEADER, *towns(3), FOOTER)]
    content = b"".join(whole) + spoil(spoilt, last)
    printed = ingest("export.bz2", content, exit_code=1)
    assert "export.bz2 is cut short or corrupt after" in printed and "--allow-truncated" in printed
    ingest("export.bz2", content, "--allow-truncated")
    assert titles(project) == ["Town 0", "Town 1"]


def test_shards_before_a_fault_are_not_made_again(project, ingest, small_shards):
    cut, build = dump(*towns(100))[:-60], project.dataset("wiki").build
    ingest("export.xml", cut, exit_code=1)
    [first] = build.rglob("sentences/000000.parquet")
    written = first.stat().st_mtime_ns
    ingest("export.xml", cut, "--allow-truncated")
    assert (build / "corpus" / "sentences" / first.name).stat().st_mtime_ns == written
    assert len(titles(project)) == 99


def test_one_worker_and_two_spawned_ones_write_the_same_bytes(project, small_shards):
    (source := project.root / "export.xml").write_bytes(dump(*towns(100)))
    files = []
    for name, workers in ("two", Workers(2, start_method="spawn")), ("wiki", Workers(1)):
        ingest_sources(project, name, [source], workers)
        corpus = project.root / "build" / name / "corpus"
        files.append({path.relative_to(corpus): path.read_bytes() for path in corpus.rglob("*.parquet")})
    assert files[0] == files[1] and len(files[0]) > 9
    ids = column(project, "sentence_id")
    assert ids == sorted(set(ids)) and len(ids) == 200


def test_a_corpus_is_given_up_only_with_replace(project, ingest, ned_build):
    ingest("one.xml", dump(page("One", "Rain.")))
    assert "--replace" in ingest("two.xml", dump(page("Two", "Snow.")), exit_code=1)
    assert "up to date" in ned_build("ingest")
    ingest("two.xml", dump(page("Two", "Snow.")), "--replace")
    assert titles(project) == ["Two"]


@pytest.mark.parametrize(
    "name",
    ["bgwiki-utf16.xml.bz2", "dewiki-sample.xml.bz2", "fandom-inception.xml.gz", "enwiktionary-*.xml.bz2"],
)
def test_real_dumps_of_other_wikis(project, ned_build, shared_data, name):
    printed = ned_build("ingest", *(shared_data / "dumps").glob(name), "--workers", 1)
    assert "Skipped" not in printed and len(column(project)) > 50
    assert not [text for text in column(project) if "thumb|" in text or "Kategorie:" in text]
