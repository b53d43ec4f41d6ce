"""Looks for an outage with what only a re-discovery knows: how the same pages looked before."""

from concurrent.futures import ThreadPoolExecutor

from crawler_factory.blueprint import Blueprint
from crawler_factory.fetching.limiter import AT_ONCE
from crawler_factory.job import Job
from crawler_factory.merge.grouping import Grouping
from crawler_factory.merge.inventory import Inventory
from crawler_factory.merge.outages import detector_for, forget_copies, outages_of, record_outages
from crawler_factory.models.shard import digest
from crawler_factory.walk.families import UNLISTED, listed_among
from crawler_factory.walk.looks import Look, look_at
from crawler_factory.walk.outages import Outage

PAGES_A_CELL = 4


def outages_since(baseline: Job, fresh: Job, blueprint: Blueprint) -> list[Outage]:
    """With those that the fresh discovery saw by itself."""
    outages = outages_of(fresh)
    parts = _pages_to_compare(baseline, fresh, blueprint)
    before: dict[str, Look] = {}
    for url in parts:
        if any(url in outage.urls or (outage.example.fails and outage.covers(url)) for outage in outages):
            continue
        if (saved := baseline.pages.saved(url)) and (look := look_at(saved)) and not look.landing:
            before[url] = look
    with ThreadPoolExecutor(AT_ONCE) as pool:
        looks = list(pool.map(lambda url: look_at(fresh.pages.visit(url), parts[url]), before))
    detector = detector_for(fresh, before)
    # Where the fresh home page led may be the wall itself.
    detector.homes = detector_for(baseline).homes
    outages += detector.outages([look for look in looks if look])
    record_outages(fresh, outages)
    for name in fresh.session.earlier:  # In case the notice came from a copy of theirs.
        forget_copies(fresh.sibling(name).store, [url for outage in outages for url in outage.urls])
    return outages


def _pages_to_compare(baseline: Job, fresh: Job, blueprint: Blueprint) -> dict[str, list[str]]:
    """Each with its group, if it was a sample of one."""
    saved = baseline.pages.digests()
    pages: dict[str, list[str]] = {}
    for cell in Grouping.of(baseline).census.cells:
        read = [url for url in cell.sample if digest(url) in saved]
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
