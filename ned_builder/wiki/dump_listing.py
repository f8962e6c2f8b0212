"""Which dumps a mirror offers, in either of Wikimedia's layouts, and which files make up one."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from ned_builder.errors import NedError
from ned_builder.wiki.http import Client

WIKIMEDIA = "https://dumps.wikimedia.org"
# A multistream dump can be read by several workers at once, and its parts fetched side by side.
JOBS = (
    "articlesmultistreamdump",
    "articlesmultistreamdumprecombine",
    "articlesdump",
    "articlesdumprecombine",
)
NOT_THERE = (404, 410)


@dataclass(frozen=True)
class DumpFile:
    name: str
    url: str
    size: int
    algorithm: str
    checksum: str

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w.-]{0,200}", self.name):
            raise NedError(f"{self.url} is not a plain file of the dump. Choose another mirror.")

    @property
    def is_index(self) -> bool:
        return "-index" in self.name


@dataclass(frozen=True)
class Dump:
    wiki: str
    date: str
    """YYYYMMDD"""
    files: list[DumpFile]


@dataclass(frozen=True)
class _Offer:
    date: str
    folder: str
    files: Callable[[Client, str], list[DumpFile]]


def find_dump(client: Client, mirror: str, wiki: str, date: str | None) -> Dump:
    """The dump of that date, or the newest one that is complete."""
    offers = _offers(client, mirror.rstrip("/"), wiki, date)
    for offer in offers:
        try:
            files = offer.files(client, offer.folder)
        except ValueError, KeyError, AttributeError, TypeError:
            raise NedError(
                f"{offer.folder} does not list its files as Wikimedia does. Check --mirror."
            ) from None
        if files:
            return Dump(wiki, offer.date, sorted(files, key=_page_order))
    listed = _offers(client, mirror.rstrip("/"), wiki, None) if date else offers
    dates = sorted({offer.date for offer in listed}, reverse=True)
    if not dates:
        raise NedError(
            f"{mirror} has no dumps of {wiki!r}. Give a wiki's code, such as enwiki or simplewiki."
        )
    if date and date not in dates:
        raise NedError(
            f"{mirror} has no dump of {wiki} dated {date}: dumps expire after a few months. On offer: "
            f"{', '.join(dates)}. Choose one with --date, or give your own copy to `ned-build ingest`."
        )
    raise NedError(
        f"The dump of {wiki} dated {date or dates[0]} is not complete. Wait for it, or choose another "
        f"--date. On offer: {', '.join(dates)}."
    )


def _offers(client: Client, mirror: str, wiki: str, date: str | None) -> list[_Offer]:
    """Newest first; of one date, the classic dump comes first because it is half the size."""
    classic, exports = f"{mirror}/{wiki}/", f"{mirror}/other/mediawiki_content_current/{wiki}/"
    offers = [_Offer(day, f"{classic}{day}/", _classic_files) for day in _dates(client, classic, date)]
    offers += [
        _Offer(day, f"{exports}{day[:4]}-{day[4:6]}-{day[6:]}/xml/bzip2/", _export_files)
        for day in _dates(client, exports, date)
    ]
    return sorted(offers, key=lambda offer: offer.date, reverse=True)


def _dates(client: Client, folder: str, chosen: str | None) -> set[str]:
    if chosen:
        return {chosen}
    listing = _text(client, folder)
    return {day.replace("-", "") for day in re.findall(r"\b(\d{4}-?\d\d-?\d\d)/?[\"']", listing)}


def _text(client: Client, url: str) -> str:
    reply = client.request("GET", url, accept=NOT_THERE)
    return reply.text if reply.ok else ""


def _classic_files(client: Client, folder: str) -> list[DumpFile]:
    status = _text(client, f"{folder}dumpstatus.json")
    jobs = json.loads(status)["jobs"] if status else {}
    for job in JOBS:
        if jobs.get(job, {}).get("status") == "done":
            return [
                DumpFile(name, folder + name, int(file["size"]), algorithm, file[algorithm])
                for name, file in jobs[job]["files"].items()
                for algorithm in ["sha1" if "sha1" in file else "md5"]
            ]
    return []


def _export_files(client: Client, folder: str) -> list[DumpFile]:
    """SHA256SUMS appears only when the export is complete. It gives no sizes."""
    files = []
    for checksum, path in re.findall(
        r"(?m)^(\w{64})\s+\*?(\S+\.bz2)\s*$", _text(client, f"{folder}SHA256SUMS")
    ):
        name = path.removeprefix("./")
        unsized = DumpFile(name, folder + name, 0, "sha256", checksum.lower())
        head = client.request("HEAD", unsized.url, headers={"Accept-Encoding": "identity"})
        files.append(replace(unsized, size=int(head.headers["Content-Length"])))
    return files


def _page_order(file: DumpFile) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,18}", file.name)]
