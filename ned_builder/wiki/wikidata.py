"""What Wikidata states about a wiki's pages, from its API or from a JSON dump."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import urlsplit

from ned_builder.errors import NedError
from ned_builder.wiki.api import Api, Json

END_TIME = "P582"
YEAR_PRECISION = 9


@dataclass(frozen=True)
class Fact:
    item: str
    """The item that the statement is about."""
    value: str | None
    """A label, a year, a number or a string. None when the statement is that there is no value."""
    value_id: str = ""


@dataclass(frozen=True)
class Site:
    """A wiki as Wikidata knows it."""

    id: str = "enwiki"
    language: str = "en"

    @classmethod
    def of(cls, api_url: str) -> Site:
        """The Wikipedia that an address belongs to; English for any other address."""
        edition = re.fullmatch(r"([\w-]+)\.wikipedia\.org", urlsplit(api_url).hostname or "")
        if not edition:
            return cls()
        return cls(f"{edition[1].replace('-', '_')}wiki", "en" if edition[1] == "simple" else edition[1])


class Entities(Protocol):
    @property
    def site(self) -> Site: ...

    def by_title(self, titles: Collection[str]) -> dict[str, Json]: ...

    def by_id(self, ids: Collection[str]) -> dict[str, Json]: ...


@dataclass(frozen=True)
class ApiEntities:
    api: Api
    site: Site

    def by_title(self, titles: Collection[str]) -> dict[str, Json]:
        def fetch(batch: list[str]) -> Json:
            entities = self._get(
                sites=self.site.id, titles="|".join(batch), props="claims|sitelinks", sitefilter=self.site.id
            )
            return {title_of(entity, self.site): entity for entity in entities.values()}

        return self._cached("Wikidata items", [title for title in titles if "|" not in title], fetch)

    def by_id(self, ids: Collection[str]) -> dict[str, Json]:
        def fetch(batch: list[str]) -> Json:
            return self._get(ids="|".join(batch), props="labels", languages=f"{self.site.language}|mul")

        return self._cached("Wikidata labels", ids, fetch)

    def _get(self, **parameters: str) -> Json:
        return self.api.call(action="wbgetentities", **parameters)["entities"]

    def _cached(
        self, kind: str, keys: Collection[str], fetch: Callable[[list[str]], Json]
    ) -> dict[str, Json]:
        found = self.api.cached(f"{kind} for {self.site.id}", keys, fetch)
        return {key: entity for key, entity in found.items() if entity}


def title_of(entity: Json, site: Site) -> str:
    # An empty JSON object is written as a list in older replies and dumps.
    return (entity.get("sitelinks") or {}).get(site.id, {}).get("title", "")


def read_facts(
    entities: Entities, titles: Collection[str], properties: Collection[str]
) -> dict[tuple[str, str], list[Fact]]:
    """The present values of each property, by page title and property."""
    try:
        snaks = {
            (title, prop, entity["id"]): _best_snaks((entity.get("claims") or {}).get(prop, []))
            for title, entity in entities.by_title(titles).items()
            for prop in properties
        }
        ids = {value_id for found in snaks.values() for snak in found if (value_id := _value_id(snak))}
        labels = {key: _label(entity, entities.site) for key, entity in entities.by_id(ids).items()}
        return {
            (title, prop): list(_facts(item, found, labels)) for (title, prop, item), found in snaks.items()
        }
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise NedError(
            f"A Wikidata entity is not in the documented JSON form ({error!r}). Check the dump or the API."
        ) from None


def _best_snaks(statements: list[Json]) -> list[Json]:
    valid = [statement for statement in statements if statement.get("rank") != "deprecated"]
    preferred = [statement for statement in valid if statement.get("rank") == "preferred"]
    present = [statement for statement in valid if END_TIME not in (statement.get("qualifiers") or {})]
    return [statement["mainsnak"] for statement in preferred or present]


def _value_id(snak: Json) -> str:
    datavalue = snak.get("datavalue", {})
    if datavalue.get("type") != "wikibase-entityid":
        return ""
    value_id = datavalue["value"].get("id") or f"Q{datavalue['value']['numeric-id']}"
    # One malformed id would fail a whole batch.
    return value_id if re.fullmatch(r"Q[1-9]\d*", value_id) else ""


def _label(entity: Json, site: Site) -> str:
    labels = entity.get("labels") or {}
    return (labels.get(site.language) or labels.get("mul") or {}).get("value", "")


def _facts(item: str, snaks: list[Json], labels: dict[str, str]) -> Iterator[Fact]:
    for snak in snaks:
        if snak["snaktype"] == "novalue":
            yield Fact(item, None)
        elif value_id := _value_id(snak):
            yield Fact(item, labels.get(value_id, ""), value_id)
        elif snak["snaktype"] == "value" and (text := _literal(snak["datavalue"]["value"])):
            yield Fact(item, text)


def _literal(value: Json | str) -> str:
    if isinstance(value, str):
        return value
    if "time" in value:
        year = int(value["time"][1:].partition("-")[0])
        era = "BC" if value["time"].startswith("-") else "AD"
        return f"{year} {era}" if value["precision"] >= YEAR_PRECISION else ""
    return value.get("text") or value.get("amount", "").removeprefix("+")
