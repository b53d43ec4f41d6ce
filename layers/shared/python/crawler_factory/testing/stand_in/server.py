"""Serves both APIs on one loopback port, checks keys, and fails where a test tells it to."""

import json
import secrets
import threading
from base64 import b64encode
from dataclasses import dataclass, replace
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, urlsplit

from crawler_factory.algolia import Account
from crawler_factory.testing.stand_in.contract import Refusal
from crawler_factory.testing.stand_in.crawlers import Crawlers
from crawler_factory.testing.stand_in.indices import Indices

APP_ID = "STANDIN"


@dataclass
class Fault:
    """Spoils the answers to the next calls that start with `call`, such as "POST /api/1/crawlers"."""

    call: str
    status: int | None = None
    """With none, the connection is dropped."""
    after_acting: bool = False
    times: int = 1


class StandIn:
    def __init__(self, origins: list[str]) -> None:
        self.indices = Indices()
        self.crawlers = Crawlers(self.indices, origins)
        self.faults: list[Fault] = []
        self.calls: list[str] = []
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        keys = [secrets.token_hex(16) for _ in range(3)]
        self.account = replace(Account.of(APP_ID, *keys), stand_in_url=self.url)

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def answer(self, method: str, target: str, headers: Message, body: bytes) -> tuple[int | None, bytes]:
        with self._lock:
            self.calls.append(call := f"{method} {urlsplit(target).path}")
            fault = next((each for each in self.faults if each.times and call.startswith(each.call)), None)
            status, reply = (
                (200, {}) if fault and not fault.after_acting else self._act(method, target, headers, body)
            )
            if fault:
                fault.times -= 1
                return fault.status, b"<html>Something went wrong</html>"
            return status, json.dumps(reply).encode()

    def _act(self, method: str, target: str, headers: Message, body: bytes) -> tuple[int, dict[str, Any]]:
        url, (admin_key, user, crawler_key) = urlsplit(target), self.account.revealed_keys()
        path, query = (
            [unquote(part) for part in url.path.removeprefix("/api").split("/")[2:]],
            dict(parse_qsl(url.query)),
        )
        is_crawler_call = url.path.startswith("/api/")
        try:
            if is_crawler_call:
                if (
                    headers["Authorization"]
                    != "Basic " + b64encode(f"{user}:{crawler_key}".encode()).decode()
                ):
                    raise Refusal(401, "Authorization information is missing or invalid.")
                return 200, self.crawlers.answer(method, path, query, json.loads(body or "{}"))
            key, app_id = (
                headers[name] or query.get(name) for name in ("x-algolia-api-key", "x-algolia-application-id")
            )
            sent = json.loads(body or "{}")
            asked = [each["indexName"] for each in sent["requests"]] if path[2:] == ["queries"] else path[1:2]
            may_search = path[2:] in (["query"], ["queries"]) and all(
                self.indices.allows(key, "search", each) for each in asked
            )
            if app_id != APP_ID or not (key == admin_key or may_search):
                raise Refusal(403, "Invalid Application-ID or API key.")
            return 200, self.indices.answer(method, path, query, sent)
        except Refusal as refusal:
            status, message = refusal.args
            return status, {"error": {"code": "refused", "message": message}} if is_crawler_call else {
                "message": message
            }


class _Server(ThreadingHTTPServer):
    request_queue_size = 64
    block_on_close = False
    stand_in: StandIn


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, reply = self.server.stand_in.answer(self.command, self.path, self.headers, body)
        if status:
            self.send_response(status)
            self.send_header("Content-Length", str(len(reply)))
            self.send_header("Content-Type", "application/json")
            self.send_header("Access-Control-Allow-Origin", "*")  # For a search box on any page.
            self.end_headers()
            self.wfile.write(reply)

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def log_message(self, format: str, *args: object) -> None:
        pass
