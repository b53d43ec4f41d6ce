"""What only a whole crawl can tell, made small enough to go into an extractor: link ranks, and skips."""

from statistics import median_low

from crawler_factory.blueprint import Group
from crawler_factory.content import DOCUMENT
from crawler_factory.core.model import Model
from crawler_factory.extract import Extractor, LinkRanks, Skips
from crawler_factory.storage import SessionStore
from crawler_factory.urls import origin_of

MOST_NAMED = 100
"""Of one group's pages."""
_NAME = "crawl-facts"


class CrawlFacts(Model):
    by_group: dict[str, LinkRanks] = {}
    skips: Skips | None = None

    @classmethod
    def of(cls, store: SessionStore) -> "CrawlFacts":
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


def save_facts(store: SessionStore, levels: dict[str, dict[str, int]], skips: Skips | None) -> None:
    """`levels` are by group, and then by URL. Only pages above their group's usual are named."""
    facts = CrawlFacts(skips=skips)
    for group, by_url in levels.items():
        usual = median_low(by_url.values())
        best = sorted((url for url, level in by_url.items() if level > usual), key=lambda url: -by_url[url])
        named = {url.removeprefix(origin_of(url)): by_url[url] for url in sorted(best[:MOST_NAMED])}
        facts.by_group[group] = LinkRanks(usual=usual, pages=named)
    facts.save(store)
