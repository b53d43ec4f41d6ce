"""The walk's two steps: `next_wave` says which shards are due, and `walk_shard` does one."""

import time
from contextlib import suppress

from crawler_factory.deadline import Deadline
from crawler_factory.job import Job
from crawler_factory.models.base import Model
from crawler_factory.walk.guesses import guess_under_language_roots
from crawler_factory.walk.leases import Hold, LeaseLost
from crawler_factory.walk.sitemaps import SitemapWalk

WALK_STAGES = ("sitemaps", "survey", "links")


class Walked(Model):
    finished: bool
    """Whether this call finished the shard. If it is still to do, `next_wave` will name it again."""
    found: list[str] = []
    """The ids of new shards."""
    urls: int = 0


def walk_shard(job: Job, shard_id: str, deadline: Deadline) -> Walked:
    """Work on a shard, unless it is finished or another worker has it. Each call makes some progress."""
    links_until = job.session.links_until if shard_id.startswith("links-") else None
    if (links_until and Deadline(links_until).passed) or not (hold := Hold.take(job, shard_id)):
        return Walked(finished=False)
    found: list[str] = []
    with suppress(LeaseLost):
        try:
            if hold.shard.kind == "sitemap":
                found = SitemapWalk(hold, deadline).run()
            else:
                from crawler_factory.walk.links import walk_links  # A sitemap's walker needs no HTML parser.

                found = walk_links(hold, Deadline(min(deadline.at, links_until or deadline.at)))
        finally:
            hold.release()
    shard = hold.shard
    urls = shard.url_count if shard.kind == "sitemap" else len(shard.urls)
    if shard.state == "done":
        job.store.add_progress(
            **{"sitemaps": 1, "urls": urls} if shard.kind == "sitemap" else {"pages": urls}
        )
    return Walked(
        finished=shard.state != "pending", found=found, urls=0 if shard.state == "pending" else urls
    )


def next_wave(job: Job, deadline: Deadline) -> list[str]:
    """The ids of the shards that are due, moving the session on whenever there are none.

    The walk is over when the session's stage is no longer one of WALK_STAGES.
    """
    job.session = job.store.session()
    if job.session.stage == "sitemaps":
        sitemaps = list(job.store.shards.all("sitemap-"))
        due = [shard.id for shard in sitemaps if shard.state == "pending"]
        if due := due or guess_under_language_roots(job, sitemaps):
            return due
        job.update("sitemaps", stage="merge" if job.session.options.sitemaps_only else "survey")
    if job.session.stage == "survey":
        from crawler_factory.walk.survey import survey

        if survey(job, deadline):
            job.update("survey", stage="links", links_until=None)
    if job.session.stage == "links":
        if job.session.links_until is None:
            job.update("links", links_until=time.time() + job.session.options.link_seconds)
        pending = [shard for shard in job.store.shards.all("links-") if shard.state == "pending"]
        if pending and not Deadline(job.session.links_until or 0).passed:
            return [shard.id for shard in sorted(pending, key=lambda shard: shard.depth)]
        job.update("links", stage="merge")
    return []
