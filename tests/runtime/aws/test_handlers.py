"""What the handlers need to be quick in Lambda. Their work is tested in tests/pipeline."""

import subprocess
import sys
import threading
import time

from crawler_factory.discovery.walk.parts import read_parts, write_part


def test_the_walker_loads_no_html_parser_sandbox_or_algolia_client():
    script = "import sys, functions.walker.handler, crawler_factory.pipeline as pipeline\n"
    script += "pipeline.stage_named('sitemaps').steps(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "crawler_factory.discovery.walk.sitemaps" in loaded.split()
    assert {"selectolax", "py_mini_racer", "algoliasearch", "playwright"}.isdisjoint(loaded.split())


def test_parts_that_are_slow_to_come_are_read_side_by_side_and_in_order(new_job, monkeypatch):
    store, readers = new_job("https://example.com").store, set()
    parts = {str(number): [f"https://example.com/{number}"] for number in range(70)}
    for name, urls in parts.items():
        write_part(store, name, urls)
    read = store.read

    def read_slowly(*args):
        readers.add(threading.get_ident())
        time.sleep(0.02)
        return read(*args)

    monkeypatch.setattr(store, "read", read_slowly)
    assert list(read_parts(store, parts)) == list(parts.values())
    assert len(readers) > 2
