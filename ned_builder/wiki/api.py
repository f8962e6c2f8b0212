"""A wiki's Action API: errors, continuation and batches, with a cache of what it answered."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import requests

from ned_builder.errors import NedError
from ned_builder.files import fingerprint, write_text
from ned_builder.runner.progress import progress_bar
from ned_builder.wiki.http import Client

Json = dict[str, Any]

BATCH_SIZE = 50
# Servers refuse an address of about 8,000 characters.
BATCH_CHARACTERS = 6_000
CACHE_SECONDS = 7 * 24 * 3600
MAX_CONTINUATIONS = 2_000


@dataclass(frozen=True)
class Api:
    url: str
    client: Client
    cache: Path
    refresh: bool = False

    def call(self, **parameters: str | int) -> Json:
        given = {"format": "json", "formatversion": 2, "maxlag": 5, **parameters}
        answer = _answer(self.client.request("GET", self.url, params=given, is_busy=_lags))
        if answer is None:
            raise NedError(f"{self.url} did not answer in JSON. The address of an API ends in api.php.")
        if error := answer.get("error"):
            said = f"{error.get('info')} [{error.get('code')}]" if isinstance(error, dict) else error
            raise NedError(f"{self.url} refused the request: {said}")
        return answer

    def query(self, **parameters: str | int) -> Iterator[Json]:
        """Each part of a query's answer, until no continuation is left."""
        continuations: list[Json] = [{}]
        while len(continuations) <= MAX_CONTINUATIONS:
            answer = self.call(action="query", **parameters, **continuations[-1])
            yield answer.get("query") or {}
            if not answer.get("continue"):
                return
            if answer["continue"] in continuations:
                break
            continuations.append(answer["continue"])
        raise NedError(f"{self.url} never ends its answer to {parameters}. Ask for a smaller set of pages.")

    def cached(self, kind: str, keys: Iterable[str], fetch: Callable[[list[str]], Json]) -> Json:
        """What `fetch` says of each key. It is given batches of the keys that the cache lacks."""
        paths = {key: self.cache / f"{fingerprint(self.url, kind, key)}.json" for key in sorted(set(keys))}
        known = {key: entry[0] for key, path in paths.items() if (entry := self._recall(path))}
        lacking = [key for key in paths if key not in known]
        with progress_bar(f"Fetching {kind}", len(lacking), " pages") as bar:
            for batch in _batches(lacking):
                try:
                    fetched = fetch(batch)
                except (AttributeError, KeyError, IndexError, TypeError) as error:
                    raise NedError(
                        f"{self.url} sent {kind} in an unknown form ({error!r}). Check the address."
                    ) from None
                for key in batch:
                    known[key] = fetched.get(key)
                    write_text(paths[key], json.dumps([known[key]]))
                bar.update(len(batch))
        return known

    def _recall(self, path: Path) -> list[Any]:
        """The cached answer in a list of one, so that "no such page" is an answer too."""
        try:
            fresh = not self.refresh and time.time() - path.stat().st_mtime < CACHE_SECONDS
            return json.loads(path.read_bytes()) if fresh else []
        except FileNotFoundError, ValueError:
            return []


def _batches(keys: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    characters = 0
    for key in keys:
        length = len(quote(f"{key}|", safe=""))
        if batch and (len(batch) == BATCH_SIZE or characters + length > BATCH_CHARACTERS):
            yield batch
            batch, characters = [], 0
        batch.append(key)
        characters += length
    if batch:
        yield batch


def _answer(reply: requests.Response) -> Json | None:
    try:
        answer = json.loads(reply.content)
    except ValueError, RecursionError:
        return None
    return answer if isinstance(answer, dict) else None


def _lags(reply: requests.Response) -> bool:
    error = (_answer(reply) or {}).get("error") if b'"maxlag"' in reply.content else None
    return isinstance(error, dict) and error.get("code") == "maxlag"
