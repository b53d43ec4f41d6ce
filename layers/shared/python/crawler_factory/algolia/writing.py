"""Writes one crawler and its index. Intent is saved before each write, so a crash loses nothing."""

from dataclasses import dataclass

from crawler_factory.algolia.account_checks import find_unanswered, settings_of, signature_of
from crawler_factory.algolia.config import Crawler
from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.algolia.edits import Written, fingerprints
from crawler_factory.algolia.ledger import Ledger, MadeCrawler, MadeForSite
from crawler_factory.algolia.search_api import SearchApi
from crawler_factory.algolia.synonyms import write_synonyms


@dataclass
class Writer:
    api: CrawlerApi
    search: SearchApi
    ledger: Ledger
    made: MadeForSite
    session: str
    overwrite: bool

    def write_index(self, crawler: Crawler) -> None:
        """The config's `initialIndexSettings` often fail to apply, and apply only once."""
        name, wanted = crawler.name, settings_of(crawler)
        live = self.search.settings(name) if name in self.made.indices else {}
        written = self.made.indices.setdefault(name, Written())
        difference = written.compare(wanted, live, overwrite=self.overwrite)
        if difference.changes:
            written.intended |= fingerprints(difference.changes)
            self.ledger.save(self.made)
            self.search.set_settings(name, difference.changes)
            live = self.search.settings(name)
        self.made.indices[name] = written.after(wanted, live, difference.kept + difference.conflicts)
        self.ledger.save(self.made)
        write_synonyms(crawler, self.search, self.ledger, self.made)

    def write_crawler(self, crawler: Crawler) -> str:
        """Returns its id."""
        made = self.made.crawlers.get(crawler.key)
        if made and made.id:
            kept = self._update(made, made.id, crawler)
        else:
            kept, made = [], self._create(crawler)
        assert made.id, "created, if it was not there"
        live = self.api.get(made.id, with_config=True)["config"]
        made.config = made.config.after(crawler.config.as_json(), live, kept)
        if made.own_schedule != crawler.config.schedule:
            made.own_schedule = None
        made.name, made.category, made.session = crawler.name, crawler.category, self.session
        self.ledger.save(self.made)
        return made.id

    def _create(self, crawler: Crawler) -> MadeCrawler:
        sent = fingerprints(crawler.config.as_json())
        made = self.made.crawlers[crawler.key] = MadeCrawler(
            name=crawler.name,
            category=crawler.category,
            session=self.session,
            signature=signature_of(crawler.config.as_json()),
            config=Written(sent=sent, seen=sent),
        )
        self.ledger.save(self.made)
        made.id = self.api.create(
            crawler.name, crawler.config.as_json(), lambda: find_unanswered(self.api, made)
        )
        self.ledger.save(self.made)
        return made

    def _update(self, made: MadeCrawler, id: str, crawler: Crawler) -> list[str]:
        """Returns the keys that keep an edit made at Algolia."""
        live = self.api.get(id, with_config=True)
        difference = made.config.compare(crawler.config.as_json(), live["config"], overwrite=self.overwrite)
        made.config.intended |= fingerprints(difference.changes)
        self.ledger.save(self.made)
        if None in difference.changes.values():  # Only replacing the whole can remove a key.
            whole = live["config"] | difference.changes
            self.api.replace(id, config={key: value for key, value in whole.items() if value is not None})
        elif difference.changes:
            self.api.change_config(id, difference.changes)
        if live["name"] != crawler.name:
            self.api.replace(id, name=crawler.name)
        return difference.kept + difference.conflicts
