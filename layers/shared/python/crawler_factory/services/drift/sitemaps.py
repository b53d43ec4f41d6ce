"""Finds the sitemaps that have vanished with nothing in their place."""

from crawler_factory.core.gap import Gap
from crawler_factory.core.shard import Shard
from crawler_factory.discovery import listed_among, read_part
from crawler_factory.job import Job

SITEMAPS_TRIED = 10
PAGES_TRIED = 3


def vanished_sitemaps(walked: Job, fresh: Job) -> list[Gap]:
    """`walked` is the session whose inventory the blueprint rests on."""
    old = [shard for shard in walked.store.shards.all("sitemap-") if shard.url_count or shard.children]
    new = [shard for shard in fresh.store.shards.all("sitemap-") if shard.url_count or shard.children]
    still_there = {shard.id for shard in new}
    lost = [shard for shard in old if shard.id not in still_there]
    if any(shard.url_count for shard in new):
        # A file that a live index has dropped was dropped on purpose.
        if not any(shard.depth == 1 for shard in lost):
            return []
        files = [shard for shard in lost if shard.url_count][:SITEMAPS_TRIED]
        lost = [shard for shard in files if _leaves_pages_unlisted(walked, fresh, shard, new)]
    if not any(shard.url_count for shard in lost):
        return []
    url = min(lost, key=lambda shard: shard.depth).urls[0]
    return [Gap(kind="sitemap", case="vanished", url=url, count=len(lost), incomplete=True)]


def _leaves_pages_unlisted(walked: Job, fresh: Job, lost: Shard, sitemaps: list[Shard]) -> bool:
    """Not if it has only moved, or has gone along with its pages."""
    part = next(part for part in lost.parts if part.urls)
    urls = read_part(walked.store, part.name)
    listed = listed_among(fresh.store, sitemaps, set(urls))
    if 2 * len(listed) >= len(urls):
        return False
    unlisted = [url for url in urls if url not in listed]
    visits = map(fresh.pages.visit, unlisted[:PAGES_TRIED])
    return any(visit.page and visit.result.url == visit.result.asked for visit in visits)
