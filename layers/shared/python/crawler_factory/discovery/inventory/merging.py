"""The three steps that turn the walk's shards into the inventory and its census."""

import math

from crawler_factory.content import MenuLink
from crawler_factory.core.coverage import Coverage
from crawler_factory.core.deadline import Deadline
from crawler_factory.core.errors import Advice, CrawlerFactoryError
from crawler_factory.core.gap import Gap, fold_gaps
from crawler_factory.core.model import Model
from crawler_factory.core.session import Source
from crawler_factory.core.shard import Part, Shard
from crawler_factory.discovery.inventory.census import Census, add_up, by_area, take_census
from crawler_factory.discovery.inventory.site_structure import SiteStructure
from crawler_factory.discovery.inventory.stored import File, FoundBy, Inventory
from crawler_factory.discovery.inventory.tree import PathTree
from crawler_factory.discovery.walk.families import TWINS, UNLISTED, parts_by_family
from crawler_factory.discovery.walk.leases import walk_again
from crawler_factory.discovery.walk.parts import (
    BUCKETS,
    bucket_of,
    buckets_of,
    partition_of,
    read_parts,
    write_part,
)
from crawler_factory.discovery.walk.results import walk_results
from crawler_factory.job import Job
lazy from crawler_factory.content import content_types
lazy from crawler_factory.urls import is_document

URLS_A_PARTITION = 130_000
TREE_SAMPLE = 12_000
"""URLs that the tree is grown from. Any that it then has no place for grow it further."""


class MergePlan(Model):
    partitions: int
    parts: dict[str, list[str]]
    """By family."""
    trees: list[PathTree]
    paused: bool
    coverage: Coverage
    gaps: list[Gap]
    twins: list[str]
    menu: list[MenuLink]


class Merged(Model):
    url_count: int
    files: list[File]
    census: Census
    gaps: list[Gap]


def plan_merge(job: Job) -> int:
    """Returns the number of partitions."""
    if plan := job.store.load(f"{job.results}/merge-plan", MergePlan):
        return plan.partitions
    shards = list(job.store.shards.all())
    parts = parts_by_family(job.store, shards)
    gaps = job.session.gaps + [gap for shard in shards for gap in shard.all_gaps]
    results = walk_results(job, shards)
    if results.unlisted:
        write_part(job.store, job.results, results.unlisted)
        parts[UNLISTED] = [Part(name=job.results, urls=len(results.unlisted))]
    gaps += results.gaps + _pause(shards)
    total = sum(part.urls for same in parts.values() for part in same)
    plan = MergePlan(
        partitions=min(BUCKETS, max(1, math.ceil(total / URLS_A_PARTITION))),
        parts={family: [part.name for part in same if part.urls] for family, same in parts.items()},
        trees=_grow_trees(job, parts) if job.session.options.job == "discover" else [],
        paused=any(shard.state == "pending" for shard in shards),
        coverage=results.coverage,
        gaps=fold_gaps(gaps),
        twins=results.twins,
        menu=results.menu,
    )
    _save_sources(job, results.found_by, plan.partitions)
    job.store.save(f"{job.results}/merge-plan", plan)
    return plan.partitions


def _save_sources(job: Job, found_by: dict[Source, set[str]], partitions: int) -> None:
    by_partition = [FoundBy(urls={source: set() for source in found_by}) for _ in range(partitions)]
    for source, urls in found_by.items():
        for url in urls:
            by_partition[partition_of(bucket_of(url), partitions)].urls[source].add(url)
    for partition, sources in enumerate(by_partition):
        job.store.save(f"{job.results}/found-by/{partition}", sources)


def merge_partition(job: Job, partition: int, _deadline: Deadline) -> bool:
    """De-duplicate one range of hash buckets exactly, and count what is in it."""
    name = f"{job.results}/merged-{partition}"
    if job.store.read(f"{name}.json", 0, 1):
        return True
    plan = job.store.must_load(f"{job.results}/merge-plan", MergePlan)
    seen: dict[str, None] = {}
    families: dict[str, list[str]] = {}
    for family, parts in plan.parts.items():
        known = len(seen)
        for part in read_parts(job.store, parts, buckets_of(partition, plan.partitions)):
            seen.update(dict.fromkeys(part))
        urls = list(seen)[known:]
        families[family] = sorted(urls) if plan.partitions == 1 else urls
    census, twins = Census(), _slash_twins(seen) if plan.trees else set()
    if twins:
        families = {family: [url for url in urls if url not in twins] for family, urls in families.items()}
    if plan.trees:
        census = take_census(plan.trees, families)
    files: list[File] = []
    for family, urls in (families | {TWINS: sorted(twins)}).items():
        if urls:
            files.append(File(partition, family, f"{name}-{len(files)}.txt"))
            job.store.write(files[-1].name, "\n".join([*urls, ""]).encode())
    gaps = [Gap(kind="slash_twin", url=min(twins), count=len(twins))] if twins else []
    job.store.save(name, Merged(url_count=len(seen), files=files, census=census, gaps=gaps))
    return True


def _slash_twins(urls: dict[str, None]) -> set[str]:
    """Of each pair, the one that is not spelt as most of the site's URLs are."""
    slashed = [url for url in urls if url[-1] == "/"]
    pairs = [url for url in slashed if url[:-1] in urls]
    return {url[:-1] for url in pairs} if 2 * len(slashed) > len(urls) else set(pairs)


def finish_merge(job: Job) -> None:
    plan = job.store.must_load(f"{job.results}/merge-plan", MergePlan)
    merged = [
        job.store.must_load(f"{job.results}/merged-{index}", Merged) for index in range(plan.partitions)
    ]
    inventory = Inventory(
        url_count=sum(each.url_count for each in merged),
        files=[file for each in merged for file in each.files],
        **plan.model_dump(include={"partitions", "paused", "coverage", "twins", "menu"}),
        gaps=fold_gaps(plan.gaps + [gap for each in merged for gap in each.gaps]),
    )
    if not inventory.url_count and not plan.paused:
        walk_again(job, list(job.store.shards.all()))  # So that `resume` takes a fresh look.
        job.store.empty("pages", "copies")  # They may be an outage's notice.
        job.update(url_count=0)
        raise _nothing_found(job, inventory)
    job.store.save(f"{job.results}/inventory", inventory)
    job.update("merge", url_count=inventory.url_count)
    if job.session.options.job == "map":
        return
    census = add_up(each.census for each in merged)
    strays, census.strays = census.strays, {}
    for tree, urls in by_area(plan.trees, [url for same in strays.values() for url in same]).items():
        plan.trees[tree].grow(urls)
    census = add_up([census, take_census(plan.trees, strays)])
    job.store.save(f"{job.results}/grouping", SiteStructure(trees=plan.trees, census=census))


def _pause(shards: list[Shard]) -> list[Gap]:
    waiting = [url for shard in shards if shard.state == "pending" for url in shard.urls]
    if not waiting:
        return []
    return [Gap(kind="paused", url=waiting[0], count=len(waiting), incomplete=True)]


def _grow_trees(job: Job, parts: dict[str, list[Part]]) -> list[PathTree]:

    sample: list[str] = []
    for same in parts.values():
        total = sum(part.urls for part in same)
        # Hash buckets are a fair sample. Of a huge site even one is too many, so parts are skipped too.
        fraction = max(2000, TREE_SAMPLE // len(parts)) / max(1, total)
        buckets = range(min(BUCKETS, math.ceil(BUCKETS * fraction)))
        names = [part.name for part in same[:: max(1, int(1 / (BUCKETS * fraction)))]]
        sample += [
            url for part in read_parts(job.store, names, buckets) for url in part if not is_document(url)
        ]
    telling = {
        name
        for kind in content_types().values()
        for name in kind.signals.url_names | kind.signals.url_sections
    }
    telling |= {"page", *(name.replace("-", "_") for name in telling)}
    empty = [PathTree(area=area) for area in job.session.scope]
    urls = by_area(empty, sorted(set(sample)))
    return [PathTree.of(tree.area, urls.get(place, []), telling) for place, tree in enumerate(empty)]


def _nothing_found(job: Job, inventory: Inventory) -> CrawlerFactoryError:
    remedy = Advice("Check the address.")
    if inventory.gaps:
        gravest = inventory.gaps[0]
        why = f"{gravest.reason} ({gravest.url})" if gravest.url else gravest.reason
    elif job.session.options.sitemaps_only:
        why = "No sitemap lists any."
        remedy = Advice("Have links followed too.", "Leave out --sitemaps-only to follow links.")
    else:
        why = "No sitemap lists any, and the address leads to no HTML page that may be indexed."
    return CrawlerFactoryError(f"Found no pages at {job.session.scope[0].root}/. {why}", remedy)
