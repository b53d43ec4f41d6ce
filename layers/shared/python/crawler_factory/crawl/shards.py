"""A crawl's task: reads one shard's pages, and saves them a batch at a time."""

import secrets
import time
from contextlib import closing, suppress
from weakref import WeakKeyDictionary

from crawler_factory.core.deadline import Deadline
from crawler_factory.core.gap import Gap
from crawler_factory.core.reading_ahead import read_ahead
from crawler_factory.core.shard import Part, Shard
from crawler_factory.core.task import TaskResult
from crawler_factory.crawl.notes import Note, Outcome, good_pages_in, notes_in, response_of, save_batch
from crawler_factory.crawl.notices import Notices
from crawler_factory.crawl.planning import PAGES_A_BATCH, ShardPages
from crawler_factory.crawl.reader import Earlier, PageReader
from crawler_factory.crawl.saved import Crawled, CrawlState, crawl_state
from crawler_factory.crawl.shard_rows import begin_shard
from crawler_factory.discovery import LeaseLost, ShardLease
from crawler_factory.fetching import AT_ONCE
from crawler_factory.job import Job

SECONDS_A_BATCH = 60
"""Under a Crawl-delay, so that the lease is renewed and a kill loses little."""
BYTES_A_BATCH = 3 * 2**20
"""Of packed responses. A batch is held in memory, and is one answer of the API's export."""

_readers: WeakKeyDictionary[Job, tuple[PageReader, Notices]] = WeakKeyDictionary()


def crawl_shard(job: Job, shard_id: str, deadline: Deadline) -> TaskResult:
    """Unless it is finished or another worker has it. Each call makes some progress."""
    state = crawl_state(job.store)
    plan = ShardPages.of(job.store, state, shard_id) if state.stage == "crawl" else None
    if not plan:
        return TaskResult(finished=False)
    begin_shard(job, shard_id)
    if not (hold := ShardLease.take(job, shard_id)):
        return TaskResult(finished=False)
    with suppress(LeaseLost):
        try:
            if hold.shard.depth == state.number:
                _read_pages(job, state, plan, hold, deadline)
        finally:
            hold.release()
    is_done = hold.shard.state == "done"
    return TaskResult(finished=is_done, urls=len(plan.urls) if is_done else 0)


def save_as_lost(job: Job, state: CrawlState, shard: Shard) -> Part:
    """The pages that are left of a shard that was given up."""
    plan = ShardPages.of(job.store, state, shard.id)
    assert plan, "the shard was made from it"
    urls = plan.urls[shard.url_count :]
    earlier = _earlier_pages(job, plan)
    gaps = {url: Gap(kind="dead_letter", case="crawl", url=url, incomplete=True) for url in urls}
    outcomes = [Outcome(Crawled(url=url, gap=gaps[url], lost=True), Note(url=url)) for url in urls]
    batch = f"{state.folder}/{shard.id}-lost"
    save_batch(
        job.store, batch, [_with_last_good(job, each, earlier.get(each.note.url)) for each in outcomes]
    )
    return Part(name=batch, urls=len(urls))


def _read_pages(job: Job, state: CrawlState, plan: ShardPages, hold: ShardLease, deadline: Deadline) -> None:
    if job not in _readers or _readers[job][0].number != state.number:
        _readers[job] = PageReader(job, state), Notices(job, state)
    (reader, notices), shard = _readers[job], hold.shard
    earlier, outcomes = _earlier_pages(job, plan), list[Outcome]()
    size, until = 0, time.monotonic() + SECONDS_A_BATCH
    notices.begin_shard()
    pages = read_ahead(lambda url: reader.fetch(url, earlier.get(url)), plan.urls[shard.url_count :], AT_ONCE)
    with closing(pages):
        for fetched in pages:
            outcomes.append(reader.read(fetched, is_contested=fetched.url in plan.contested))
            notices.watch(outcomes[-1], fetched.seen, reader.selection.groups_of(fetched.url)[:1])
            size += len(outcomes[-1].response)
            is_full = len(outcomes) == PAGES_A_BATCH or size > BYTES_A_BATCH or time.monotonic() > until
            is_last = shard.url_count + len(outcomes) == len(plan.urls)
            if not (is_full or is_last or deadline.passed):
                continue
            # Two workers may be on one shard, so each names its batch anew, and the row says which counts.
            batch = f"{state.folder}/{shard.id}-{shard.url_count:03}-{secrets.token_hex(3)}"
            judged = notices.sifted(outcomes)
            save_batch(
                job.store, batch, [_with_last_good(job, each, earlier.get(each.note.url)) for each in judged]
            )
            shard.parts.append(Part(name=batch, urls=len(outcomes)))
            if is_last:
                break
            hold.checkpoint()
            if deadline.passed:
                return
            outcomes, size, until = [], 0, time.monotonic() + SECONDS_A_BATCH
    shard.state = "done"


def _earlier_pages(job: Job, plan: ShardPages) -> dict[str, Earlier]:
    found: dict[str, Earlier] = {}
    for batch in set(plan.earlier.values()):
        pages = good_pages_in(job.store, batch)
        notes = (note for note in notes_in(job.store, batch) if plan.earlier.get(note.url) == batch)
        found |= {note.url: Earlier(batch, note, pages.get(note.url)) for note in notes}
    return found


def _with_last_good(job: Job, outcome: Outcome, earlier: Earlier | None) -> Outcome:
    if not outcome.crawled.lost:
        return outcome
    loss = {"lost": True, "closed_since": outcome.note.closed_since}
    if not (earlier and earlier.crawled):
        return Outcome(outcome.crawled, Note(url=outcome.note.url).model_copy(update=loss))
    note = earlier.note.model_copy(update=loss)
    return Outcome(outcome.crawled, note, response_of(job.store, earlier.batch, note), earlier.crawled)
