"""Takes one page from its address to its records, doing only what has changed since the last crawl."""

from dataclasses import dataclass
from datetime import UTC, datetime

from crawler_factory.blueprint import blueprint_numbered
from crawler_factory.content import Page
from crawler_factory.core.digest import digest
from crawler_factory.core.errors import ExtractorError, RunawayError
from crawler_factory.core.gap import Gap
from crawler_factory.crawl.absence import ClosedPages, is_closed
from crawler_factory.crawl.near_copies import sketch_of
from crawler_factory.crawl.notes import KEPT_HEADERS, Note, Outcome, body_hash, packed, response_of, unpacked
from crawler_factory.crawl.page_links import LinkReader
from crawler_factory.crawl.redundancy import Redundancy
from crawler_factory.crawl.runaways import Runaways
from crawler_factory.crawl.saved import Crawled, CrawlState, Record, with_object_ids
from crawler_factory.crawl.selection import Selection
from crawler_factory.crawl.skips import note_what_tells
from crawler_factory.discovery import TWINS, Inventory
from crawler_factory.extract import problem_with
from crawler_factory.fetching import Document, Failure, Html, Visit, WebPage, conditions_for, visit
from crawler_factory.job import Job
from crawler_factory.urls import spellings_of, without_index_file


@dataclass
class Earlier:
    """A page as the base crawl has it."""

    batch: str
    note: Note
    crawled: Crawled | None

    @property
    def is_whole(self) -> bool:
        """False if it was lost, or if only its records were kept."""
        return bool(self.crawled and not self.note.lost and (self.note.result or not self.crawled.records))


@dataclass
class Fetched:
    url: str
    earlier: Earlier | None
    seen: Visit | None
    """None if the earlier response stands."""


class PageReader:
    def __init__(self, job: Job, state: CrawlState) -> None:
        self.number = state.number
        self.selection = Selection(blueprint_numbered(job.store, state.blueprint_version))
        self._job, self._from_saved, self._inventory = job, state.from_saved, Inventory.of(job)
        self._families = {file.family for file in self._inventory.files} - {TWINS}
        self._runaways, self._redundancy = Runaways(), Redundancy(job, self._inventory)
        self._links, self._closed = LinkReader(job.scope), ClosedPages(job)
        self._recipes = {
            id: digest(f"{category.name} {group.extractor.source}")
            for id, (category, group) in self.selection.owners.items()
        }

    def fetch(self, url: str, earlier: Earlier | None) -> Fetched:
        """The part that waits, which several threads do at once."""
        note = earlier.note if earlier else None
        if self._from_saved and earlier and earlier.is_whole:
            return Fetched(url, earlier, None)
        conditions = {}
        # A shell that has not changed says nothing of what its scripts put into it.
        if note and note.result and not (isinstance(note.result, Html) and note.result.client_rendered):
            conditions = {note.result.url: conditions_for(note.headers)}
        seen = visit(self._job.fetcher, url, conditions)
        is_unchanged = seen.result.status == 304 and seen.result.url in conditions
        return Fetched(url, earlier, None if is_unchanged else seen)

    def read(self, fetched: Fetched, *, is_contested: bool) -> Outcome:
        url, earlier, seen = fetched.url, fetched.earlier, fetched.seen
        if seen:
            note, response = _note_of(seen), packed(seen) if seen.body else b""
            if is_closed(seen.result):
                note.closed_since = (earlier and earlier.note.closed_since) or datetime.now(UTC)
        else:
            assert earlier, "or it would have been fetched"
            note = earlier.note.model_copy(update={"lost": False})
            if note.result:
                note.closed_since = None
            response = response_of(self._job.store, earlier.batch, note)
            if note.result and not response:  # It was pruned.
                return self.read(self.fetch(url, None), is_contested=is_contested)
        if earlier and earlier.crawled and not is_contested and self._stands(earlier, note):
            fresh = {"result", "fetched_at", "headers", "lost", "closed_since"}
            return Outcome(
                earlier.crawled,
                earlier.note.model_copy(update={name: getattr(note, name) for name in fresh}),
                response,
            )
        if not (seen := seen or (unpacked(note, response) if response else None)):
            assert earlier and earlier.crawled, "it has no response, as it was missing then"
            return Outcome(earlier.crawled, note)
        note.made_by, note.group, note.language, note.notice = "", None, "", None
        crawled = self._extract(url, seen, note, earlier if not fetched.seen else None, is_contested)
        if (
            (gap := crawled.gap)
            and (gap.kind, gap.case) == ("extractor", "error")
            and earlier
            and earlier.note.records
        ):
            gap.incomplete = crawled.lost = True  # A broken extractor is no proof that the page has gone.
        note.note_records(seen.result.url, crawled)
        note.sketch = sketch_of(crawled.records)
        if seen.page and seen.html and not seen.html.nofollow:
            note.links, note.menu = self._links.read(seen.page)
        return Outcome(crawled, note, response)

    def _stands(self, earlier: Earlier, note: Note) -> bool:
        """Whether the page and its extractor are both unchanged."""
        was = earlier.note
        if not (
            was.records
            and was.result
            and note.result
            and (was.body, was.result.url) == (note.body, note.result.url)
        ):
            return False
        is_open = isinstance(note.result, WebPage | Document) and not note.result.noindex
        has_its_group = was.group in self.selection.groups_of(note.result.url)[:1]
        is_unchanged = is_open and has_its_group and was.made_by == self._recipes[was.group or ""]
        return is_unchanged and self._is_first_to_reach(note.result.url, was.url, is_contested=False)

    def _extract(
        self, url: str, seen: Visit, note: Note, saved: Earlier | None, is_contested: bool
    ) -> Crawled:
        result, page = seen.result, seen.page
        if isinstance(result, Failure):
            may_pass = not (result.is_final or self._closed.is_private(note.closed_since))
            return Crawled(
                url=url, gap=result.gaps[0].model_copy(update={"incomplete": may_pass}), lost=may_pass
            )
        if result.gaps:  # A shell that no browser filled in, or a document that cannot be read.
            return Crawled(url=url, gap=result.gaps[0], lost=not isinstance(result, Document))
        if result.noindex and isinstance(result, WebPage | Document):
            return Crawled(url=url, gap=Gap(kind="noindex", url=url))
        if not (page and isinstance(result, WebPage | Document)):
            return Crawled(url=url, gap=Gap(kind="not_a_page", url=url))
        if not (owner := self.selection.owner_of(page)):
            return Crawled(url=url, gap=Gap(kind="unselected", url=url))
        if self._inventory.has_original_of(result) or not self._is_first_to_reach(
            page.url, url, is_contested
        ):
            return Crawled(url=url, gap=Gap(kind="twin", case="crawled", url=url))
        category, group = owner
        try:
            records = self._runaways.extract(group, page)
            if self._from_saved and saved and saved.crawled:  # To tell a copy anew would take requests.
                why = (
                    saved.crawled.gap
                    if saved.crawled.gap and saved.crawled.gap.kind in ("twin", "dead_page")
                    else None
                )
            else:
                why = self._redundancy.reason_to_skip(seen, records, self._records_of)
        except ExtractorError as error:
            is_lost = isinstance(error, RunawayError)
            gap = Gap(kind="extractor", case="error", detail=str(error), url=url, incomplete=is_lost)
            return Crawled(url=url, gap=gap, lost=is_lost)
        note_what_tells(note, records, why)
        if why:
            return Crawled(url=url, gap=why)
        note.made_by, note.group = self._recipes[group.id], group.id
        problem = problem_with(records)
        return Crawled(
            url=url,
            category=category.name,
            records=with_object_ids(page.url, records),
            escaped=group.extractor.plan.layout == "docsearch",
            gap=Gap(kind="extractor", case="fault", detail=problem, url=url) if problem else None,
        )

    def _records_of(self, page: Page) -> list[Record]:
        """None, for a page that no selected category has."""
        owner = self.selection.owner_of(page)
        return self._runaways.extract(owner[1], page) if owner else []

    def _is_first_to_reach(self, landing: str, url: str, is_contested: bool) -> bool:
        """Several addresses may end at one page. Its own wins, or else whichever comes first."""
        page = without_index_file(landing)
        if page == without_index_file(url):
            if not is_contested:
                return True
        elif any(self._inventory.has(spelling, self._families) for spelling in set(spellings_of(landing))):
            return False
        return bool(self._job.store.claim(f"crawled-{self.number}", {digest(page): digest(url)}))


def _note_of(seen: Visit) -> Note:
    if not seen.body:
        return Note(url=seen.result.asked)
    return Note(
        url=seen.result.asked,
        result=seen.result.model_copy(update={"cookies": []}),
        fetched_at=datetime.now(UTC),
        headers={name: value for name, value in seen.headers.items() if name in KEPT_HEADERS},
        body=body_hash(seen),
    )
