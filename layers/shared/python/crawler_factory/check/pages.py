"""The pages to examine, each with its records: those of a crawl, or those that an extractor is run on now."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial

from crawler_factory.blueprint import Blueprint, Category, Router, chosen_routes
from crawler_factory.content import Page
from crawler_factory.core.errors import ExtractorError, RunawayError
from crawler_factory.crawl import Listing, Note, Record, good_pages_in, notes_in, response_of, unpacked
from crawler_factory.extract import Extractor, as_plain_text, problem_with
from crawler_factory.job import Job
from crawler_factory.storage import SessionStore


@dataclass
class Examined:
    url: str
    category: Category
    group: str
    records: list[Record]
    """In plain text."""
    problem: str | None
    load: Callable[[], Page | None]
    """Its markup, which is read only for a sample."""
    copy_of: str | None = None
    link_texts: dict[str, int] = field(default_factory=dict)

    @property
    def named(self) -> tuple[str, str]:
        return self.url, self.group

    @property
    def first(self) -> Record:
        return self.records[0] if self.records else {}

    @cached_property
    def title(self) -> str:
        hierarchy = self.first.get("hierarchy")
        return str(self.first.get("title") or (isinstance(hierarchy, dict) and hierarchy.get("lvl1")) or "")

    @cached_property
    def text(self) -> str:
        return "\n".join(str(record["content"]) for record in self.records if record.get("content"))


def crawled_pages(job: Job, blueprint: Blueprint, listing: Listing) -> Iterator[Examined]:
    """`blueprint` is the one that the crawl was made with."""
    owners, router = blueprint.owners(), Router(chosen_routes(blueprint))
    for batch in listing.batches:
        entries = {entry.url: entry for entry in listing.entries_of(job.store, batch)}
        notes = {note.url: note for note in notes_in(job.store, batch)}
        for url, page in good_pages_in(job.store, batch).items():
            has_failed = page.gap is not None and page.gap.kind == "extractor"
            group = notes[url].group or next((route.group for route in router.choices(url)), None)
            if group in owners and (page.records or has_failed):
                yield Examined(
                    url=entries[url].page_url or url,
                    category=owners[group][0],
                    group=group,
                    records=page.plain_records(),
                    problem=page.gap.detail if page.gap and has_failed else None,
                    load=partial(_saved_page, job.store, batch, notes[url]),
                    copy_of=entries[url].copy_of,
                    link_texts=entries[url].link_texts or {},
                )


def sampled_pages(job: Job, blueprint: Blueprint) -> Iterator[Examined]:
    """The samples of the selected categories, as they were saved. It sends no request."""
    for category, group in blueprint.owners().values():
        if category.selected:
            visits = map(job.pages.saved, group.samples)
            yield from extracted(
                group.extractor, category, group.id, [v.page for v in visits if v and v.page]
            )


def extracted(
    extractor: Extractor, category: Category, group: str, pages: Iterable[Page]
) -> Iterator[Examined]:
    for page in pages:
        try:
            records = extractor.run(page)
            problem = problem_with(records)
        except RunawayError as error:  # Each further page might cost the whole time limit.
            yield Examined(page.url, category, group, [], str(error), partial(_as_it_is, page))
            return
        except ExtractorError as error:
            records, problem = [], str(error)
        yield Examined(
            page.url, category, group, list(map(as_plain_text, records)), problem, partial(_as_it_is, page)
        )


def _as_it_is(page: Page) -> Page:
    return page


def _saved_page(store: SessionStore, batch: str, note: Note) -> Page | None:
    response = response_of(store, batch, note)
    return unpacked(note, response).page if response else None
