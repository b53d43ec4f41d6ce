"""What only a whole crawl can tell, made small enough for a build: link ranks, skips and record counts."""

from statistics import median_low

from crawler_factory.blueprint import Blueprint, Group
from crawler_factory.content import DOCUMENT
from crawler_factory.core.digest import digest
from crawler_factory.core.model import Model
from crawler_factory.crawl.notes import Note
from crawler_factory.crawl.selection import Selection
from crawler_factory.crawl.skips import SkipTally
from crawler_factory.extract import Extractor, LinkRanks, Skips
from crawler_factory.storage import SessionStore
from crawler_factory.urls import origin_of

MOST_NAMED = 100
"""Of one group's pages."""
EXAMPLES = 3
_NAME = "crawl-facts"


class RecordCount(Model):
    """Of one group."""

    records: int = 0
    pages_with_records: int = 0
    pages: int = 0
    """With those that are dead or skipped, but not the lost ones."""
    examples: list[str] = []
    """Pages that gave records."""
    recipe: str = ""


class CrawlFacts(Model):
    by_group: dict[str, LinkRanks] = {}
    skips: Skips | None = None
    counts: dict[str, RecordCount] = {}

    @classmethod
    def of(cls, store: SessionStore) -> CrawlFacts:
        return store.load(_NAME, cls) or cls()

    def save(self, store: SessionStore) -> None:
        store.save(_NAME, self)

    def extractor_of(self, group: Group) -> Extractor:
        """Algolia's crawler sees one page at a time, so it cannot work a rank out."""
        if not self.by_group or group.extractor.is_edited:
            return group.extractor
        ranks = self.by_group.get(group.id) or self.by_group.get(group.id.partition(".")[0]) or LinkRanks()
        skips = None if group.extractor.content_type == DOCUMENT else self.skips
        return group.extractor.model_copy(
            update={"plan": group.extractor.plan.model_copy(update={"link_ranks": ranks, "skips": skips})}
        )

    def records_a_page(self, blueprint: Blueprint, group: Group) -> float | None:
        """None unless it was crawled with today's extractor, languages, versions and left-out paths."""
        count = self.counts.get(group.id)
        if not count or not count.records or count.recipe != _recipe(blueprint, group):
            return None
        # An edited extractor is given no skips.
        return count.records / (count.pages_with_records if group.extractor.is_edited else count.pages)


class FactTally:
    """Takes a whole crawl's pages, one at a time."""

    def __init__(self, blueprint: Blueprint) -> None:
        self._selection, self._skipped = Selection(blueprint), SkipTally()
        owners = self._selection.owners
        self._counts = {
            id: RecordCount(recipe=_recipe(blueprint, group)) for id, (_, group) in owners.items()
        }

    def add(self, note: Note) -> None:
        self._skipped.add(note)
        group = note.group or next(iter(self._selection.groups_of(note.url)), "")
        if not note.lost and (count := self._counts.get(group)):
            count.pages += 1
            count.pages_with_records += bool(note.count)
            count.records += note.count
            if note.count and len(count.examples) < EXAMPLES:
                count.examples.append(note.page_url)

    def facts(self, levels: dict[str, dict[str, int]]) -> CrawlFacts:
        """`levels` are by group, and then by URL."""
        ranks = {group: _ranks_from(by_url) for group, by_url in levels.items()}
        return CrawlFacts(by_group=ranks, skips=self._skipped.skips(), counts=self._counts)


def _ranks_from(levels: dict[str, int]) -> LinkRanks:
    """Only pages above the usual level are named."""
    usual = median_low(levels.values())
    best = sorted((url for url, level in levels.items() if level > usual), key=lambda url: -levels[url])
    named = {url.removeprefix(origin_of(url)): levels[url] for url in sorted(best[:MOST_NAMED])}
    return LinkRanks(usual=usual, pages=named)


def _recipe(blueprint: Blueprint, group: Group) -> str:
    return digest(f"{group.extractor.source} {blueprint.choice.model_dump_json()} {blueprint.left_out}")
