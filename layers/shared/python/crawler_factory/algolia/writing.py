"""Writes crawlers with their indices. Each write is noted in the ledger before it is made."""

from dataclasses import dataclass

from crawler_factory.algolia.account_checks import needs_our_key
from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.algolia.index_writing import IndexWriter
from crawler_factory.algolia.ledger import MadeCrawler
from crawler_factory.algolia.outside_changes import Written, fingerprint, fingerprints
from crawler_factory.algolia.twins import first_twin, signature_of, spare_twins
from crawler_factory.algolia.wanted import CRAWLER_ACL, Json, Wanted


@dataclass
class Writer:
    api: CrawlerApi
    indices: IndexWriter
    session: str

    def write(self, crawler: Wanted) -> str:
        """Returns its id."""
        site = self.indices.made
        made = site.crawlers.get(crawler.key)
        if not made or not made.id:  # Its indices' first marks then name it, before it exists.
            sent = fingerprints(crawler.config)
            made = site.crawlers[crawler.key] = MadeCrawler(
                name=crawler.name,
                category=crawler.category,
                signature=signature_of(crawler.config),
                config=Written(sent=sent, seen=sent),
            )
        former, made.indices, made.session = made.index_names, list(crawler.indices), self.session
        site.pushed -= set(crawler.indices)
        for name, settings in crawler.indices.items():
            self.indices.write(name, settings, crawler.synonyms.get(name, []))
        kept = self._update(made, made.id, crawler, former) if made.id else self._create(made, crawler)
        assert made.id, "created, if it was not there"
        made.config = made.config.after(
            crawler.config, self.api.get(made.id, with_config=True)["config"], kept
        )
        if made.own_schedule != crawler.config.get("schedule"):
            made.own_schedule = None
        made.name, made.category = crawler.name, crawler.category
        self._save()
        for name in dict.fromkeys([*former, *crawler.indices]):
            if name in site.indices:
                self.indices.mark(name)
        return made.id

    def _create(self, made: MadeCrawler, crawler: Wanted) -> list[str]:
        config = crawler.config | self._key_for(made, crawler)
        self._save()
        made.id = self.api.create(crawler.name, config, lambda: first_twin(self.api, made))
        if (first := first_twin(self.api, made)) not in (None, made.id):  # Another machine was quicker.
            self.api.delete(made.id)
            made.id = first
        self._save()
        return []

    def _update(self, made: MadeCrawler, id: str, crawler: Wanted, former_indices: list[str]) -> list[str]:
        """Returns the keys that keep an edit made at Algolia."""
        for spare in spare_twins(self.api, made):
            self.api.delete(spare)
        live = self.api.get(id, with_config=True)
        difference = made.config.compare(crawler.config, live["config"], overwrite=self.indices.overwrite)
        made.config.intended |= fingerprints(difference.changes)
        live_key, needs_key = live["config"].get("apiKey"), needs_our_key(made, live["config"])
        may_replace_key = needs_key or made.api_key == fingerprint(live_key)
        if needs_key or former_indices != made.indices:
            key = self._key_for(made, crawler)  # This also fits one that another machine gave it.
            if may_replace_key and key and key["apiKey"] != live_key:
                difference.changes |= key
        self._save()
        if None in difference.changes.values():  # Only replacing the whole can remove a key.
            whole = live["config"] | difference.changes
            self.api.replace(id, config={key: value for key, value in whole.items() if value is not None})
        elif difference.changes:
            self.api.change_config(id, difference.changes)
        if live["name"] != crawler.name:
            self.api.replace(id, name=crawler.name)
        return difference.kept + difference.conflicts

    def _key_for(self, made: MadeCrawler, crawler: Wanted) -> Json:
        """Left to itself, Algolia makes one that reaches every index."""
        label = f"Crawler Factory: crawl {self.indices.made.site} ({crawler.key})"
        otherwise = "Algolia gives each crawler one for every index. Narrow those under API Keys."
        key = self.indices.key(label, CRAWLER_ACL, crawler.key_covers, otherwise)
        made.api_key = fingerprint(key)
        return {"apiKey": key} if key else {}

    def _save(self) -> None:
        self.indices.ledger.save(self.indices.made)
