"""The client against replies that Wikipedia and Wikidata really gave."""

import gzip
import json

import pytest

from ned_builder.classes.wiki_sources import wiki_members
from ned_builder.errors import NedError
from ned_builder.project.schema import MemberSource
from ned_builder.wiki.api import Api
from ned_builder.wiki.api_pages import ApiPages
from ned_builder.wiki.http import Client
from ned_builder.wiki.infobox_fields import infobox_fields
from ned_builder.wiki.wikidata import ApiEntities, Site, read_facts
from tests.wiki.loopback import CONTACT, Reply, in_turn, serving


@pytest.fixture
def recorded(shared_data):
    """The body of a file, or of the first reply whose address holds the text."""
    lines = gzip.decompress((shared_data / "api" / "recorded-replies.jsonl.gz").read_bytes()).splitlines()

    def body(text):
        if text.endswith(".json"):
            return (shared_data / "api" / text).read_bytes()
        return next(reply["body"] for reply in map(json.loads, lines) if text in reply["uri"]).encode()

    return body


@pytest.fixture
def api(tmp_path):
    with Client(CONTACT) as client:
        yield lambda server: Api(server.url, client, tmp_path)


def test_a_list_is_read_after_lag_and_a_rate_limit(recorded, api):
    lag = Reply(recorded("wikidata-toolkit/error-maxlag-full.json"), headers={"Retry-After": 5})
    limit = Reply(b"Too many requests", 429, {"Retry-After": 11})
    source = MemberSource(list="List of cities in Italy")
    with serving(in_turn(lag, limit, recorded("cities%20in%20Italy"))) as server:
        members, where = wiki_members(ApiPages(api(server)), source)
    assert [member.name for member in members[:3]] == ["Milan", "Naples", "Rome"]
    assert "City" in where
    assert server.waits[1:3] == [5, 11]


def test_a_category_goes_on_with_every_key_of_its_continuation(recorded, api):
    first = json.loads(recorded("categorymembers"))
    last = {"query": {"categorymembers": [{"ns": 0, "title": "Last"}]}}
    with serving(in_turn(first, last)) as server:
        titles = ApiPages(api(server)).categorised(["Star Wars"])
    assert "Star Wars" in titles
    assert titles[-1] == "Last"
    assert server.requests[1].query == server.requests[0].query | first["continue"]


def test_pages_come_in_two_parts(recorded, api):
    parts = [recorded(f"mediawiktory/query-pages{end}.json") for end in ("", "-last")]
    with serving(in_turn(*parts)) as server:
        pages = [page for part in api(server).query(generator="categorymembers") for page in part["pages"]]
    assert pages[-2:] == ["693026", "18951905"]
    assert server.requests[1].query["gcmcontinue"] == "page|5041524147554159|23420"


def test_a_batch_has_infoboxes_and_a_missing_page(recorded, api):
    reply = json.loads(recorded("Argentina%7CBolivia%7CChile"))
    reply["query"]["pages"]["-1"] = json.loads(recorded("mediawiktory/missing.json"))
    with serving(in_turn(reply)) as server:
        found = ApiPages(api(server)).infoboxes(["Argentina", "Argentinfa", "Bolivia", "Chile"])
    assert list(found) == ["Argentina", "Bolivia", "Chile"]
    assert "Santiago" in infobox_fields(found["Chile"])["capital"]


def test_wikidata_gives_values_and_skips_missing_items(recorded, api):
    names = ("Douglas-Adams", "1234567890-missing")
    replies = [recorded(f"wikidata-toolkit/wbgetentities-{name}.json") for name in names]
    with serving(in_turn(*replies)) as server:
        entities = ApiEntities(api(server), Site())
        assert (
            read_facts(entities, ["Douglas Adams"], ["P569"])["Douglas Adams", "P569"][0].value == "1952 AD"
        )
        assert read_facts(entities, ["1234567890"], ["P569"]) == {}


@pytest.mark.parametrize("name", ["error", "wbgetentities-bogus"])
def test_an_error_with_status_200_is_an_error(recorded, api, name):
    reply = recorded(f"wikidata-toolkit/{name}.json")
    with serving(in_turn(reply)) as server, pytest.raises(NedError, match=r"Invalid id.*no-such-entity"):
        ApiEntities(api(server), Site()).by_id(["Q1"])


def test_warnings_are_not_errors(recorded, api):
    with serving(in_turn(recorded("wikidata-toolkit/warnings.json"))) as server:
        assert list(api(server).query(list="raremodule")) == [{}]
