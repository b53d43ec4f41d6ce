"""Read from the server's own log. Each timing is a lower bound, which a busy machine cannot break."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from email.utils import formatdate
from ipaddress import ip_network
from itertools import pairwise
from unittest import mock

import pytest

from crawler_factory.discovery.probe.landing import UnreachableError, land
from crawler_factory.fetching.guard import Guard
from crawler_factory.fetching.limiter import AT_ONCE, PARTITION, HostState, Limiter
from crawler_factory.fetching.visits import visit
from crawler_factory.storage.documents import Documents
from tests.sites import Reply, page, urlset


def gaps(requests):
    return [later.at - sooner.at for sooner, later in pairwise(requests)]


def host_state(job, host="127.0.0.1"):
    return Documents(job.ports.table, PARTITION, HostState).get(host)


def map_twice_at_once(cli, site, rate):
    """Two sessions, each with its own worker processes."""
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda _: cli("map", site.origin, "--rate", rate, "--sitemaps-only"), range(2)))
    assert runs[0].stdout == runs[1].stdout != ""


def many_sitemaps(count, delay=0, rules=""):
    files = {f"/map-{n}.xml": Reply(urlset(f"/page-{n}"), delay=delay) for n in range(count)}
    declared = "".join(f"Sitemap: @{path}\n" for path in files)
    return files | {"/": page(), "/robots.txt": f"User-agent: *\n{rules}\n{declared}"}


def test_the_rate_holds_over_two_sessions_and_all_their_workers(cli, serve):
    site = serve(many_sitemaps(20))
    map_twice_at_once(cli, site, 20)
    # Requests that were granted in turn may arrive together, but no more of them than are open at once.
    times = [request.at for request in site.requests]
    assert len(times) > 40
    assert times[-1] - times[0] >= (len(times) - 2) / 20
    assert all(
        later - sooner >= (25 - AT_ONCE) / 20 for sooner, later in zip(times, times[25:], strict=False)
    )


def test_never_more_than_ten_at_once(cli, serve):
    site = serve(many_sitemaps(30, delay=0.3))
    map_twice_at_once(cli, site, 1000)
    assert 1 < max(request.at_once for request in site.requests) <= AT_ONCE


def test_crawl_delay_overrides_the_rate(cli, serve):
    site = serve(many_sitemaps(4, rules="Crawl-delay: 0.25"))
    map_twice_at_once(cli, site, 1000)
    ruled = [request for request in site.requests if request.path != "/robots.txt"]
    assert ruled[-1].at - ruled[0].at >= 0.25 * (len(ruled) - 2)


def test_an_absurd_crawl_delay_is_a_message(serve, new_job):
    site = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 86400", "/": page()})
    with pytest.raises(UnreachableError, match=r"(?s)86400 seconds.*shorter Crawl-delay"):
        land(new_job(site.origin))
    assert site.paths == ["/robots.txt"]


def test_a_429_pauses_for_longer_each_time(serve, new_job):
    site = serve({"/": [*[Reply(status=429)] * 3, page()]})
    assert visit(new_job(site.origin, limits={"pause_seconds": 0.1}).fetcher, f"{site.origin}/").page
    assert all(gap >= least for gap, least in zip(gaps(site.requests[1:]), (0.05, 0.1, 0.2), strict=True))


def test_pauses_are_jittered_from_half_to_twice(serve, new_job):
    pauses = []
    for number in range(1, 9):  # A host each, so that no pause is waited for or builds on another.
        host = f"site-{number}.test"
        site = serve({"/": Reply(status=503)})
        guard = Guard(allowed_networks=(ip_network("127.0.0.1/32"),), resolve=lambda _: ["127.0.0.1"])
        job = new_job(f"http://{host}:{site.port}", guard=guard, limits={"pause_seconds": 60})
        with job.fetcher.open(job.session.url, 100, attempts=1):
            pass
        pauses.append(host_state(job, host).paused_until - site.requests[-1].at)
    assert min(pauses) >= 30
    assert max(pauses) - min(pauses) > 5


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("form", [lambda: "1", lambda: formatdate(time.time() + 2, usegmt=True)])
def test_retry_after_is_honoured_in_both_forms(serve, new_job, status, form):
    site = serve({})
    job = new_job(site.origin)
    job.fetcher.robots(site.origin)
    site.files = lambda _: page() if site.paths.count("/") > 1 else Reply("", status, {"Retry-After": form()})
    assert visit(job.fetcher, f"{site.origin}/").page
    assert gaps(site.requests)[-1] >= 0.95


def test_a_long_retry_after_keeps_every_session_away(serve, new_job):
    site = serve({"/": Reply(status=429, headers={"Retry-After": "3600"})})
    for job in (new_job(site.origin), new_job(site.origin)):
        with pytest.raises(UnreachableError, match="stay away until"):
            land(job)
    assert site.paths == ["/robots.txt", "/"]


@pytest.mark.parametrize("status", [500, 503])
def test_a_failing_host_is_slowed_but_a_few_broken_pages_do_not_slow_it(serve, new_job, status):
    site = serve(lambda r: Reply(status=status) if r.path.startswith("/broken") else page())
    job = new_job(site.origin, limits={"pause_seconds": 0.05})
    for number in range(12):
        visit(job.fetcher, f"{site.origin}/{'fine' if number % 3 else 'broken'}/{number}")
        assert host_state(job).slowdown == 1
    for number in range(4):
        visit(job.fetcher, f"{site.origin}/broken/{number}")
    assert host_state(job).slowdown > 1
    assert min(gaps(site.requests[-3:])) >= 0.0125


def test_a_slot_lasts_as_long_as_its_answer_is_being_read(serve, new_job):
    site = serve({"/big": bytes(1_500_000)})
    brief = {"response_seconds": 0.5, "silence_seconds": 0.5, "connect_seconds": 0.1}
    job = new_job(site.origin, limits=brief)
    with job.fetcher.open(f"{site.origin}/big", 2**30) as response:
        granted = max(lease.until for lease in host_state(job).slots.values())
        for _ in response.chunks:
            time.sleep(0.07)
        assert max(lease.until for lease in host_state(job).slots.values()) > granted + 1


def test_a_worker_that_waits_for_a_slot_asks_less_and_less_often(new_job, monkeypatch):
    ports, pauses = new_job("example.com").ports, []
    limiter = Limiter(ports.table, ports.presence, ports.limits)
    with ExitStack() as others:
        for _ in range(AT_ONCE):
            others.enter_context(limiter.slot("example.com", 0))

        def sleep(seconds):
            pauses.append(seconds)
            if len(pauses) == 60:
                others.close()

        monkeypatch.setattr("crawler_factory.fetching.limiter.time", mock.Mock(wraps=time, sleep=sleep))
        with limiter.slot("example.com", 0):
            assert (pauses == sorted(pauses), pauses[0], pauses[-1]) == (True, 0.004, 0.25)


def test_an_operator_can_stop_all_traffic_to_a_host(cli, serve):
    site = serve({"/": page()})
    cli("stop-host", "127.0.0.1")
    assert "has stopped all traffic" in cli.map(site, exits=1)[1]
    assert site.requests == []
    cli("stop-host", "127.0.0.1", "--undo")
    assert cli("resume", cli.latest_session()).stdout == f"{site.origin}/\n"
