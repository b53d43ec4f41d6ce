"""Compares the crawlers that we want with what the account has and allows. Nothing here writes."""

from collections.abc import Collection, Iterator
from difflib import unified_diff
from itertools import islice
from typing import Literal

from crawler_factory.algolia.calls import side_by_side
from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.algolia.editor import as_javascript
from crawler_factory.algolia.findings import BuildFinding
from crawler_factory.algolia.ledger import MadeCrawler, MadeForSite
from crawler_factory.algolia.left_over_indices import warning_of
from crawler_factory.algolia.marks import built_by_the_first_release, recall
from crawler_factory.algolia.outside_changes import Written
from crawler_factory.algolia.plans import PLANS
from crawler_factory.algolia.redaction import redacted
from crawler_factory.algolia.search_api import SearchApi
from crawler_factory.algolia.synonyms import synonyms_differ
from crawler_factory.algolia.twins import first_twin, spare_twins
from crawler_factory.algolia.wanted import Json, Wanted
from crawler_factory.core.errors import UsageError
from crawler_factory.core.model import Model
from crawler_factory.urls import host_of

DIFF_LINES = 40
"""For one key of a config."""


class Step(Model):
    """What a build will do for one crawler."""

    name: str
    category: str
    url_count: int
    action: Literal["create", "update", "keep"]
    changes: list[str] = []
    diff: list[str] = []
    """From what is live to what will be, a line at a time."""


def needs_our_key(made: MadeCrawler, live_config: Json) -> bool:
    """One that a person has given it since stays."""
    return made.api_key is None or not live_config.get("apiKey")


class AccountSurvey:
    """Brings `made`, in memory, into line with the account, and collects what stands in a build's way."""

    def __init__(
        self,
        api: CrawlerApi,
        search: SearchApi,
        made: MadeForSite,
        wanted: list[Wanted],
        adopt: Collection[str] = (),
        recalled: Collection[str] = (),
    ) -> None:
        """`recalled` are the indices whose marks have just been read into `made`."""
        self._api, self._search, self._made, self._wanted = api, search, made, wanted
        self._names = {crawler["id"]: crawler["name"] for crawler in api.crawlers()}
        self._indices = search.indices()
        self._owners = {index: crawler for crawler in wanted for index in crawler.indices}
        self.findings: list[BuildFinding] = []
        recall(made, search, self._indices.difference(recalled))
        self._reconcile()
        self._adopt(adopt)

    def check_domains(self, origins: list[str]) -> None:
        """Each host by itself: verifying example.com does not cover www.example.com."""
        verified, own = self._api.verified_domains(), set(map(host_of, origins))
        cure = "Add and verify it under Crawler > Domains in Algolia's dashboard; its API cannot."
        for host in sorted(own - verified):
            self._block("domain", f"Algolia crawls only verified domains, and {host} is not one. {cure}")
        serving = {host_of(url) for crawler in self._wanted for url in crawler.config.get("sitemaps", [])}
        for host in sorted(serving - own - verified):
            self._warn("domain", f"Sitemaps are on {host}, which is not verified, so may not be read. {cure}")

    def check_other_crawlers(self) -> None:
        """A crawl replaces its index whole, and one that has not run yet has no index to be seen by."""
        rebuilt = {each.key: made for each in self._wanted if (made := self._made.crawlers.get(each.key))}
        new = self._owners.keys() - {index for made in rebuilt.values() for index in made.index_names}
        names = {crawler.name for crawler in self._wanted}
        others = [
            id
            for id, name in self._names.items()
            if new and name not in names and all(made.id != id for made in rebuilt.values())
        ]
        for id, indices in zip(others, side_by_side(self._api.indices_written_by, others), strict=True):
            for index in sorted(new & (indices or set())):
                self._block(
                    "name_clash",
                    f"The crawler {self._names[id]} writes to an index named {index}, so each would "
                    "wipe the other's records. Give the category another index name, or delete that crawler.",
                    self._owners[index],
                )

    def check_allowance(self, plan: str) -> None:
        allowed = PLANS[plan].indices
        new = [index for index in self._owners if index not in self._indices]
        room = allowed - len(self._indices)
        for index in new[max(0, room) :]:
            self._block(
                "index_allowance",
                f"There is no room for the index {index}: the {plan} plan allows {allowed}, the "
                f"application has {len(self._indices)} and this build adds {len(new)}. Merge or exclude "
                "categories, delete an index, or name a larger plan.",
                self._owners[index],
            )
        if 0 <= (spare := room - len(new)) < len(self._owners):
            self._warn(
                "index_allowance",
                f"A crawl writes to a temporary index, which counts towards the plan's {allowed}. "
                f"There is room for {spare} at once.",
            )

    def check_leftovers(self) -> None:
        for key in sorted(self._made.crawlers.keys() - {crawler.key for crawler in self._wanted}):
            name = self._made.crawlers[key].name
            self._warn(
                "left_over",
                f"The crawler {name} is no longer selected. It runs unless it is paused or deleted.",
            )
        for name in sorted(self._made.indices.keys() - self._owners.keys()):
            if name in self._made.pushed:
                self.findings.append(warning_of(name))
                continue
            self._warn(
                "left_over",
                f"The index {name} is no longer in the blueprint. A search box that names it goes on "
                "working. After a crawl, paste the new snippet and delete the index at Algolia.",
            )

    def step(self, crawler: Wanted, *, overwrite: bool) -> Step:
        made = self._made.crawlers.get(crawler.key)
        spares = self._spares_of(made) if made else []
        self._check_names(crawler, spares)
        step = Step(
            name=crawler.name, category=crawler.category, url_count=crawler.url_count, action="create"
        )
        if not made or not made.id:
            return step
        if spares:
            step.changes.append("copies")
            message = f"Builds that ran at once made {made.name} more than once. The later ones are deleted."
            self._warn("copies", message, crawler)
        live = self._api.get(made.id, with_config=True)
        if not live.get("running"):
            self._warn("paused", f"{crawler.name} is paused, and stays so until it is resumed.", crawler)
        if live["name"] != crawler.name:
            step.changes.append("name")
        self._compare(step, crawler, made.config, crawler.config, live["config"], overwrite)
        if needs_our_key(made, live["config"]):
            step.changes.append("apiKey")
        for index, settings in crawler.indices.items():
            if written := self._made.indices.get(index):
                self._compare(step, crawler, written, settings, self._search.settings(index), overwrite)
            else:
                step.changes.append("index")
            if synonyms_differ(index, crawler.synonyms.get(index, []), self._made):
                step.changes.append("synonyms")
        step.changes = list(dict.fromkeys(step.changes))
        step.action = "update" if step.changes else "keep"
        return step

    def _reconcile(self) -> None:
        made = self._made
        for crawler in made.crawlers.values():
            crawler.id = crawler.id or first_twin(self._api, crawler)
            if crawler.id and crawler.id not in self._names:  # Another machine may just have made it.
                self._names |= {each["id"]: each["name"] for each in self._api.crawlers(crawler.name)}
        made.crawlers = {key: each for key, each in made.crawlers.items() if each.id in self._names}
        made.indices = {name: each for name, each in made.indices.items() if name in self._indices}
        made.synonyms = {name: each for name, each in made.synonyms.items() if name in self._indices}
        made.carry_on_under({crawler.key: crawler.name for crawler in self._wanted})

    def _adopt(self, named: Collection[str]) -> None:
        if unknown := set(named) - {crawler.name for crawler in self._wanted}:
            raise UsageError(
                f"No crawler of this site is to be called {min(unknown)[:80]!r}, so it cannot be adopted."
            )
        has_strangers = (self._owners.keys() & self._indices) - self._made.indices.keys()
        earlier = built_by_the_first_release(self._made, self._search) if has_strangers else set()
        for crawler in self._wanted:
            if crawler.name not in named and crawler.name not in earlier & has_strangers:
                continue
            for index in (crawler.indices.keys() & self._indices) - self._made.indices.keys():
                self._made.indices[index] = Written.adopting(
                    self._search.settings(index), crawler.indices[index]
                )
            ids = [id for id, name in self._names.items() if name == crawler.name]
            if len(ids) == 1 and crawler.key not in self._made.crawlers:
                live = self._api.get(ids[0], with_config=True)["config"]
                config = Written.adopting(live, crawler.config)
                self._made.crawlers[crawler.key] = MadeCrawler(
                    name=crawler.name, category=crawler.category, id=ids[0], config=config
                )
                self._warn("adopted", f"{crawler.name} becomes ours, and its config the one below.", crawler)

    def _spares_of(self, made: MadeCrawler) -> list[str]:
        if list(self._names.values()).count(made.name) < 2:
            return []
        spares = spare_twins(self._api, made)
        # One that its own machine has deleted since the listing must not pass for a stranger's.
        listed = {each["id"] for each in self._api.crawlers(made.name)}
        self._names = {id: name for id, name in self._names.items() if name != made.name or id in listed}
        return spares

    def _check_names(self, crawler: Wanted, spares: list[str]) -> None:
        ours = {made.id for each in self._wanted if (made := self._made.crawlers.get(each.key))} | {*spares}
        taken = [
            f"An index named {index}"
            for index in crawler.indices
            if index in self._indices and index not in self._made.indices
        ]
        if any(name == crawler.name and id not in ours for id, name in self._names.items()):
            taken.insert(0, f"A crawler named {crawler.name}")
        for thing in taken:
            self._block(
                "name_clash",
                f"{thing} exists that was not made here for this category. It will not "
                "be touched: give the category another index name, or adopt it by name.",
                crawler,
            )

    def _compare(
        self, step: Step, crawler: Wanted, written: Written, wanted: Json, live: Json, overwrite: bool
    ) -> None:
        difference = written.compare(wanted, live, overwrite=overwrite)
        if kept := ", ".join(difference.kept):
            self._warn("edited", f"{crawler.name} keeps what was edited at Algolia: {kept}.", crawler)
        if conflicts := ", ".join(difference.conflicts):
            self._block(
                "edited",
                f"{crawler.name} was edited at Algolia, and this build changes the same: {conflicts}. "
                "Bring the edit into the blueprint, or overwrite it.",
                crawler,
            )
        step.changes += difference.changes
        step.diff += _diff(redacted(live), redacted(difference.changes))

    def _block(self, kind: str, message: str, crawler: Wanted | None = None) -> None:
        category = crawler.category if crawler else None
        self.findings.append(BuildFinding(level="blocker", kind=kind, message=message, category=category))

    def _warn(self, kind: str, message: str, crawler: Wanted | None = None) -> None:
        category = crawler.category if crawler else None
        self.findings.append(BuildFinding(level="warning", kind=kind, message=message, category=category))


def _diff(live: Json, changes: Json) -> Iterator[str]:
    for key, value in changes.items():
        old, new = (f"{key}: {as_javascript(each)}".splitlines() for each in (live.get(key), value))
        lines = [line for line in islice(unified_diff(old, new, n=0, lineterm=""), 2, None) if line[0] != "@"]
        yield f"  {key}"
        yield from (f"{line[0]}   {line[1:].strip()[:200]}" for line in lines[:DIFF_LINES])
        if len(lines) > DIFF_LINES:
            yield f"    and {len(lines) - DIFF_LINES:,} more lines"
