"""A web server on the loopback address whose replies a test writes."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock
from urllib.parse import parse_qsl, urlsplit

from ned_builder.wiki import http

CONTACT = "tester@example.org"


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict


@dataclass
class Reply:
    body: bytes | dict = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_at: int | None = None


@contextmanager
def serving(answer):
    """Yield a server with `url` and `requests`. `answer` turns a Request into a Reply or a body."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            address = urlsplit(self.path)
            request = Request(self.command, address.path, dict(parse_qsl(address.query)), dict(self.headers))
            server.requests.append(request)
            reply = answer(request)
            reply = reply if isinstance(reply, Reply) else Reply(reply)
            body = json.dumps(reply.body).encode() if isinstance(reply.body, dict) else reply.body
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(body), **reply.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body[: reply.cut_at])

        do_HEAD = do_GET

        def log_message(self, *words):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.requests, server.waits = f"http://127.0.0.1:{server.server_port}", [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        # Waits are recorded and not slept.
        clock = mock.Mock(sleep=server.waits.append, monotonic=lambda: 0.0)
        try:
            with mock.patch.object(http, "time", clock), mock.patch.dict("os.environ", no_proxy="127.0.0.1"):
                yield server
        finally:
            server.shutdown()


def in_turn(*replies):
    """Give these replies in order, and the last one from then on."""
    waiting = list(replies)
    return lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]
