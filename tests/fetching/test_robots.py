"""RFC 9309, where the parser or a long run would stray from it."""

import pytest

from crawler_factory.fetching.robots import Robots, RobotsFile
from tests.sites import Reply


@pytest.mark.parametrize(
    ("named", "is_ours"),
    [
        ("CrawlerFactory", True),
        ("crawlerfactory # us", True),
        ("CrawlerFactory/1.0", True),
        ("Crawler", False),
        ("CrawlerFactory-Images", False),
        ("C", False),
    ],
)
def test_a_group_is_ours_only_by_our_whole_name(named, is_ours):
    text = f"User-agent: {named}\rAllow: /\r\rUser-agent: *\rDisallow: /"
    robots = Robots(RobotsFile(url="https://example.com/robots.txt", status=200, text=text))
    assert robots.allows("https://example.com/page") == is_ours


def test_a_worker_reads_the_rules_again_each_day_and_keeps_them_while_it_cannot(serve, new_job, monkeypatch):
    site = serve({})
    fetcher, allowed = new_job(site.origin).fetcher, []
    days = [("1", ""), ("1", "Disallow: /"), ("2", "Disallow: /"), ("3", None), ("4", "")]
    for day, rule in days:
        monkeypatch.setattr("crawler_factory.fetching.rules._today", day.__str__)
        site.files["/robots.txt"] = Reply(status=500) if rule is None else f"User-agent: *\n{rule}"
        allowed.append(fetcher.robots(site.origin).allows(f"{site.origin}/page"))
    assert allowed == [True, True, False, False, True]
