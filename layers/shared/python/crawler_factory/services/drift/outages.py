"""Looks for an outage with what only a re-discovery knows: how the same pages looked before."""

from concurrent.futures import ThreadPoolExecutor

from crawler_factory.blueprint import Blueprint
from crawler_factory.core.digest import digest
from crawler_factory.discovery import (
    UNLISTED,
    Fingerprint,
    Inventory,
    Outage,
    SiteStructure,
    detector_for,
    fingerprint_of,
    forget_copies,
    listed_among,
    outages_of,
    record_outages,
)
from crawler_factory.fetching import AT_ONCE
from crawler_factory.job import Job

PAGES_A_CELL = 4


def outages_since(baseline: Job, fresh: Job, blueprint: Blueprint) -> list[Outage]:
    """With those that the fresh discovery saw by itself."""
    outages = outages_of(fresh)
    parts = _pages_to_compare(baseline, fresh, blueprint)
    before: dict[str, Fingerprint] = {}
    for url in parts:
        if any(url in outage.urls or (outage.example.fails and outage.covers(url)) for outage in outages):
            continue
        if (
            (saved := baseline.pages.saved(url))
            and (fingerprint := fingerprint_of(saved))
            and not fingerprint.landing
        ):
            before[url] = fingerprint
    with ThreadPoolExecutor(AT_ONCE) as pool:
        fingerprints = list(pool.map(lambda url: fingerprint_of(fresh.pages.visit(url), parts[url]), before))
    detector = detector_for(fresh, before)
    # Where the fresh home page led may be the wall itself.
    detector.homes = detector_for(baseline).homes
    outages += detector.outages([fingerprint for fingerprint in fingerprints if fingerprint])
    record_outages(fresh, outages)
    for name in fresh.session.earlier:  # In case the notice came from a copy of theirs.
        forget_copies(fresh.sibling(name).store, [url for outage in outages for url in outage.urls])
    return outages


def _pages_to_compare(baseline: Job, fresh: Job, blueprint: Blueprint) -> dict[str, list[str]]:
    """Each with its group, if it was a sample of one."""
    saved = baseline.pages.digests()
    pages: dict[str, list[str]] = {}
    for cluster in SiteStructure.of(baseline).census.clusters:
        read = [url for url in cluster.sample if digest(url) in saved]
        pages |= {url: [] for url in read[:PAGES_A_CELL]}
    for name, (_, group) in blueprint.owners().items():
        pages |= {url: [name] for url in group.samples}
    withdrawn = _withdrawn(baseline, fresh, set(pages))
    return {url: parts for url, parts in pages.items() if url not in withdrawn}


def _withdrawn(baseline: Job, fresh: Job, urls: set[str]) -> set[str]:
    """Those that the sitemaps have dropped. The site says that they are gone, whatever they now answer."""
    sitemaps = [shard for shard in fresh.store.shards.all("sitemap-") if shard.url_count]
    if not sitemaps:
        return set()
    inventory = Inventory.of(baseline)
    listed = urls.intersection(inventory.urls({file.family for file in inventory.files} - {UNLISTED}))
    return listed - listed_among(fresh.store, sitemaps, listed)
