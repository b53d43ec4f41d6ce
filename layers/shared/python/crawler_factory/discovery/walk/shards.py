"""The walk's steps: `due_sitemaps` and `due_links` say which shards are due, and `walk_shard` does one."""

import time
from contextlib import suppress

from crawler_factory.core.deadline import Deadline
from crawler_factory.core.task import TaskResult
from crawler_factory.discovery.walk.budget import link_seconds
from crawler_factory.discovery.walk.guesses import guess_under_language_roots
from crawler_factory.discovery.walk.leases import LeaseLost, ShardLease
from crawler_factory.discovery.walk.sitemaps import SitemapWalk
from crawler_factory.job import Job


def walk_shard(job: Job, shard_id: str, deadline: Deadline) -> TaskResult:
    """Work on a shard, unless it is finished or another worker has it. Each call makes some progress."""
    links_until = job.session.links_until if shard_id.startswith("links-") else None
    if (links_until and Deadline(links_until).passed) or not (hold := ShardLease.take(job, shard_id)):
        return TaskResult(finished=False)
    found: list[str] = []
    with suppress(LeaseLost):
        try:
            if hold.shard.kind == "sitemap":
                found = SitemapWalk(hold, deadline).run()
            else:
                from crawler_factory.discovery.walk.links import (
                    walk_links,  # A sitemap's walker needs no HTML parser.
                )

                found = walk_links(hold, Deadline(min(deadline.at, links_until or deadline.at)))
        finally:
            hold.release()
    shard = hold.shard
    if shard.state == "pending":
        return TaskResult(finished=False, found=found)
    urls = shard.url_count if shard.kind == "sitemap" else len(shard.urls)
    if shard.state == "done" and shard.kind == "sitemap":
        job.store.add_progress(sitemaps=1, urls=urls)
    elif shard.state == "done":
        job.store.add_progress(pages=urls)
    return TaskResult(finished=True, found=found, urls=urls)


def due_sitemaps(job: Job) -> list[str]:
    sitemaps = list(job.store.shards.all("sitemap-"))
    pending = [shard.id for shard in sitemaps if shard.state == "pending"]
    return pending or guess_under_language_roots(job, sitemaps)


def due_links(job: Job) -> list[str]:
    """The shallowest first. The time for following links starts with the first call."""
    if job.session.links_until is None:
        job.update("links", links_until=time.time() + link_seconds(job))
    if Deadline(job.session.links_until or 0).passed:
        return []
    pending = [shard for shard in job.store.shards.all("links-") if shard.state == "pending"]
    return [shard.id for shard in sorted(pending, key=lambda shard: shard.depth)]
