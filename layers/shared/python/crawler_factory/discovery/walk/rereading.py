"""Reads one sitemap again, outside a walk, and stores nothing."""

from collections.abc import Iterator
from typing import NamedTuple

from crawler_factory.discovery.walk.entry_filter import EntryFilter, Filtered
from crawler_factory.discovery.walk.sitemap_parser import SitemapReader, unescape
from crawler_factory.job import Job
from crawler_factory.urls import normalise


class Listed(NamedTuple):
    pages: list[str]
    """As the inventory would have them."""
    sitemaps: list[str]


def listed_in(job: Job, sitemap: str) -> Iterator[Listed]:
    """A batch at a time. Raises FetchError."""
    fetcher, scope = job.fetcher, job.scope
    with fetcher.open(sitemap, fetcher.limits.sitemap_bytes, obey=False) as response:
        if not response.ok and response.status != 404:  # Some are served whole with 404.
            raise response.as_error()
        entry_filter = EntryFilter(scope, fetcher.robots, response.url)
        for entries in SitemapReader(response.chunks):
            found = entry_filter.batch("\n".join(map(str.strip, entries.pages)), Filtered())
            children = filter(None, (normalise(unescape(each), response.url) for each in entries.sitemaps))
            misfiled = [url for url in found.lookalikes if "sitemap" in url and ".xml" in url]
            yield Listed(found.urls, [scope.on_site(url) or url for url in (*children, *misfiled)])
