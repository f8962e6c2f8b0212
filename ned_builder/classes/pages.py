"""What classes need of a wiki, from the ingested corpus or, when the user asks for it, from the API."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ned_builder.classes.corpus_pages import CorpusPages
from ned_builder.project.folder import Dataset
from ned_builder.wiki.infobox_fields import Infobox
lazy from ned_builder.classes.wikidata_dump import DumpEntities
lazy from ned_builder.wiki.api import Api
lazy from ned_builder.wiki.api_pages import ApiPages
lazy from ned_builder.wiki.http import Client
lazy from ned_builder.wiki.wikidata import ApiEntities, Entities, Site


class Pages(Protocol):
    def redirects(self, titles: Collection[str]) -> dict[str, str]:
        """Where those of the titles that are redirects end. One that ends in a section has no page: ""."""

    def list_wikitext(self, title: str) -> str | None: ...

    def infoboxes(self, titles: Collection[str]) -> dict[str, list[Infobox]]:
        """The infoboxes of those of the pages that exist."""

    def categorised(self, categories: Collection[str]) -> list[str]:
        """The titles of the articles and of the subcategories ("Category:...") in these categories."""

    def with_infobox(self, infobox_type: str) -> list[str]: ...


@dataclass(frozen=True)
class Network:
    """Which services a command may ask. By default, none."""

    api: bool = False
    wikidata: bool = False
    contact: str | None = None
    refresh: bool = False

    def _open_api(self, dataset: Dataset, url: str) -> Api:
        return Api(
            url, Client(self.contact or dataset.project.contact), dataset.build / "api-cache", self.refresh
        )

    def pages(self, dataset: Dataset) -> Pages:
        if not self.api:
            return CorpusPages(dataset)
        return ApiPages(self._open_api(dataset, dataset.project.settings.api))

    def wikidata_entities(self, dataset: Dataset, dump: Path | None) -> Entities | None:
        if not (dump or self.wikidata):
            return None
        settings = dataset.project.settings
        site = Site.of(settings.api)
        return (
            DumpEntities(dump, site)
            if dump
            else ApiEntities(self._open_api(dataset, settings.wikidata_api), site)
        )


OFFLINE = Network()
