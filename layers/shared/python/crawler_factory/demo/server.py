"""Serves the sample site on loopback, from a process of its own: the runner forks, and wants no threads."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from crawler_factory.demo.site import files_of


@contextmanager
def sample_site() -> Iterator[str]:
    """Yields the site's origin. The server ends when its standard input is closed."""
    command = [sys.executable, "-P", "-m", __name__]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, start_new_session=True) as server:
        assert server.stdout
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def _serve() -> None:
    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def do_GET(self) -> None:
            body = files.get(self.path, "Not found").encode()
            kind = {"xml": "application/xml", "txt": "text/plain"}.get(self.path[-3:], "text/html")
            self.send_response(200 if self.path in files else 404)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

        def handle_error(self, *_: object) -> None:
            """A client may drop a connection at any time."""

    server = Server(("127.0.0.1", 0), Handler)
    origin = f"http://127.0.0.1:{server.server_port}"
    files = files_of(origin)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(origin, flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    _serve()
