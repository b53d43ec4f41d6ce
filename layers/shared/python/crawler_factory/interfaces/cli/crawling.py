"""`crawl`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import typer

from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.core.gap import Gap, fold_gaps
from crawler_factory.core.wording import counted
from crawler_factory.crawl import Crawled, CrawlState, Follower, begin_crawl, crawl_state, latest_listing
from crawler_factory.interfaces.cli.exits import Exit
from crawler_factory.interfaces.cli.opening import open_job
from crawler_factory.interfaces.cli.terminal import progress
from crawler_factory.interfaces.cli.text import gap_lines, print_json_lines, printable, say
from crawler_factory.job import Job
from crawler_factory.pipeline import CRAWL
from crawler_factory.runtime.local.runner import WAITING, Bar, run_track

RECENT = timedelta(hours=12)
"""Under a day, so that a nightly push always sends that night's site."""


def crawl(
    session: str, *, as_json: bool, rate: float | None, limit: int | None, from_saved: bool | None
) -> None:
    with open_job(session, rate) as job:
        if _crawl(job, _Printer(job, as_json=as_json), limit, from_saved):
            raise typer.Exit(Exit.INCOMPLETE)


def crawl_if_needed(job: Job, *, must_be_recent: bool = False) -> bool:
    """Unless the whole site has been crawled with today's blueprint. Returns whether pages were lost."""
    listing = latest_listing(job.store)
    is_old = listing is not None and listing.age > RECENT
    if is_old and must_be_recent:
        return _crawl(job, _Printer(job, as_json=None), None, from_saved=False)
    if not (listing and listing.has_records and listing.is_current(job.store.session().blueprint_version)):
        return _crawl(job, _Printer(job, as_json=None), None, from_saved=None)
    if is_old:
        say(f"Crawl {listing.number} is from {listing.finished_at:%Y-%m-%d}. `crawl` brings it up to date.")
    if listing.lost:
        say(f"Crawl {listing.number} lost {counted(listing.lost, 'page')}. `crawl` asks for them again.")
    return bool(listing.lost)


def _crawl(job: Job, printer: _Printer, limit: int | None, from_saved: bool | None) -> bool:
    with CRAWL.lock(job).held(while_waiting=lambda: progress(WAITING)):
        last, state = crawl_state(job.store), begin_crawl(job, limit, from_saved=from_saved)
        if state.number == last.number:
            say("Going on with the crawl that was cut short.")
        if state.from_saved and from_saved is None:
            say(
                "An extractor has changed, so the records are made from "
                "the saved pages. --fresh asks the site."
            )
        try:
            run_track(job, CRAWL, printer)
        except KeyboardInterrupt:
            say("", "Stopped, with progress saved. The same command goes on from here.")
            raise
        state = crawl_state(job.store)
        gaps = fold_gaps([*printer.gaps, *state.gaps])
        say(
            f"{counted(printer.records, 'record')} from {counted(printer.pages, 'page')}, "
            f"in crawl {state.number}."
        )
        say(*_change_lines(state), *gap_lines(gaps))
        if lost := sum(gap.count for gap in gaps if gap.incomplete):
            say(f"Lost {counted(lost, 'page')}. Any records from an earlier crawl stay searchable.")
        elif printer.pages and not printer.records and printer.prints:
            raise CrawlerFactoryError("No page gave a record.")
        return bool(lost)


class _Printer:
    """Prints the pages as their batches are saved."""

    def __init__(self, job: Job, *, as_json: bool | None) -> None:
        """With None, it only counts them."""
        self.prints = as_json is not None
        self._store, self._follower, self._as_json = job.store, Follower(job.store), as_json
        self.pages = self.records = 0
        self.gaps: list[Gap] = []

    @contextmanager
    def progress(self, what: str) -> Iterator[Bar]:
        with progress(what) as bar:

            def move(done: int, total: int, detail: str = "") -> None:
                self._catch_up()
                bar(self.pages, crawl_state(self._store).pages, counted(self.records, "record"))

            yield move

    def before(self, job: Job, stage: str) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        gaps = []
        for page in self._follower.new_pages():
            self.pages, self.records = self.pages + 1, self.records + len(page.records)
            gaps += [page.gap] if page.gap else []
            if self._as_json:
                print_json_lines(page.records)
            elif page.records and self.prints:
                print(_line(page))
        self.gaps = fold_gaps([*self.gaps, *gaps])


def _change_lines(state: CrawlState) -> Iterator[str]:
    if not (changes := state.changes):
        return
    if state.base:
        counts = (f"{getattr(changes, name):,} {name}" for name in ("added", "changed", "gone", "unchanged"))
        yield f"Pages since crawl {state.base}: {', '.join(counts)}."
        for name in ("added", "changed", "gone"):
            yield from (f"  {name}: {url}" for url in changes.examples.get(name, []))
    if changes.found:
        example = changes.examples["found"][0]
        yield (f"The inventory has gained {counted(changes.found, 'page')}, such as {example}.")


def _line(page: Crawled) -> str:
    first = page.plain_records()[0]
    title = first.get("title") or (first.get("hierarchy") or {}).get("lvl1") or ""
    return "\t".join(map(printable, (page.url, page.category, counted(len(page.records), "record"), title)))
