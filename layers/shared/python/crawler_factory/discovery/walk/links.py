"""Walks one batch of followed links, and enqueues the new pages that they lead to."""

from crawler_factory.core.deadline import Deadline
from crawler_factory.core.digest import digest
from crawler_factory.core.shard import Shard
from crawler_factory.discovery.walk.leases import ShardLease, enqueue
from crawler_factory.discovery.walk.seen_links import SeenLinks
from crawler_factory.discovery.walk.traps import BarrenPages
from crawler_factory.job import Job

PAGES_A_SHARD = 8


def walk_links(hold: ShardLease, deadline: Deadline) -> list[str]:
    """A batch that runs out of time is begun again later, which costs no request: its pages are saved."""
    job, shard = hold.job, hold.shard
    seen_links, barren = SeenLinks(), BarrenPages(job.store)
    shard.gaps = []  # It may have been given up before.
    found: dict[str, None] = {}
    for url in shard.urls:
        if cut := barren.cut(url):
            seen_links.gaps.append(cut)
            continue
        visit = job.pages.saved(url)
        if visit is None and deadline.passed and seen_links.pages and url != shard.urls[-1]:
            return []
        visit = visit or job.pages.visit(url)
        new = claim_links(job, [link for link in seen_links.add(job, visit) if link not in found], shard.id)
        found |= dict.fromkeys(new)
        if visit.page:
            barren.note(visit.page, new)
    seen_links.save(job, shard.id)
    children = enqueue_links(job, list(found), shard.depth + 1)
    # The failures that may pass are worth a replay. The gaps themselves are with the seen links.
    may_pass = any(not result.is_final for result in seen_links.pages)
    shard.state = "failed" if may_pass else "done"
    return children


def claim_links(job: Job, urls: list[str], finder: str) -> list[str]:
    """Those that nobody else has found. A finder that dies and starts over wins the same ones again."""
    won = job.store.claim("frontier", {digest(url): finder for url in urls}) if urls else set()
    return [url for url in urls if digest(url) in won]


def enqueue_links(job: Job, urls: list[str], depth: int) -> list[str]:
    batches = (urls[start : start + PAGES_A_SHARD] for start in range(0, len(urls), PAGES_A_SHARD))
    return enqueue(job, [Shard.of_links(batch, depth) for batch in batches])
