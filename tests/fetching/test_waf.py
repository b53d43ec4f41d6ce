import gzip
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from crawler_factory.discovery.probe.landing import UnreachableError, land
from crawler_factory.fetching.blocks import wall_in
from tests.browsing import HTML, browsers_only, is_browser, needs_browser, with_ports
from tests.sites import Reply, moved, page, urlset, walk_here

FILES = {
    "/robots.txt": "User-agent: *\nDisallow: /private\nSitemap: @/sitemap.xml",
    "/sitemap.xml": urlset("/", "/a", "/b", "/private"),
    "/": page("/a"),
    "/a": page(title="First"),
    "/b": page(title="Second"),
}
INTERSTITIAL = "<html><script>document.cookie = 'pass=1; path=/'; location.reload()</script>One moment</html>"


def rung(job):
    session = job.store.session()
    return session.transport, session.ladder_level


def descendants(pid):
    listed = (file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children"))
    children = {int(child) for text in listed for child in text.split()}
    return children.union(*map(descendants, children))


def is_running(pid):
    try:
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())
    except OSError:
        return False


def test_a_429_now_and_then_is_waited_out(serve, new_job):
    site = serve(FILES | {"/sitemap.xml": [Reply(status=429), FILES["/sitemap.xml"]]})
    job = new_job(site.origin)
    assert walk_here(job)[0] == ["/", "/a", "/b"]
    assert rung(job) == ("http", 1)


def test_an_object_stores_403_starts_no_browser(serve, new_job):
    site = serve(lambda request: page() if request.path == "/" else Reply("AccessDenied", 403))
    job = new_job(site.origin)
    assert walk_here(job)[0] == ["/"]
    assert not any(map(is_browser, site.requests))


@needs_browser
@pytest.mark.parametrize("walled", [lambda path: True, lambda path: path == "/sitemap.xml"])
def test_a_site_that_lets_only_a_browser_in(serve, new_job, walled):
    site = serve(browsers_only(FILES, walled))
    job = new_job(site.origin)
    assert walk_here(job)[0] == ["/", "/a", "/b"]
    assert rung(job) == ("browser", 2)
    assert all("CrawlerFactory/" in request.headers["User-Agent"] for request in site.requests)
    assert "/private" not in site.paths


@needs_browser
def test_a_wall_on_inner_pages_alone(serve, new_job):
    site = serve(browsers_only(FILES, lambda path: path in ("/a", "/b")))
    job = new_job(site.origin)
    job.update(home=land(job)[0].result.url)
    assert "First" in job.pages.visit(f"{site.origin}/a").page.text
    assert rung(job) == ("browser", 2)


@needs_browser
@pytest.mark.parametrize("status", [200, 403, 503])
def test_an_interstitial_is_passed_as_any_browser_passes_it(serve, new_job, status):
    wall = Reply(INTERSTITIAL, status, HTML)
    site = serve(lambda r: FILES.get(r.path) if "pass=1" in r.headers.get("Cookie", "") else wall)
    job = new_job(site.origin)
    assert walk_here(job)[0] == ["/", "/a", "/b"]
    assert rung(job) == ("browser", 2)


@needs_browser
def test_the_browser_reads_raw_bytes_for_many_threads_and_then_is_gone(serve, new_job):
    big = urlset(*(f"/page-{number}" for number in range(60_000))).encode()
    packed = gzip.compress(big)
    files = {
        "/plain.xml": big,
        "/file.xml.gz": Reply(packed, headers={"Content-Type": "application/gzip"}),
        "/encoded.xml": Reply(packed, headers={"Content-Encoding": "gzip"}),
        "/moved.xml": moved("/plain.xml"),
    }
    site, before = serve(browsers_only(FILES | files)), descendants(os.getpid())
    job = new_job(site.origin)
    land(job)

    def read(path):
        with job.fetcher.open(site.origin + path, 2**30) as response:
            return b"".join(response.chunks)

    with ThreadPoolExecutor(8) as pool:
        assert all(body == big for body in pool.map(read, [*files] * 2))
    started = descendants(os.getpid()) - before
    job.close()
    assert started
    assert not any(map(is_running, started))


@needs_browser
def test_a_site_that_refuses_everyone_until_its_owner_relents(serve, new_job):
    site = serve(lambda _: Reply("Forbidden", 403))
    job = new_job(site.origin)
    with pytest.raises(UnreachableError, match=r"(?s)a browser did no better.*allow-list.*--seeds FILE"):
        land(job)
    assert rung(job) == ("http", 3)
    job.close()
    site.files = FILES
    assert walk_here(job)[0] == ["/", "/a", "/b"]
    assert rung(job) == ("http", 0)


@needs_browser
def test_with_seeds_a_refusal_is_a_gap_and_the_site_is_left_alone(serve, new_job):
    site = serve(lambda _: Reply("<title>Just a moment...</title>", 200, HTML))
    job = new_job(site.origin)
    job.store.write("seeds.txt", f"{site.origin}/a\n".encode())
    assert land(job)[0].page is None
    asked = len(site.requests)
    assert rung(job) == ("none", 4)
    assert [gap.kind for gap in job.session.gaps] == ["blocked"]
    assert job.fetcher.robots(site.origin).allows(f"{site.origin}/a")
    assert job.pages.visit(f"{site.origin}/a").result.cause == "blocked"
    assert len(site.requests) == asked


def test_without_chromium_the_message_says_what_is_missing(serve, new_job):
    job = with_ports(new_job(serve(browsers_only(FILES)).origin), chromium="no-such-chromium")
    with job, pytest.raises(UnreachableError, match=r"no browser could be tried.*CRAWLER_FACTORY_CHROMIUM"):
        land(job)


def test_a_block_page_is_not_a_missing_sitemap(serve, new_job):
    site = serve({"/": page(), "/sitemap.xml": Reply("<title>Access denied</title>", 200, HTML)})
    with with_ports(new_job(site.origin), chromium="no-such-chromium") as job:
        assert "blocked" in {gap.kind for gap in walk_here(job)[1].gaps}


@pytest.mark.parametrize(
    "html",
    [
        page(text="You may see: The requested URL was rejected. Please consult your administrator."),
        page("/a", "/b", "/c", title="Access denied"),
        page(title="Just a moment", text="A poem about waiting. " * 60),
        page("/a", head="<script>document.cookie = 'lang=en'; location.reload()</script>"),
    ],
)
def test_a_page_that_only_sounds_like_a_wall_is_content(html):
    assert wall_in(200, {}, html.encode()) is None


@needs_browser
@pytest.mark.parametrize("walled", [lambda path: True, lambda path: path == "/b"])
def test_the_command_line_maps_a_walled_site_with_its_workers(cli, serve, walled):
    linked = {"/": page("/b"), "/b": page("/c"), "/c": page(), "/sitemap.xml": urlset("/")}
    site = serve(browsers_only(FILES | linked, walled))
    assert cli.map(site)[0] == ["/", "/b", "/c"]
