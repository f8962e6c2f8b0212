"""Requests to a wiki's servers: signed with the operator's contact, paced, and patient with a busy server."""

import re
import sys
import time
from collections.abc import Callable
from typing import Any, Self
from urllib.parse import quote

import requests
from tqdm import tqdm
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from ned_builder.errors import NedError
from ned_builder.version import __version__

# Wikimedia allows an identified client 200 requests a minute.
SECONDS_BETWEEN_REQUESTS = 0.34
ATTEMPTS = 5
FIRST_WAIT_SECONDS = 2
LONGEST_WAIT_SECONDS = 300
TIMEOUT_SECONDS = 60
BUSY_STATUSES = (429, 500, 502, 503, 504)


def user_agent(contact: str | None) -> str:
    if not contact or not re.search(r"\S@\S|https?://\S|User:\S", contact):
        fault = f"{contact!r} is not an e-mail or web address" if contact else "No contact is set"
        raise NedError(
            f"{fault}. Wikimedia asks every client for a way to reach its operator: give "
            '--contact ADDRESS, or put contact = "ADDRESS" on the first line of ned.local.toml.'
        )
    printable = quote(contact, safe=" @:/;,+=?&#%")
    return f"ned-builder-bot/{__version__} ({printable}) requests/{requests.__version__}"


class Client:
    """One connection, used for one request at a time."""

    def __init__(self, contact: str | None) -> None:
        self._session = requests.Session()
        self._session.headers["User-Agent"] = user_agent(contact)
        self._next_request = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._session.close()

    def request(
        self,
        method: str,
        url: str,
        *,
        accept: tuple[int, ...] = (),
        is_busy: Callable[[requests.Response], bool] = lambda reply: False,
        **options: Any,
    ) -> requests.Response:
        """Return a good reply, or one whose status is in `accept`. A busy server is asked again."""
        for attempt in range(1, ATTEMPTS + 1):
            reply = self._send(method, url, options)
            if reply.status_code not in BUSY_STATUSES and not is_busy(reply):
                break
            reply.close()
            wait = _asked_wait(reply) or FIRST_WAIT_SECONDS * 2 ** (attempt - 1)
            if attempt == ATTEMPTS or wait > LONGEST_WAIT_SECONDS:
                cause = "its database lags" if reply.ok else f"status {reply.status_code}"
                raise NedError(
                    f"{url} is too busy ({cause}). What was fetched is kept: "
                    f"run the command again in {max(wait / 60, 2):,.0f} minutes."
                )
            tqdm.write(f"{url} is busy; waiting {wait:.0f} s.", file=sys.stderr)
            self._next_request = time.monotonic() + wait
        if not reply.ok and reply.status_code not in accept:
            raise NedError(
                f"{url} answered {reply.status_code} {reply.reason}. Check the address and your contact."
            )
        return reply

    def _send(self, method: str, url: str, options: dict[str, Any]) -> requests.Response:
        time.sleep(max(0.0, self._next_request - time.monotonic()))
        try:
            return self._session.request(method, url, timeout=TIMEOUT_SECONDS, **options)
        except (requests.RequestException, ValueError) as error:
            raise NedError(
                f"{url} cannot be reached ({type(error).__name__}). Check the address and your connection; "
                "what was fetched is kept."
            ) from None
        finally:
            self._next_request = time.monotonic() + SECONDS_BETWEEN_REQUESTS


def _asked_wait(reply: requests.Response) -> float:
    try:
        return Retry().parse_retry_after(reply.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0
