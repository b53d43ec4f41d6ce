"""Links are looked up in a cache that pages share, and must lead where a browser would go."""

from unittest import mock

import pytest

from crawler_factory.content import Page
from crawler_factory.crawl.page_links import LinkReader
from crawler_factory.urls import normalise

PAGES = [f"https://example.test{path}" for path in ("/a/b/c.html?x=1/2", "/a/b/", "/a//d", "/e")]


@pytest.mark.parametrize(
    "href",
    [
        *("x", "./x", "../x", "../../../../x", "../", "..", "..//x", ".././../x", "../x/../../y", "../ x"),
        *("?q=1", "../?q=1", "https:?q=1", "../a:b", " ../x", "/x", "//example.test/x", "..\\x", "../é"),
    ],
)
def test_a_link_is_resolved_from_its_own_page(href):
    reader = LinkReader(mock.Mock(areas=[], admit=lambda url: url))
    for url in PAGES:
        links, _ = reader.read(Page(url, f'<a href="{href}">Go</a>'))
        assert set(links) == {normalise(href, url)} - {url}
