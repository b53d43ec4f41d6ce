"""Opens the home that a release left behind, with its shop and its Algolia application as they were."""

import fcntl
import json
import tarfile
import tempfile
import threading
from contextlib import contextmanager
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from crawler_factory.algolia.account import VARIABLES, Account
from crawler_factory.testing.stand_in.crawlers import Crawler
from crawler_factory.testing.stand_in.index import Index
from crawler_factory.testing.stand_in.server import APP_ID, StandIn

# The origin is stored in the home. The port is below those that the system hands out by itself.
PORT = 23417
ORIGIN = f"http://127.0.0.1:{PORT}"
DUMMY_KEYS = ("dummy-admin-key", "dummy-crawler-user", "dummy-crawler-key")
MEDIA_TYPES = {".xml": "application/xml", ".txt": "text/plain"}


@dataclass
class Shop:
    files: dict
    """By path: a text, or the status to fail with. Change it to change the site."""


@dataclass
class Pinned:
    folder: Path
    shop: Shop
    stages: dict
    """The shop's files at each stage, by the stage's name."""
    algolia: StandIn
    sessions: dict
    printed: dict

    @property
    def env(self):
        return environment(self.folder, self.algolia)


def environment(folder, algolia):
    """The variables that lead a command to the home in `folder` and to the stand-in."""
    keys = dict(zip(VARIABLES, [APP_ID, *DUMMY_KEYS], strict=True))
    return keys | {"CRAWLER_FACTORY_HOME": str(folder / "home"), "CRAWLER_FACTORY_ALGOLIA_URL": algolia.url}


@contextmanager
def pinned(folder, release="f7c4a29"):
    """Unpacks into `folder`, whose `home` is then the release's. The shop is at its last stage."""
    with tarfile.open(Path(__file__).parent / release / "home.tar.xz") as archive:
        archive.extractall(folder, filter="data")

    def read(name):
        return json.loads((folder / f"{name}.json").read_text("utf-8"))

    stages = read("shop")
    last_stage = list(stages.values())[-1]
    with shop_at_origin(dict(last_stage)) as shop, stand_in() as algolia:
        _restore(algolia, read("algolia"))
        yield Pinned(folder, shop, stages, algolia, read("sessions"), read("printed"))


def stand_in():
    algolia = StandIn([ORIGIN])
    algolia.account = replace(Account.of(APP_ID, *DUMMY_KEYS), stand_in_url=algolia.url)
    return algolia


def _restore(algolia, saved):
    for id, crawler in saved["crawlers"].items():
        algolia.crawlers.by_id[id] = Crawler(**crawler)
    for name, index in saved["indices"].items():
        algolia.indices.by_name[name] = Index(**index)
    algolia.indices.keys.update(saved["keys"])


@contextmanager
def shop_at_origin(files):
    """There is one such port on a machine, so tests that run side by side take turns."""
    shop = Shop(files)

    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            found = shop.files.get(self.path, 404)
            status, text = (found, "Not here") if isinstance(found, int) else (200, found)
            media_type = MEDIA_TYPES.get(Path(self.path).suffix, "text/html")
            self.send_response(status)
            self.send_header("Content-Type", f"{media_type}; charset=utf-8")
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with Path(tempfile.gettempdir(), f"crawler-factory-port-{PORT}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with _Server(("127.0.0.1", PORT), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield shop
            finally:
                server.shutdown()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    block_on_close = False

    def handle_error(self, *_):
        """A client may drop a connection at any time."""
