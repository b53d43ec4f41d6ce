"""Small sites on loopback. In a file's text, `@/` stands for the site's origin."""

import random
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zlib import crc32

from crawler_factory.core.deadline import NEVER
from crawler_factory.core.session import DONE
from crawler_factory.crawl import begin_crawl, crawl_state
from crawler_factory.discovery.inventory.stored import Inventory
from crawler_factory.pipeline import CRAWL, DISCOVERY, Batch, Queue, Single

NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'


@dataclass
class Reply:
    body: object = ""
    """Text, bytes, or an iterator of bytes that is sent as it comes."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


@dataclass
class Request:
    path: str
    headers: object
    at: float
    at_once: int
    body: bytes


def moved(to, status=301):
    return Reply(status=status, headers={"Location": to})


def urlset(*paths):
    entries = "".join(f"<url><loc>{'@' * path.startswith('/')}{path}</loc></url>\n" for path in paths)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<urlset {NAMESPACE}>\n{entries}</urlset>'


def index(*paths):
    entries = "".join(f"<sitemap><loc>{'@' * path.startswith('/')}{path}</loc></sitemap>" for path in paths)
    return f"<sitemapindex {NAMESPACE}>{entries}</sitemapindex>"


def page(*links, title="A page", text="Some words.", head="", body=""):
    anchors = " ".join(f'<a href="{link}">more</a>' for link in links)
    return (
        f'<!doctype html><html lang="en"><head><title>{title}</title>{head}</head>'
        f"<body {body}><main><h1>{title}</h1><p>{text}</p>{anchors}</main></body></html>"
    )


def words_for(path, count=40):
    """Text that is the page's own. Many addresses with one text would be taken for an outage."""
    letters = random.Random(path)
    return " ".join("".join(letters.choices("aeiklmnorst", k=6)) for _ in range(count))


class Site:
    def __init__(self, files, tls=None, address="127.0.0.1"):
        self.files = files
        self.requests = []
        self._busy, self._lock = 0, threading.Lock()
        self._server = _Server((address, 0), self._handler())
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.origin = f"http{'s' if tls else ''}://{address}:{self.port}"

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, request):
        found = self.files(request) if callable(self.files) else self.files.get(request.path)
        if isinstance(found, list):  # One answer after another; the last stays.
            found = found.pop(0) if len(found) > 1 else found[0]
        if found is None:
            return Reply("Not found", 404)
        return found if isinstance(found, Reply) else Reply(found)

    def _handler(self):
        site = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                with site._lock:
                    site._busy += 1
                    request = Request(self.path, self.headers, time.time(), site._busy, body)
                    site.requests.append(request)
                reply = site._answer(request)
                time.sleep(reply.delay)
                with site._lock:
                    site._busy -= 1
                with suppress(OSError):
                    self._send(reply)

            do_POST = do_GET

            def _send(self, reply):
                body, headers = reply.body, {}
                if isinstance(body, str):
                    is_html = body.startswith("<!doctype")
                    headers["Content-Type"] = "text/html; charset=utf-8" if is_html else "text/plain"
                    body = body.replace("@/", f"{site.origin}/").encode()
                whole = isinstance(body, bytes)
                headers |= {"Content-Length": len(body)} if whole else {"Connection": "close"}
                self.send_response(reply.status)
                for name, value in (headers | reply.headers).items():
                    self.send_header(name, value)
                self.end_headers()
                for chunk in [body] if whole else body:
                    self.wfile.write(chunk)

            def log_message(self, *_):
                pass

        return Handler


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    block_on_close = False

    def handle_error(self, *_):
        pass


def steps_here(job, track, deadline=NEVER, until=()):
    """Runs a track's steps in this process, up to any stage named in `until`."""
    while (stage := track.due(job)) and stage.name not in until:
        match steps := stage.steps():
            case Single():
                while not steps.run(job, deadline):
                    pass
            case Queue():
                while due := steps.plan(job):
                    for shard in due:
                        steps.task(job, shard, deadline)
            case Batch():
                for partition in range(steps.plan(job)):
                    steps.task(job, partition, deadline)
                steps.finish(job)
        track.advance(job, stage)


def crawl_here(cli, session):
    """A whole crawl in this process. Returns its changes."""
    with cli.job(session) as job:
        begin_crawl(job)
        steps_here(job, CRAWL)
        return crawl_state(job.store).changes


def walk_here(job, deadline=NEVER):
    """Runs the steps up to the inventory in this process. Returns its paths and the inventory."""
    steps_here(job, DISCOVERY, deadline, until=("sample", DONE))
    inventory = Inventory.of(job)
    origin = job.session.scope[0].origin
    return sorted(url.removeprefix(origin) for url in inventory.urls()), inventory


def with_etags(files):
    """A site that answers a conditional request for an unchanged page with 304."""

    def answer(request):
        if not isinstance(text := files.get(request.path), str):
            return text
        headers = {"ETag": f'"{crc32(text.encode())}"'}
        is_unchanged = request.headers.get("If-None-Match") == headers["ETag"]
        return Reply(b"", 304, headers) if is_unchanged else Reply(text, headers=headers)

    return answer
