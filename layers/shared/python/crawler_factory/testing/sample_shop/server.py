"""Serves the sample site on loopback, from a process of its own: the runner forks, and wants no threads."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from crawler_factory.testing.sample_shop.loopback import Answer, on_loopback
from crawler_factory.testing.sample_shop.site import files_of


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


@contextmanager
def sample_site_in_a_thread(port: int = 0) -> Iterator[str]:
    def answer(path: str) -> Answer:
        kind = {"xml": "application/xml", "txt": "text/plain"}.get(path[-3:], "text/html")
        return 200 if path in files else 404, f"{kind}; charset=utf-8", files.get(path, "Not found").encode()

    with on_loopback(answer, port) as origin:
        files = files_of(origin)
        yield origin


if __name__ == "__main__":
    with sample_site_in_a_thread() as served_at:
        print(served_at, flush=True)
        sys.stdin.read()
