import hashlib
import random
import shutil
import threading
import time

import pytest

from ned_builder.project.folder import Project
from ned_builder.wiki.dump_listing import find_dump
from ned_builder.wiki.http import Client
from tests.wiki.loopback import CONTACT, Reply, serving

CONTENT = random.Random(0).randbytes(300_000)
NAME = "testwiki-20240801-pages-articles-multistream.xml.bz2"
INDEX = "testwiki-20240801-pages-articles-multistream-index.txt.bz2"


def listing(*folders):
    return "".join(f'<a href="{folder}/">{folder}/</a>\n' for folder in folders).encode()


def classic(files):
    described = {
        name: {"size": len(content), "sha1": hashlib.sha1(content).hexdigest()}
        for name, content in files.items()
    }
    return {
        "/testwiki/": listing("20240720", "20240801", "20240901", "latest"),
        "/testwiki/20240901/dumpstatus.json": {
            "jobs": {"articlesmultistreamdump": {"status": "in-progress"}}
        },
        "/testwiki/20240801/dumpstatus.json": {
            "jobs": {"articlesmultistreamdump": {"status": "done", "files": described}}
        },
    } | {f"/testwiki/20240801/{name}": content for name, content in files.items()}


def mirror(paths, cut_at=None, ranges=True):
    def answer(request):
        if request.path not in paths:
            return Reply(status=404)
        if not request.path.endswith(".bz2"):
            return paths[request.path]
        start = int(request.headers.get("Range", "bytes=0-")[6:-1]) if ranges else 0
        return Reply(paths[request.path][start:], 206 if start else 200, cut_at=cut_at)

    return serving(answer)


@pytest.fixture
def download(ned_build):
    def run(server, *words, wiki="testwiki", **options):
        return ned_build("download", wiki, "--mirror", server.url, "--contact", CONTACT, *words, **options)

    return run


def sources(project):
    return Project.open(project.root).dataset().sources


def file_requests(server):
    return [request for request in server.requests if request.path.endswith(".bz2")]


def test_the_newest_complete_dump_becomes_the_source(project, download):
    with mirror(classic({NAME: CONTENT, INDEX: b"index"})) as server:
        output = download(server)
    assert (project.root / "dumps" / NAME).read_bytes() == CONTENT
    assert (project.root / "dumps" / INDEX).read_bytes() == b"index"
    [source] = sources(project)
    assert (source.path, source.licence) == (str(project.root / "dumps" / NAME), "CC BY-SA 4.0")
    assert "20240801" in source.attribution
    assert "300kB to fetch" in output and "free in" in output
    assert all(CONTACT in request.headers["User-Agent"] for request in server.requests)


def test_content_file_exports_are_fetched_in_page_order(project, download):
    root = "/other/mediawiki_content_current/testwiki/"
    files = {f"testwiki-2026-11-01-{pages}.xml.bz2": pages.encode() for pages in ("p100p200", "p9p99")}
    sums = "".join(f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in files.items())
    paths = {
        f"{root}2026-11-01/xml/bzip2/{name}": content
        for name, content in (files | {"SHA256SUMS": sums.encode()}).items()
    }
    with mirror(paths | {root: listing("2026-11-01", "2026-12-01")}) as server:
        download(server)
    assert [source.path.rpartition("-")[2] for source in sources(project)] == [
        "p9p99.xml.bz2",
        "p100p200.xml.bz2",
    ]


def test_a_broken_connection_is_resumed(project, download):
    with mirror(classic({NAME: CONTENT}), cut_at=140_000) as server:
        download(server)
    assert (project.root / "dumps" / NAME).read_bytes() == CONTENT
    assert ["Range" in request.headers for request in file_requests(server)] == [False, True, True]


@pytest.mark.parametrize("left", [CONTENT[:1000], b"damaged", CONTENT, CONTENT + b"more"], ids=len)
@pytest.mark.parametrize("ranges", [True, False])
def test_whatever_an_earlier_run_left_the_file_comes_out_right(project, download, left, ranges):
    (project.root / "dumps").mkdir()
    (project.root / "dumps" / f".{NAME}.part").write_bytes(left)
    with mirror(classic({NAME: CONTENT}), ranges=ranges) as server:
        download(server)
    assert (project.root / "dumps" / NAME).read_bytes() == CONTENT


def test_a_server_that_never_gets_further_is_given_up(download):
    with mirror(classic({NAME: CONTENT}), cut_at=70_000, ranges=False) as server:
        assert "keeps breaking off" in download(server, exit_code=1)


def test_a_wrong_checksum_leaves_no_file_and_no_source(project, download):
    with mirror(classic({NAME: CONTENT}) | {f"/testwiki/20240801/{NAME}": CONTENT[::-1]}) as server:
        assert "checksum" in download(server, exit_code=1)
    assert not list((project.root / "dumps").glob("*bz2*"))
    assert not sources(project)


def test_an_expired_date_lists_those_on_offer(download):
    with mirror(classic({NAME: CONTENT})) as server:
        assert "On offer: 20240901, 20240801, 20240720" in download(
            server, "--date", "2022-01-01", exit_code=1
        )
        assert "not complete" in download(server, "--date", "20240901", exit_code=1)
        assert "no dumps of 'otherwiki'" in download(server, wiki="otherwiki", exit_code=1)


def test_a_copy_is_accepted_by_checksum_after_its_date_expired(download):
    with mirror(classic({NAME: CONTENT})) as server:
        download(server)
        assert "up to date" in download(server)
    assert len(file_requests(server)) == 1
    with mirror({}) as server:
        assert "up to date" in download(server, "--date", "20240801")
    assert not server.requests


def test_at_most_three_connections_are_open(download):
    paths = classic({f"testwiki-20240801-pages-articles{part}.xml.bz2": b"part" for part in range(9)})
    slots, refused = threading.Semaphore(3), []

    def answer(request):
        if not slots.acquire(blocking=False):
            refused.append(request)
        time.sleep(0.02)
        slots.release()
        return paths.get(request.path, Reply(status=404))

    with serving(answer) as server:
        download(server)
    assert len(file_requests(server)) == 9 and not refused


def test_nothing_is_fetched_without_contact_room_or_wish(project, ned_build, download, monkeypatch):
    with mirror(classic({NAME: CONTENT})) as server:
        assert "--contact" in ned_build("download", "testwiki", "--mirror", server.url, exit_code=1)
        assert not server.requests
        assert "dry run" in download(server, "--dry-run")
        usage = shutil.disk_usage(project.root)._replace(free=1000)
        monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
        assert "Free some disk space" in download(server, exit_code=1)
    assert not file_requests(server) and not sources(project)


def test_names_cannot_lead_outside_the_dumps_folder(project, download):
    with mirror(classic({"../outside.xml.bz2": b"x"})) as server:
        assert "not a plain file" in download(server, exit_code=1)
        assert "not a wiki's code" in download(server, wiki="../x", exit_code=1)
    assert not (project.root / "outside.xml.bz2").exists()


@pytest.mark.parametrize(
    "status", [b"<html>", b"[]", {"jobs": []}, {"jobs": {"articlesdump": {"status": "done"}}}]
)
def test_a_malformed_listing_is_named(download, status):
    with mirror({"/testwiki/20240801/dumpstatus.json": status}) as server:
        assert "does not list its files" in download(server, "--date", "20240801", exit_code=1)


def test_a_real_status_file_gives_every_part_in_order(shared_data):
    status = (shared_data / "api/dumpstatus-enwiki-20240801.json").read_bytes()
    with mirror({"/enwiki/20240801/dumpstatus.json": status}) as server, Client(CONTACT) as client:
        parts = [
            file for file in find_dump(client, server.url, "enwiki", "20240801").files if not file.is_index
        ]
    first_pages = [int(file.name.split("-p")[-1].split("p")[0]) for file in parts]
    assert len(parts) == 67 and first_pages == sorted(first_pages)
