"""Ends a crawl: ranks and lists its pages, compares them with the last crawl's, and removes that one."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from sys import intern
from typing import Any

from crawler_factory.blueprint import blueprint_numbered
from crawler_factory.core.deadline import Deadline
from crawler_factory.core.gap import Gap
from crawler_factory.core.reading_ahead import read_ahead
from crawler_factory.crawl.absence import is_mass_loss, is_proven
from crawler_factory.crawl.facts import FactTally
from crawler_factory.crawl.link_rank import LinkGraph, level_of
from crawler_factory.crawl.link_texts import LinkTexts
from crawler_factory.crawl.listing import LISTINGS, Entry, Listing
from crawler_factory.crawl.near_copies import NearCopies
from crawler_factory.crawl.notes import delete_batch, notes_in
from crawler_factory.crawl.planning import ShardPages, shard_ids
from crawler_factory.crawl.saved import Changes, CrawlState, Run, batch_names, crawl_state, update_state
from crawler_factory.crawl.shard_rows import shards_begun
from crawler_factory.crawl.shards import save_as_lost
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
    base, survey = Listing.numbered(store, state.base), _Survey(job, state, batches)
    earlier = (
        {entry.page_url: entry.records for _, entry in base.entries(store) if entry.records} if base else {}
    )
    found &= {entry.url for entry in survey.entries if entry.records}
    changes = _changes(earlier, survey, found, is_whole=not state.limit)
    doubt = _doubt(job, state, base, survey, changes) if base else None
    # A crawl that gave nothing at all is no proof that every page has gone.
    is_void = bool(doubt) or (bool(earlier) and not any(entry.records for entry in survey.entries))
    if is_void:
        changes, standing = Changes(lost=len(earlier)), state.earlier
    else:
        standing = [run for run in state.earlier if state.limit and not run.limit]
        Inventory.of(job).add(found, f"crawl-{job.session.id}-{state.number}", FOUND)
        _listing_of(job, state, base, changes).save(store, survey.by_batch())
        # A site's folder brings the facts of a sound crawl, which a failed first one must not replace.
        if not state.limit and changes.with_records > changes.lost:
            survey.tally.facts(survey.levels_by_group()).save(store)
    for batch in set(batch_names(store, state)) - (set() if is_void else set(batches)):
        delete_batch(store, batch)
    result: dict[str, Any] = {"finished": True, "stage": None, "earlier": standing, "changes": changes}
    if doubt:
        result |= {"gaps": [*state.gaps, doubt], "doubted_since": state.doubted_since or datetime.now(UTC)}
    elif not (is_void or state.limit or state.from_saved):
        result["doubted_since"] = None
    # If another crawl has begun since, this one stands behind it, and that one tidies up.
    if update_state(store, state, **result):
        _remove_replaced(job, state, {run.number for run in standing})
    return True


class _Survey:
    """One pass over the crawl's notes, keeping only what is small."""

    def __init__(self, job: Job, state: CrawlState, batches: list[str]) -> None:
        graph, copies, texts = LinkGraph(), NearCopies(), LinkTexts()
        self.entries: list[Entry] = []
        self.lost: set[str] = set()
        self.unextracted: set[str] = set()
        """Those that answered, but with nothing to run an extractor on."""
        self.tally = FactTally(blueprint_numbered(job.store, state.blueprint_version))
        self._groups: list[str | None] = []
        self._sizes: dict[str, int] = {}
        for batch, notes in zip(batches, read_ahead(partial(notes_in, job.store), batches), strict=True):
            self._sizes[batch] = len(notes)
            for note in notes:
                graph.add(note.page_url or note.url, note.links, note.menu)
                texts.add(note.links)
                self.tally.add(note)
                entry = Entry.of(note)
                self.entries.append(entry._replace(copy_of=copies.original_of(entry.page_url, note.sketch)))
                self._groups.append(note.group and intern(note.group))
                if note.lost:
                    self.lost.add(note.url)
                elif not note.made_by:
                    self.unextracted.add(note.url)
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


def _doubt(job: Job, state: CrawlState, base: Listing, survey: _Survey, changes: Changes) -> Gap | None:
    """A broken deployment answers 404 or `noindex` for most pages, just as a site does that has shrunk."""
    is_expected = state.from_saved or base.site_as_of != site_as_of(job)
    if is_expected or (state.doubted_since and is_proven(state.doubted_since)):
        return None
    gone = [
        entry.url for _, entry in base.entries(job.store) if entry.records and entry.url in survey.unextracted
    ]
    asked = len(gone) + changes.changed + changes.unchanged + changes.lost
    if not is_mass_loss(len(gone) - changes.added, asked):
        return None
    return Gap(kind="outage", case="mass_loss", url=gone[0], count=len(gone), incomplete=True)


def _listing_of(job: Job, state: CrawlState, base: Listing | None, changes: Changes) -> Listing:
    saved = base if state.from_saved else None
    return Listing(
        **dict(state.runs[-1]),
        fetched_at=saved.fetched_at if saved else state.started_at,
        finished_at=saved.finished_at if saved else datetime.now(UTC),
        has_records=bool(changes.with_records),
        lost=changes.lost,
        site_as_of=site_as_of(job),
    )


def _remove_replaced(job: Job, state: CrawlState, standing: set[int]) -> None:
    for number in {run.number for run in state.earlier} - standing:
        job.store.empty(*Run(number=number).folders)
    # The ids of exported chunks stay, since an export of changes may have to name any of them.
    numbers = {int(name.partition(".")[0]) for name in job.store.names(LISTINGS)}
    old = set(sorted(numbers)[:-LISTINGS_KEPT]) - standing
    for name in job.store.names(LISTINGS):
        if int(name.partition(".")[0]) in old and "chunks" not in name:
            job.store.delete(f"{LISTINGS}/{name}")
