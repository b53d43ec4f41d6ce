"""How many requests a discovery may make: few enough to be polite, and to finish soon under a Crawl-delay."""

from crawler_factory.core.session import DEFAULT_LINK_SECONDS
from crawler_factory.job import Job

SITE_REQUESTS = 219
"""With robots.txt, opt-outs, guessed sitemaps, documents and dead samples, a site then costs at most 240."""
LEAST_FOR_SAMPLES = 60
"""On a site whose sitemaps or links have used up the rest."""
SECONDS = 500
"""Of waiting for a slow site, in each round, so that a blueprint comes within ten minutes."""
LEAST_WHEN_SLOW = 5


def affordable_requests(job: Job) -> int:
    delay = job.session.preflight.crawl_delay if job.session.preflight else None
    return min(SITE_REQUESTS, int(SECONDS / delay)) if delay else SITE_REQUESTS


def link_seconds(job: Job) -> float:
    """On a slow site the first round's links get less than the usual time, unless the person named one."""
    seconds = job.session.options.link_seconds
    is_hurried = job.session.round == 1 and affordable_requests(job) < SITE_REQUESTS
    return SECONDS / 2 if is_hurried and seconds == DEFAULT_LINK_SECONDS else seconds


def requests_left(job: Job) -> int:
    """For samples. Each later round has the time anew."""
    affordable = affordable_requests(job)
    if affordable == SITE_REQUESTS:
        return requests_left_if_unhurried(job)
    left = affordable - _spent(job) if job.session.round == 1 else affordable
    return min(requests_left_if_unhurried(job), max(LEAST_WHEN_SLOW, left))


def requests_left_if_unhurried(job: Job) -> int:
    return max(LEAST_FOR_SAMPLES, SITE_REQUESTS - _spent(job))


def _spent(job: Job) -> int:
    return len(job.pages.digests()) + sum(1 for _ in job.store.shards.all("sitemap-"))
