import os

import pytest

from ned_builder.errors import NedError
from ned_builder.wiki.api import Api
from ned_builder.wiki.api_pages import ApiPages
from ned_builder.wiki.http import Client
from tests.wiki.loopback import CONTACT, Reply, in_turn, serving
from tests.wiki.small_wiki import action_api

PAGES = {
    **{f"Lake {letter}": f"Text {letter}. [[Category:Lakes]]" for letter in "ABCDE"},
    "Category:Tarns": "[[Category:Lakes]]",
    "Talk:Lake A": "[[Category:Lakes]]",
    "Mere": "#REDIRECT [[Old mere]]",
    "Old mere": "#REDIRECT [[Lake A]]",
    "Pond": "#REDIRECT [[Lake B#Ponds]]",
}
GOOD = {"query": {"pages": [{"title": "Tarn", "revisions": [{"slots": {"main": {"content": "Text."}}}]}]}}
LAG = Reply({"error": {"code": "maxlag", "info": "7 seconds lagged"}}, headers={"Retry-After": 7})


@pytest.fixture
def wiki(tmp_path):
    with Client(CONTACT) as client:
        yield lambda server, **options: ApiPages(Api(f"{server.url}/api.php", client, tmp_path, **options))


def test_a_category_is_followed_through_its_continuations(wiki):
    with serving(action_api(PAGES)) as server:
        titles = wiki(server).categorised(["Lakes"])
    assert titles == ["Lake A", "Lake B", "Lake C", "Lake D", "Lake E", "Category:Tarns"]
    assert [request.query.get("offset") for request in server.requests] == [None, "2", "4", "6"]
    assert server.requests[-1].query.items() >= {"continue": "||", "cmtitle": "Category:Lakes"}.items()


def test_partial_answers_are_merged_by_page_and_missing_pages_left_out(wiki):
    with serving(action_api(PAGES)) as server:
        found = wiki(server).infoboxes(["Lake E", "lake_A", "Nowhere", "Lake C", "A<b", "A|b", "Mere"])
    assert set(found) == {"Lake E", "lake_A", "Lake C", "Mere"}
    assert len(server.requests) == 3


def test_redirects_are_followed_to_their_end(wiki):
    with serving(action_api(PAGES)) as server:
        moves = wiki(server).redirects(["mere", "Pond", "Lake C", "Nowhere"])
    assert moves == {"mere": "Lake A", "Pond": ""}


@pytest.mark.parametrize(("stem", "sizes"), [("Lake", [50, 50, 20]), ("湖" * 40, [16] * 7 + [8])])
def test_titles_go_in_batches_that_a_server_accepts(wiki, stem, sizes):
    with serving(action_api({})) as server:
        wiki(server).redirects([f"{stem} {number:03}" for number in range(120)])
    assert [request.query["titles"].count("|") + 1 for request in server.requests] == sizes


def test_requests_are_signed_and_paced(wiki):
    with serving(action_api(PAGES)) as server:
        wiki(server).categorised(["Lakes"])
    for request in server.requests:
        assert request.headers["User-Agent"].startswith("ned-builder-bot/")
        assert f"({CONTACT}) requests/" in request.headers["User-Agent"]
        assert request.query["maxlag"] == "5"
    assert min(server.waits[1:]) > 1 / 3


def test_answers_are_cached_until_they_are_old_damaged_or_refreshed(wiki, tmp_path):
    with serving(action_api(PAGES)) as server:
        for _ in range(2):
            assert wiki(server).redirects(["Mere", "Nowhere"]) == {"Mere": "Lake A"}
        assert len(server.requests) == 1
        wiki(server, refresh=True).redirects(["Mere"])
        old, damaged = tmp_path.glob("*.json")
        os.utime(old, (0, 0))
        damaged.write_text('["Lak')
        assert wiki(server).redirects(["Mere", "Nowhere"]) == {"Mere": "Lake A"}
    assert [request.query["titles"] for request in server.requests[1:]] == ["Mere", "Mere|Nowhere"]


@pytest.mark.parametrize(
    ("busy", "waits"),
    [
        (LAG, [7, 7]),
        (Reply(b"<h1>Slow down</h1>", 429, {"Retry-After": 30}), [30, 30]),
        (Reply(b"", 503, {"Retry-After": "soon"}), [2, 4]),
    ],
)
def test_a_busy_server_is_asked_again_after_the_wait_it_names(wiki, busy, waits):
    with serving(in_turn(busy, busy, GOOD)) as server:
        assert wiki(server).list_wikitext("Tarn") == "Text."
    assert server.waits[1:] == waits


@pytest.mark.parametrize(
    ("reply", "message", "requests"),
    [
        (LAG, "its database lags", 5),
        (Reply(status=429, headers={"Retry-After": 3600}), "again in 60 minutes", 1),
        (Reply(b"Blocked", 403), "answered 403", 1),
        ({"error": {"code": "readapidenied", "info": "Log in."}}, r"Log in. \[readapidenied\]", 1),
        (b"<html>Main Page</html>", "did not answer in JSON", 1),
        (b"[" * 100_000, "did not answer in JSON", 1),
        ({"query": {"pages": [5]}}, "unknown form", 1),
        ({"continue": {"offset": 1}}, "never ends", 2),
        (Reply(GOOD, cut_at=10), "cannot be reached", 1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_is_named_and_never_cached(wiki, tmp_path, reply, message, requests):
    with serving(in_turn(reply)) as server, pytest.raises(NedError, match=message):
        wiki(server).list_wikitext("Tarn")
    assert len(server.requests) == requests
    assert not list(tmp_path.glob("*.json"))


def test_batches_before_a_failure_are_not_fetched_again(wiki):
    titles = [f"Lake {number:02}" for number in range(60)]
    with serving(in_turn({"query": {}}, Reply(status=404), {"query": {}})) as server:
        with pytest.raises(NedError, match="404"):
            wiki(server).redirects(titles)
        wiki(server).redirects(titles)
    assert server.requests[-1].query["titles"].split("|") == titles[50:]


def test_an_old_wiki_answers_in_the_first_format(wiki):
    pages = {"-1": {"title": "Gone", "missing": ""}, "7": {"title": "Tarn", "revisions": [{"*": "Old."}]}}
    with serving(in_turn({"query": {"pages": pages}})) as server:
        assert [wiki(server).list_wikitext(title) for title in ("Tarn", "Gone")] == ["Old.", None]
