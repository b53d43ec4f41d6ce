"""The records of a session's crawls, as they stand: each page's latest good ones, in today's categories."""

from collections.abc import Iterator

from crawler_factory.blueprint import Blueprint, Router, chosen_routes
from crawler_factory.crawl import Crawled, CrawlState, Listing, Record, batch_names, good_pages_in
from crawler_factory.storage import SessionStore


def standing_records(
    store: SessionStore, state: CrawlState, blueprint: Blueprint
) -> Iterator[tuple[str, Record]]:
    """Each in plain text, with its category's name."""
    owners, router, taken = blueprint.owners(), Router(chosen_routes(blueprint)), set[str]()
    selected = {category.name for category in blueprint.categories if category.selected}

    def category_now(page: Crawled) -> str | None:
        """An older page takes its category's new name, or goes with it."""
        categories = [owners[route.group][0] for route in router.choices(page.url)]
        if same := [each for each in categories if each.name == page.category]:
            categories = same
        return next((each.name for each in categories if each.selected), None)

    for run in reversed(state.runs):
        listing = Listing.numbered(store, run.number)
        for batch in batch_names(store, run):
            is_listed = listing and batch in listing.batches
            entries = (
                {each.url: each for each in listing.entries_of(store, batch)} if listing and is_listed else {}
            )
            for url, page in good_pages_in(store, batch).items():
                if url in taken:
                    continue
                taken.add(url)
                category = page.category if run.blueprint_version == blueprint.version else category_now(page)
                if category and category in selected and page.records:
                    records = page.plain_records()
                    for record in entries[url].with_links(records) if url in entries else records:
                        yield category, {"url": url} | record
