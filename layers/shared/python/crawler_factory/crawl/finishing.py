"""Ends a crawl: ranks and lists its pages, compares them with the last crawl's, and removes that one."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from sys import intern

from crawler_factory.core.deadline import Deadline
from crawler_factory.crawl.link_rank import LinkGraph, level_of
from crawler_factory.crawl.link_texts import LinkTexts
from crawler_factory.crawl.listing import LISTINGS, Entry, Listing
from crawler_factory.crawl.near_copies import NearCopies
from crawler_factory.crawl.notes import delete_batch, notes_in
from crawler_factory.crawl.planning import ShardPages, shard_ids
from crawler_factory.crawl.ranks import save_ranks
from crawler_factory.crawl.saved import Changes, CrawlState, Run, batch_names, crawl_state, update_state
from crawler_factory.crawl.shard_rows import shards_begun
from crawler_factory.crawl.shards import save_as_lost
from crawler_factory.crawl.skips import SkipTally
from crawler_factory.crawl.starting import site_as_of
from crawler_factory.discovery import FOUND, Inventory
from crawler_factory.job import Job

LISTINGS_KEPT = 30
EXAMPLES = 3


def finish_crawl(job: Job, _deadline: Deadline) -> bool:
    store, state = job.store, crawl_state(job.store)
    if state.stage != "finish-crawl":
        return True
    batches, found = _batches_of(job, state)
    base, survey = Listing.numbered(store, state.base), _Survey(job, batches)
    earlier = (
        {entry.page_url: entry.records for _, entry in base.entries(store) if entry.records} if base else {}
    )
    found &= {entry.url for entry in survey.entries if entry.records}
    # A crawl that gave nothing at all is no proof that every page has gone.
    is_void = bool(earlier) and not any(entry.records for entry in survey.entries)
    if is_void:
        changes, standing = Changes(lost=len(earlier)), state.earlier
    else:
        changes = _changes(earlier, survey, found, is_whole=not state.limit)
        standing = [run for run in state.earlier if state.limit and not run.limit]
        Inventory.of(job).add(found, f"crawl-{job.session.id}-{state.number}", FOUND)
        fetched_at = base.fetched_at if base and state.from_saved else state.started_at
        listing = Listing(**dict(state.runs[-1]), fetched_at=fetched_at, site_as_of=site_as_of(job))
        listing.save(store, survey.by_batch())
        if not state.limit:
            save_ranks(store, survey.levels_by_group(), survey.skipped.skips())
    for batch in set(batch_names(store, state)) - (set() if is_void else set(batches)):
        delete_batch(store, batch)
    # If another crawl has begun since, this one stands behind it, and that one tidies up.
    if update_state(store, state, finished=True, stage=None, earlier=standing, changes=changes):
        _remove_replaced(job, state, {run.number for run in standing})
    return True


class _Survey:
    """One pass over the crawl's notes, keeping only what is small."""

    def __init__(self, job: Job, batches: list[str]) -> None:
        graph, copies, texts = LinkGraph(), NearCopies(), LinkTexts()
        self.entries: list[Entry] = []
        self.lost: set[str] = set()
        self.skipped = SkipTally()
        self._groups: list[str | None] = []
        self._sizes: dict[str, int] = {}
        for batch in batches:
            notes = notes_in(job.store, batch)
            self._sizes[batch] = len(notes)
            for note in notes:
                graph.add(note.page_url or note.url, note.links, note.menu)
                texts.add(note.links)
                self.skipped.add(note)
                entry = Entry.of(note)
                self.entries.append(entry._replace(copy_of=copies.original_of(entry.page_url, note.sketch)))
                self._groups.append(note.group and intern(note.group))
                if note.lost:
                    self.lost.add(note.url)
        for place, rank in enumerate(graph.ranks()):
            entry = self.entries[place]
            self.entries[place] = entry._replace(rank=rank, link_texts=texts.of(entry.page_url) or None)

    def by_batch(self) -> Iterator[tuple[str, list[Entry]]]:
        entries = iter(self.entries)
        return ((batch, list(islice(entries, size))) for batch, size in self._sizes.items())

    def levels_by_group(self) -> dict[str, dict[str, int]]:
        levels: dict[str, dict[str, int]] = defaultdict(dict)
        for entry, group in zip(self.entries, self._groups, strict=True):
            if group and entry.records:
                levels[group][entry.page_url] = level_of(entry.rank)
        return levels


def _batches_of(job: Job, state: CrawlState) -> tuple[list[str], set[str]]:
    """In order. Also the pages that were found on the way."""
    begun, batches, found = shards_begun(job.store, state), list[str](), set[str]()
    for id in reversed(list(shard_ids(state))):
        plan = ShardPages.of(job.store, state, id)
        if not (plan and plan.are_found):
            break
        found.update(plan.urls)
    for id in shard_ids(state):
        batches += [part.name for part in begun[id].parts]
        if begun[id].state == "failed":
            batches.append(save_as_lost(job, state, begun[id]).name)
    return batches, found


def _changes(earlier: dict[str, str], survey: _Survey, found: set[str], *, is_whole: bool) -> Changes:
    pages: dict[str, list[str]] = {name: [] for name in ("added", "changed", "unchanged")}
    unseen = dict(earlier)
    for entry in survey.entries:
        was = unseen.pop(entry.page_url, None) if entry.records else None
        if entry.records and entry.url not in survey.lost:
            pages["added" if was is None else "unchanged" if was == entry.records else "changed"].append(
                entry.page_url
            )
    visited = {entry.url for entry in survey.entries} if unseen else set()
    pages |= {
        "gone": [url for url in unseen if is_whole or url in visited],
        "lost": sorted(survey.lost),
        "found": sorted(found),
    }
    examples = {name: urls[:EXAMPLES] for name, urls in pages.items() if urls and name != "unchanged"}
    return Changes(**{name: len(urls) for name, urls in pages.items()}, examples=examples)


def _remove_replaced(job: Job, state: CrawlState, standing: set[int]) -> None:
    for number in {run.number for run in state.earlier} - standing:
        job.store.empty(*Run(number=number).folders)
    # The ids of exported chunks stay, since an export of changes may have to name any of them.
    numbers = {int(name.partition(".")[0]) for name in job.store.names(LISTINGS)}
    old = set(sorted(numbers)[:-LISTINGS_KEPT]) - standing
    for name in job.store.names(LISTINGS):
        if int(name.partition(".")[0]) in old and "chunks" not in name:
            job.store.delete(f"{LISTINGS}/{name}")
