"""Puts the inventory through picomatch, as Algolia will: all of a small one, and a spread of a large one."""

import math
from itertools import islice

from crawler_factory.algolia.config import Crawler
from crawler_factory.algolia.findings import BuildFinding
from crawler_factory.blueprint import Blueprint, misrouted
from crawler_factory.discovery import Inventory, SiteStructure
from crawler_factory.job import Job
from crawler_factory.sandbox import match_globs

FROM_THE_INVENTORY, FROM_THE_CLUSTERS = 5000, 2000
READ_URLS = 200_000
"""A huge inventory is in hash partitions, so its start is a fair share of it."""


def check_patterns(job: Job, blueprint: Blueprint) -> list[BuildFinding]:
    urls = spread_of(job) + [url for _, group in blueprint.owners().values() for url in group.unread]
    wrong = misrouted(blueprint.routes, list(dict.fromkeys(urls)))
    message = f"The patterns send {len(wrong):,} of the URLs checked to no crawler, or to the wrong one."
    return [BuildFinding(level="warning", kind="patterns", message=message, url=wrong[0])] if wrong else []


def check_exclusions(crawler: Crawler) -> list[BuildFinding]:
    """What a crawler is kept out of is decided apart from what it takes, so the two are tried together."""
    hits = match_globs(crawler.config.exclusion_patterns, crawler.sample_urls)
    if not hits or not all(hits):
        return []
    message = "Its exclusions match every sample of its pages, so it would index nothing."
    return [
        BuildFinding(
            level="blocker",
            kind="patterns",
            category=crawler.category,
            message=message,
            url=crawler.sample_urls[0],
        )
    ]


def spread_of(job: Job) -> list[str]:
    """At even steps, and then from each cluster of the census in turn, so that no section is missed."""
    inventory = Inventory.of(job)
    step = max(1, math.ceil(min(inventory.url_count, READ_URLS) / FROM_THE_INVENTORY))
    urls = list(islice(inventory.urls(), 0, step * FROM_THE_INVENTORY, step))
    if step > 1:
        urls += SiteStructure.of(job).census.interleaved_samples()[:FROM_THE_CLUSTERS]
    return urls
