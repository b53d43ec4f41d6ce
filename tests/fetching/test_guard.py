"""The forbidden place is always a second server of the test's own, or an address that is only judged."""

import gzip
import socket
import threading
import time
import tracemalloc
from contextlib import suppress
from ipaddress import ip_network

import pytest

from crawler_factory.discovery.probe.landing import land
from crawler_factory.fetching.browser.tab import Tab
from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.guard import Guard
from crawler_factory.fetching.limits import MB
from crawler_factory.fetching.visits import visit
from tests.browsing import HTML, browsers_only, needs_browser, shell
from tests.sites import Reply, index, moved, page, urlset, walk_here

BRIEF = {"silence_seconds": 0.6, "page_bytes": MB, "sitemap_bytes": 2 * MB, "min_bytes_a_second": 200_000}


@pytest.fixture
def inside():
    """A port that counts connections, whatever is then said on them."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server.getsockname()[1]
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    "address",
    [
        *("10.0.0.1", "172.16.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
        *(
            "::1",
            "::",
            "fe80::1%eth0",
            "fd00::1",
            "::ffff:10.0.0.1",
            "64:ff9b::a00:1",
            "2002:a00:1::",
            "::a00:1",
        ),
    ],
)
def test_a_private_address_is_judged_so(address):
    with pytest.raises(FetchError, match="private address"):
        Guard(resolve=lambda _: [address]).addresses("site.test", 80)


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "0177.0.0.1", "127.1", "[::ffff:127.0.0.1]"]
)
def test_a_redirect_to_another_port_is_refused_however_it_is_spelt(serve, new_job, inside, host):
    site = serve({"/out": moved(f"http://{host}:{inside}/")})
    assert visit(new_job(site.origin).fetcher, f"{site.origin}/out").result.cause == "private_address"


def test_sitemaps_and_robots_txt_cannot_point_inside(serve, new_job, inside):
    there = f"http://127.0.0.1:{inside}"
    files = {
        "/robots.txt": f"Sitemap: {there}/declared.xml\nSitemap: @/index.xml",
        "/index.xml": index(f"{there}/child.xml", "/pages.xml"),
        "/pages.xml": urlset("/", f"{there}/page"),
        "/": page(),
    }
    paths, inventory = walk_here(new_job(serve(files).origin))
    assert paths == ["/"]
    assert sum(gap.count for gap in inventory.gaps if "private address" in gap.reason) == 2


def test_a_name_is_judged_anew_at_each_connection(serve, new_job):
    site = serve(lambda _: Reply(page(), headers={"Connection": "close"}), address="127.0.0.2")
    answers = ["127.0.0.2", "127.0.0.2"]
    allowed = (ip_network("127.0.0.2/32"),)
    guard = Guard(allowed_networks=allowed, resolve=lambda _: [answers.pop() if answers else "127.0.0.1"])
    with socket.create_server(("127.0.0.1", site.port)):
        job = new_job(f"http://site.test:{site.port}", guard=guard)
        assert visit(job.fetcher, job.session.url).page
        assert visit(job.fetcher, job.session.url).result.cause == "private_address"


@needs_browser
def test_nothing_that_a_page_does_in_the_browser_gets_inside(serve, new_job, inside):
    script = f"""const there = 'http://127.0.0.1:{inside}/';
        root.innerHTML = `<h1>In</h1><iframe src="${{there}}"></iframe><iframe src="/out"></iframe>
            <link rel=preconnect href="${{there}}"><link rel=stylesheet href="${{there}}">`;
        fetch(there); fetch('/out'); open(there); new WebSocket(there.replace('http', 'ws'));
        new Worker(URL.createObjectURL(new Blob([`fetch('${{there}}')`])));"""
    site = serve(browsers_only({"/": shell(script), "/out": moved(f"http://127.0.0.1:{inside}/")}))
    job = new_job(site.origin, limits={"render_seconds": 3})
    assert "<h1>In</h1>" in land(job)[0].page.text
    assert "/out" in site.paths
    assert visit(job.fetcher, f"{site.origin}/out").result.cause == "private_address"


@needs_browser
def test_the_browser_looks_up_no_host_of_its_own_and_reaches_none_but_by_the_guard(serve, new_job):
    asked = set()
    guard = Guard(None, (ip_network("127.0.0.1/32"),), lambda host: asked.add(host) or ["127.0.0.1"])
    site = serve(browsers_only({"/": shell("setTimeout(() => root.innerHTML = '<h1>In</h1>', 1000)")}))
    assert "<h1>In</h1></div>" in land(new_job(f"http://site.test:{site.port}", guard=guard))[0].page.text
    assert asked == {"site.test"}


def stream(piece, count, pause=0):
    for _ in range(count):
        yield piece
        time.sleep(pause)


FAULTS = {
    "bomb": lambda: Reply(gzip.compress(gzip.compress(b"<urlset>" + b" " * 60 * MB, 1)), headers=HTML),
    "endless": lambda: Reply(stream(b"<urlset>" + b" " * 65536, 2000), headers=HTML),
    "drip": lambda: Reply(stream(b"<urlset> ", 300, 0.1), headers=HTML),
    "loop": lambda: moved("/bad"),
    "location": lambda: moved("http://[not-an-address"),
    "cookie": lambda: Reply(status=302, headers={"Location": "/bad", "Set-Cookie": "\xff\x01=\x7f; ="}),
    "retry": lambda: Reply(status=503, headers={"Retry-After": "Mon, 1 Jan 99999999999 00:00:00 GMT"}),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_hostile_answer_is_a_gap_and_the_rest_is_read(serve, new_job, fault):
    files = {"/robots.txt": "Sitemap: @/bad\nSitemap: @/good.xml", "/good.xml": urlset("/", "/a")}
    site = serve(files | {"/": page(), "/a": page(), "/bad": FAULTS[fault]()})
    paths, inventory = walk_here(new_job(site.origin, limits=BRIEF))
    assert paths == ["/", "/a"]
    assert f"{site.origin}/bad" in {gap.url for gap in inventory.gaps if gap.incomplete}


@pytest.mark.parametrize("fault", ["bomb", "endless"])
def test_memory_is_bounded_by_the_limit(serve, new_job, fault):
    site = serve({"/bad": FAULTS[fault]()})
    fetcher = new_job(site.origin, limits=BRIEF).fetcher
    tracemalloc.start()
    result = visit(fetcher, f"{site.origin}/bad").result
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.cause == "too_large"
    assert peak < 10 * MB


@needs_browser
@pytest.mark.parametrize(
    ("fault", "cause"), [("endless", "too_large"), ("drip", "too_slow"), ("loop", "redirect")]
)
def test_the_browser_has_the_same_limits(serve, new_job, fault, cause):
    site = serve(browsers_only({"/": page(), "/a": page(), "/bad": FAULTS[fault]()}))
    job = new_job(site.origin, limits=BRIEF | {"silence_seconds": 2})
    land(job)
    assert visit(job.fetcher, f"{site.origin}/bad").result.cause == cause
    assert visit(job.fetcher, f"{site.origin}/a").page


@needs_browser
def test_the_browser_asks_for_one_address_again_and_again(serve, new_job, monkeypatch):
    site = serve(browsers_only({"/": page(), "/bad": moved("/bad")}))
    land(job := new_job(site.origin))
    go, outcomes = Tab.go, []

    def noted(tab, url):
        outcomes.append("lost")
        request = go(tab, url)
        outcomes[-1] = "asked"
        return request

    monkeypatch.setattr(Tab, "go", noted)
    assert visit(job.fetcher, f"{site.origin}/bad").result.cause == "redirect"
    assert len(outcomes) > 1 and set(outcomes) == {"asked"}


def test_dripping_headers_end(new_job):
    def drip():
        with suppress(OSError), server.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 200 OK\r\n")
            for line in stream(b"X-More: 1\r\n", 300, 0.1):
                connection.sendall(line)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=drip, daemon=True).start()
        origin = f"http://127.0.0.1:{server.getsockname()[1]}"
        with pytest.raises(FetchError, match="too slowly"):
            new_job(origin, limits=BRIEF).fetcher.robots(origin)
