import pytest

from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.job.job import Job
from crawler_factory.services import sessions
from tests.sites import page, walk_here

CLOSED = "User-agent: *\nDisallow: /\n"


def site_files(robots):
    return {"/robots.txt": robots, "/": page("/a"), "/a": page(title="Another")}


@pytest.mark.parametrize("robots", [CLOSED, "User-agent: *\nCrawl-delay: 9000\n"])
def test_resuming_sees_that_the_owner_has_let_us_in(cli, serve, robots):
    site = serve(site_files(robots))
    cli("map", site.origin, "--rate", 1000, exits=1)
    session = cli.latest_session()
    cli("resume", session, exits=1)
    site.files["/robots.txt"] = "User-agent: *\nAllow: /\n"
    assert sorted(cli("resume", session).stdout.split()) == [f"{site.origin}/", f"{site.origin}/a"]


def test_the_steps_that_the_api_resumes_see_it_too(serve, new_job):
    site = serve(site_files(CLOSED))
    first = new_job(site.origin)
    with pytest.raises(CrawlerFactoryError, match="robots"):
        walk_here(first)
    del site.files["/robots.txt"]
    with Job(first.ports, "local", first.session.id) as job:
        sessions.resume(job)
        assert walk_here(job)[0] == ["/", "/a"]


def test_a_later_run_asks_once_more_before_it_calls_a_page_closed(serve, new_job):
    site = serve(site_files("User-agent: *\nDisallow: /a\nDisallow: /b\n"))
    first = new_job(site.origin)
    assert walk_here(first)[0] == ["/"]
    site.files["/robots.txt"] = "User-agent: *\nDisallow: /b\n"
    with Job(first.ports, "local", first.session.id) as job:
        causes = [
            getattr(job.pages.visit(site.origin + path).result, "cause", None) for path in ("/a", "/b", "/b2")
        ]
    assert (causes, site.paths.count("/robots.txt")) == ([None, "robots", "robots"], 2)
