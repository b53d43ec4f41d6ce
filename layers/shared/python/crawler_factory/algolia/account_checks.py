"""Compares the crawlers that we want with what the account has and allows. Nothing here writes."""

from typing import Any, Literal

from crawler_factory.algolia.calls import side_by_side
from crawler_factory.algolia.config import Crawler
from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.algolia.edits import Written, fingerprint
from crawler_factory.algolia.findings import Finding
from crawler_factory.algolia.ledger import MadeCrawler, MadeForSite
from crawler_factory.algolia.plans import PLANS
from crawler_factory.algolia.search_api import SearchApi
from crawler_factory.algolia.synonyms import synonyms_differ
from crawler_factory.core.model import Model
from crawler_factory.urls import host_of


class Step(Model):
    """What a build will do for one crawler."""

    name: str
    category: str
    url_count: int
    action: Literal["create", "update", "keep"]
    changes: list[str] = []


def settings_of(crawler: Crawler) -> dict[str, Any]:
    return dict(crawler.config.initial_index_settings[crawler.name])


def signature_of(config: dict[str, Any]) -> str:
    return fingerprint([(each["indexName"], each.get("pathsToMatch")) for each in config.get("actions", [])])


def find_unanswered(api: CrawlerApi, made: MadeCrawler) -> str | None:
    """The crawler that a create made without our hearing of it. The name alone could be anybody's."""
    for found in api.crawlers(made.name):
        if signature_of(api.get(found["id"], with_config=True)["config"]) == made.signature:
            return str(found["id"])
    return None


class AccountSurvey:
    """Brings `made`, in memory, into line with the account, and collects what stands in a build's way."""

    def __init__(self, api: CrawlerApi, search: SearchApi, made: MadeForSite, wanted: list[Crawler]) -> None:
        self._api, self._search, self._made, self._wanted = api, search, made, wanted
        self._names = {crawler["id"]: crawler["name"] for crawler in api.crawlers()}
        self._indices = search.indices()
        self.findings: list[Finding] = []
        self._reconcile()

    def check_domains(self, origins: list[str]) -> None:
        """Each host by itself: verifying example.com does not cover www.example.com."""
        verified, own = self._api.verified_domains(), set(map(host_of, origins))
        cure = "Add and verify it under Crawler > Domains in Algolia's dashboard; its API cannot."
        for host in sorted(own - verified):
            self._block("domain", f"Algolia crawls only verified domains, and {host} is not one. {cure}")
        serving = {host_of(url) for crawler in self._wanted for url in crawler.config.sitemaps}
        for host in sorted(serving - own - verified):
            self._warn("domain", f"Sitemaps are on {host}, which is not verified, so may not be read. {cure}")

    def check_other_crawlers(self) -> None:
        """A crawl replaces its index whole, and one that has not run yet has no index to be seen by."""
        new = [crawler for crawler in self._wanted if crawler.name not in self._indices]
        others = list(self._names.keys() - {made.id for made in self._made.crawlers.values()}) if new else []
        for id, indices in zip(others, side_by_side(self._api.indices_written_by, others), strict=True):
            for crawler in (each for each in new if each.name in (indices or ())):
                self._block(
                    "name_clash",
                    f"The crawler {self._names[id]} writes to an index named {crawler.name}, so each would "
                    "wipe the other's records. Give the category another index name.",
                    crawler,
                )

    def check_allowance(self, plan: str) -> None:
        allowed = PLANS[plan].indices
        new = [crawler for crawler in self._wanted if crawler.name not in self._indices]
        room = allowed - len(self._indices)
        for crawler in new[max(0, room) :]:
            self._block(
                "index_allowance",
                f"There is no room for the index {crawler.name}: the {plan} plan allows {allowed}, the "
                f"application has {len(self._indices)} and this build adds {len(new)}. Merge or exclude "
                "categories, delete an index, or name a larger plan.",
                crawler,
            )
        if 0 <= (spare := room - len(new)) < len(self._wanted):
            self._warn(
                "index_allowance",
                f"A crawl writes to a temporary index, which may count towards the plan's {allowed}. "
                f"There is room for {spare} at once.",
            )

    def check_leftovers(self) -> None:
        for key in sorted(self._made.crawlers.keys() - {crawler.key for crawler in self._wanted}):
            name = self._made.crawlers[key].name
            self._warn(
                "left_over",
                f"The crawler {name} is no longer selected. It runs unless it is paused or deleted.",
            )
        for name in sorted(self._made.indices.keys() - {crawler.name for crawler in self._wanted}):
            self._warn(
                "left_over",
                f"The index {name} is no longer in the blueprint. A search box that names it goes on "
                "working. After a crawl, paste the new snippet and delete the index at Algolia.",
            )

    def step(self, crawler: Crawler, *, overwrite: bool) -> Step:
        self._check_names(crawler)
        step = Step(
            name=crawler.name, category=crawler.category, url_count=crawler.url_count, action="create"
        )
        if not (made := self._made.crawlers.get(crawler.key)) or not made.id:
            return step
        live = self._api.get(made.id, with_config=True)
        if not live.get("running"):
            self._warn("paused", f"{crawler.name} is paused, and stays so until it is resumed.", crawler)
        if live["name"] != crawler.name:
            step.changes.append("name")
        step.changes += self._changes(
            crawler, made.config, crawler.config.as_json(), live["config"], overwrite
        )
        if written := self._made.indices.get(crawler.name):
            settings = self._search.settings(crawler.name)
            step.changes += self._changes(crawler, written, settings_of(crawler), settings, overwrite)
        else:
            step.changes.append("index")
        if synonyms_differ(crawler, self._made):
            step.changes.append("synonyms")
        step.action = "update" if step.changes else "keep"
        return step

    def _reconcile(self) -> None:
        made = self._made
        for crawler in made.crawlers.values():
            crawler.id = crawler.id or find_unanswered(self._api, crawler)
        made.crawlers = {key: each for key, each in made.crawlers.items() if each.id in self._names}
        made.indices = {name: each for name, each in made.indices.items() if name in self._indices}
        made.synonyms = {name: each for name, each in made.synonyms.items() if name in self._indices}
        made.carry_on_under({crawler.key: crawler.name for crawler in self._wanted})

    def _check_names(self, crawler: Crawler) -> None:
        rebuilt = {made.id for each in self._wanted if (made := self._made.crawlers.get(each.key))}
        taken = {
            "A crawler": any(name == crawler.name and id not in rebuilt for id, name in self._names.items()),
            "An index": crawler.name in self._indices and crawler.name not in self._made.indices,
        }
        for thing in filter(taken.get, taken):
            self._block(
                "name_clash",
                f"{thing} named {crawler.name} exists that was not made here for this category. It will not "
                "be touched: give the category another index name.",
                crawler,
            )

    def _changes(
        self,
        crawler: Crawler,
        written: Written,
        wanted: dict[str, Any],
        live: dict[str, Any],
        overwrite: bool,
    ) -> list[str]:
        difference = written.compare(wanted, live, overwrite=overwrite)
        if kept := ", ".join(difference.kept):
            self._warn("edited", f"{crawler.name} keeps what was edited at Algolia: {kept}.", crawler)
        if conflicts := ", ".join(difference.conflicts):
            self._block(
                "edited",
                f"{crawler.name} was edited at Algolia, and this build changes the same: {conflicts}. "
                "Bring the edit into the blueprint, or discard it with --overwrite.",
                crawler,
            )
        return list(difference.changes)

    def _block(self, kind: str, message: str, crawler: Crawler | None = None) -> None:
        category = crawler.category if crawler else None
        self.findings.append(Finding(level="blocker", kind=kind, message=message, category=category))

    def _warn(self, kind: str, message: str, crawler: Crawler | None = None) -> None:
        category = crawler.category if crawler else None
        self.findings.append(Finding(level="warning", kind=kind, message=message, category=category))
