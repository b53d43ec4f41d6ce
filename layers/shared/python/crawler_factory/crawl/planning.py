"""Divides a crawl's pages into shards: the inventory's first, and then those that it lacks."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import batched, chain, groupby
from typing import NamedTuple

from crawler_factory.blueprint import blueprint_numbered
from crawler_factory.core.deadline import Deadline, OutOfTime
from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.core.reading_ahead import read_ahead
from crawler_factory.core.shard import Shard
from crawler_factory.crawl.listing import Listing
from crawler_factory.crawl.new_pages import is_worth_following, new_pages
from crawler_factory.crawl.notes import targets_in
from crawler_factory.crawl.saved import CrawlState, crawl_state, update_state
from crawler_factory.crawl.selection import Selection
from crawler_factory.crawl.shard_rows import shards_begun
from crawler_factory.discovery import TWINS, Inventory, SiteStructure
from crawler_factory.job import Job
from crawler_factory.storage import SessionStore
from crawler_factory.urls import is_document, without_index_file

PAGES_A_BATCH = 50
LARGE_SITE, BATCHES_A_LARGE_SHARD = 5000, 4
MOST_ROUNDS = 3
LEAST_ROOM_FOR_FOUND, SHARE_FOR_FOUND = 500, 0.25
"""Pages in each round, which keeps a calendar from leading the crawl on for ever."""


class _Former(NamedTuple):
    """A page as the base crawl lists it."""

    batch: str
    rank: float
    had_records: bool


class ShardPages(Model):
    urls: list[str]
    earlier: dict[str, str] = {}
    """For each page that the base crawl has, its batch there."""
    contested: set[str] = set()
    """Those that may be in the crawl under another address too."""
    are_found: bool = False

    @classmethod
    def of(cls, store: SessionStore, state: CrawlState, shard_id: str) -> ShardPages | None:
        return store.load(f"{state.folder}/shards/{shard_id}", cls)


def shard_ids(state: CrawlState, start: int = 0) -> Iterator[str]:
    return map(_shard_id, range(start, state.shards))


def plan_crawl(job: Job, deadline: Deadline) -> bool:
    state = crawl_state(job.store)
    if state.stage != "plan-crawl":
        return True
    blueprint, inventory = blueprint_numbered(job.store, state.blueprint_version), Inventory.of(job)
    try:
        new = new_pages(job, state, blueprint, deadline)
    except OutOfTime:
        return False
    selection, base = Selection(blueprint), Listing.numbered(job.store, state.base)
    earlier = (
        {
            entry.url: _Former(batch, entry.rank, bool(entry.records))
            for batch, entry in base.entries(job.store)
        }
        if base
        else {}
    )
    if state.limit:
        best = sorted(
            (url for url in earlier if earlier[url].had_records), key=lambda url: -earlier[url].rank
        )
        sampled = SiteStructure.of(job).census.interleaved_samples()
        sampled += [url for _, group in selection.owners.values() for url in group.samples]
        # Before any crawl has ranked the pages, the samples show every template.
        candidates = chain(
            best if base and not base.limit else [], sampled, chain.from_iterable(_partitions(inventory))
        )
        lists: Iterable[list[str]] = [sorted(selection.first(state.limit, candidates))]
    else:
        lists = (
            [url for url in urls if selection.groups_of(url)]
            for urls in _with_former_pages(inventory, earlier)
        )
    size = PAGES_A_BATCH * (BATCHES_A_LARGE_SHARD if (state.limit or inventory.url_count) > LARGE_SITE else 1)
    shards = pages = 0
    for urls in lists:
        spellings = Counter(map(without_index_file, urls))
        for own in batched(urls, size):
            plan = ShardPages(
                urls=list(own),
                earlier={url: earlier[url].batch for url in own if url in earlier},
                contested={url for url in own if spellings[without_index_file(url)] > 1},
            )
            job.store.save(f"{state.folder}/shards/{_shard_id(shards)}", plan)
            shards, pages = shards + 1, pages + len(own)
    found = sorted(new.urls - {url for url, page in earlier.items() if page.had_records})
    shards += _save_found(job, state, found, shards)
    update_state(job.store, state, shards=shards, pages=pages + len(found), gaps=new.gaps)
    return True


def due_crawl_shards(job: Job) -> list[str]:
    state = crawl_state(job.store)
    if state.stage != "crawl":
        return []
    begun = shards_begun(job.store, state)
    due = [id for id in shard_ids(state) if id not in begun or begun[id].state == "pending"]
    if due or state.limit or state.from_saved or state.shards_followed == state.shards:
        return due
    _plan_found_pages(job, state, begun)
    return due_crawl_shards(job)


def _plan_found_pages(job: Job, state: CrawlState, begun: dict[str, Shard]) -> None:
    batches = (part.name for id in shard_ids(state, state.shards_followed) for part in begun[id].parts)
    targets = chain.from_iterable(read_ahead(partial(targets_in, job.store), batches))
    unknown = {without_index_file(url): url for url in targets}
    plans = read_ahead(partial(ShardPages.of, job.store, state), shard_ids(state))
    planned = (plan.urls for plan in plans if plan)
    for urls in chain(_partitions(Inventory.of(job)), planned) if unknown else ():
        for url in urls:
            unknown.pop(without_index_file(url), None)
    selection = Selection(blueprint_numbered(job.store, state.blueprint_version))
    found = sorted(
        url for url in unknown.values() if selection.groups_of(url) and is_worth_following(job, url)
    )
    documents, pages = list(filter(is_document, found)), [url for url in found if not is_document(url)]
    room = max(LEAST_ROOM_FOR_FOUND, int(SHARE_FOR_FOUND * state.pages)) if state.rounds < MOST_ROUNDS else 0
    gaps = (
        [Gap(kind="not_followed", case="crawl", url=pages[room], count=len(pages) - room)]
        if pages[room:]
        else []
    )
    followed = pages[:room] + documents
    update_state(
        job.store,
        state,
        shards=state.shards + _save_found(job, state, followed, state.shards),
        shards_followed=state.shards,
        pages=state.pages + len(followed),
        rounds=state.rounds + 1,
        gaps=state.gaps + gaps,
    )


def _save_found(job: Job, state: CrawlState, urls: list[str], first_shard: int) -> int:
    """Returns the number of shards. The pages are contested, as an old address may redirect to any."""
    lists = list(batched(urls, PAGES_A_BATCH))
    for number, own in enumerate(lists, first_shard):
        plan = ShardPages(urls=list(own), contested=set(own), are_found=True)
        job.store.save(f"{state.folder}/shards/{_shard_id(number)}", plan)
    return len(lists)


def _partitions(inventory: Inventory) -> Iterator[list[str]]:
    """Each sorted, so that a shard's pages are of one section, and in few of the last crawl's batches."""
    files = sorted(file for file in inventory.files if file.family != TWINS)
    for _, same in groupby(files, key=lambda file: file.partition):
        yield sorted(url for file in same for url in inventory.urls_in(file))


def _with_former_pages(inventory: Inventory, earlier: dict[str, _Former]) -> Iterator[list[str]]:
    """A page that has left the inventory is asked for all the same: only its answer shows it gone."""
    former = {url for url, page in earlier.items() if page.had_records}
    for urls in _partitions(inventory):
        former.difference_update(urls)
        yield urls
    yield sorted(former)


def _shard_id(number: int) -> str:
    return f"crawl-{number:07}"
