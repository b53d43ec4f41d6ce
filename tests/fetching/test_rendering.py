import json
from itertools import pairwise

import pytest

from crawler_factory.algolia.previewing import preview
from crawler_factory.core.settings import Settings
from crawler_factory.discovery.probe.landing import land
from crawler_factory.job.job import Job
from crawler_factory.runtime.local.ports import local_ports
from tests.browsing import SCRIPT, is_browser, needs_browser, shell
from tests.sites import Reply, page, urlset, walk_here, words_for

POSTS = [f"/blog/post-{name}" for name in ("ash", "birch", "cedar", "elm", "fir", "oak")]
SHELL = '<!doctype html><title>App</title><div id="root"></div><script src="/app.js"></script>'
APP = "fetch('/api' + location.pathname).then(r => r.text()).then(html => { root.innerHTML = html })"


def app(**more):
    files = {"/": SHELL, "/app.js": Reply(APP, headers=SCRIPT)}
    files["/api/"] = "<h1>Trees</h1>" + "".join(f'<a href="{post}">{post}</a>' for post in POSTS)
    for post in POSTS:
        text = f"<p>{f'The story of {post} is long, and a café is in it. ' * 20}{words_for(post)}</p>"
        files[post] = SHELL
        files[f"/api{post}"] = (
            f'<article><h1>On {post}</h1><time datetime="2024-01-02">2 Jan</time>{text}</article>'
        )
    return files | more


def rendering_flags(cli):
    ports = local_ports(Settings(home=cli.env["CRAWLER_FACTORY_HOME"]))
    with Job(ports, "local", cli.latest_session()) as job:
        return {each.config.as_json()["renderJavaScript"] for each in preview(job).crawlers}


@needs_browser
def test_an_app_is_followed_sampled_and_crawled_in_the_browser(cli, serve):
    summary = cli.discover(serve(app()))
    assert summary["url_count"] == 1 + len(POSTS)
    assert rendering_flags(cli) == {True}
    records = cli.lines("crawl", summary["session"])
    assert "a café is in it" in json.dumps(records, ensure_ascii=False)


def test_without_a_browser_a_gap_says_so_and_the_flag_is_still_set(cli, serve):
    cli.env["CRAWLER_FACTORY_CHROMIUM"] = "no-such-chromium"
    summary = cli.discover(serve(app(**{"/sitemap.xml": urlset(*POSTS)})))
    assert any("CRAWLER_FACTORY_CHROMIUM" in gap["reason"] for gap in summary["gaps"])
    assert rendering_flags(cli) == {True}


def test_a_server_rendered_site_never_meets_a_browser(serve, new_job):
    site = serve({"/": page("/a", head='<script src="/app.js"></script>'), "/a": page()})
    assert walk_here(new_job(site.origin))[0] == ["/", "/a"]
    assert "/app.js" not in site.paths
    assert not any(map(is_browser, site.requests))


@needs_browser
def test_a_pages_own_requests_keep_to_robots_txt_and_the_crawl_delay(serve, new_job):
    script = """root.innerHTML = '<h1>In</h1><img src="/a.png"><video src="/a.mp4"></video>';
        for (const path of ['/1', '/2', '/3', '/private']) fetch(path);
        new Worker(URL.createObjectURL(new Blob([`fetch('${origin}/private/worker')`])))"""
    site = serve({"/": shell(script), "/robots.txt": "User-agent: *\nDisallow: /private\nCrawl-delay: 0.3"})
    land(new_job(site.origin))
    assert sorted(site.paths) == ["/", "/1", "/2", "/3", "/robots.txt"]
    assert min(later.at - sooner.at for sooner, later in pairwise(site.requests[1:])) > 0.25


@needs_browser
@pytest.mark.parametrize("in_lambda", [False, True])
def test_a_script_that_never_ends_is_a_gap_and_the_next_page_is_read(serve, new_job, monkeypatch, in_lambda):
    if in_lambda:
        monkeypatch.setenv("AWS_LAMBDA_FUNCTION_NAME", "browser")
    site = serve(app(**{"/stuck": shell("while (true);")}))
    job = new_job(site.origin, limits={"render_seconds": 2, "silence_seconds": 2})
    assert job.pages.visit(f"{site.origin}/stuck").result.gaps
    assert "Trees" in job.pages.visit(f"{site.origin}/").page.text


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"/ai.txt": "User-Agent: *\nDisallow: /"}, "/ai.txt"),
        ({"/.well-known/tdmrep.json": '[{"location": "/", "tdm-reservation": 1}]'}, "tdmrep.json"),
        ({"/": Reply(page(), headers={"TDM-Reservation": "1"})}, "header"),
        ({"/": page(head='<meta name="tdm-reservation" content="1">')}, "meta tag"),
    ],
)
def test_a_reservation_is_recorded(serve, new_job, files, named):
    job = new_job(serve({"/": page()} | files).origin, job="discover")
    land(job)
    assert [named in reservation for reservation in job.session.reservations] == [True]


def test_a_soft_404_reserves_nothing_and_map_does_not_ask(serve, new_job):
    site = serve(lambda r: None if r.path == "/robots.txt" else page(text="\nUser-agent: *\nDisallow: /\n"))
    land(new_job(site.origin))
    assert "/ai.txt" not in site.paths
    job = new_job(site.origin, job="discover")
    land(job)
    assert "/ai.txt" in site.paths
    assert job.session.reservations == []
