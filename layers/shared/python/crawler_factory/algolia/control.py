"""Run control for every crawler of an account, whoever made it. A crawler is named by its id or its name."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, Literal, Self

from pydantic.alias_generators import to_camel

from crawler_factory.algolia.account import Account
from crawler_factory.algolia.calls import CALLS_AT_ONCE, AlgoliaError, side_by_side
from crawler_factory.algolia.crawler_api import CrawlerApi, last_start
from crawler_factory.algolia.crawler_tests import Extracted, tested_by_algolia
from crawler_factory.algolia.index_writing import IndexWriter
from crawler_factory.algolia.ledger import Ledger
from crawler_factory.algolia.marks import marks_on, recall
from crawler_factory.algolia.outside_changes import fingerprint, fingerprints
from crawler_factory.algolia.redaction import redacted
from crawler_factory.algolia.run_state import (
    CrawlerPage,
    CrawlerSettings,
    CrawlerStatus,
    CrawlLog,
    IndexFacts,
    Outcome,
    SortedBy,
    State,
    UrlCount,
    log_of,
    state_of,
    url_count_of,
)
from crawler_factory.algolia.search_api import SearchApi
from crawler_factory.core.errors import CrawlerFactoryError, NotFoundError, UsageError
from crawler_factory.job import Ports
from crawler_factory.storage import Trail

Action = Literal["crawl", "pause", "resume", "stop", "recrawl", "retry-failed"]
INDEX_LEFT = "Deleted. We left its index alone."


class RunControl:
    """Made for one request or command: it lists the account once."""

    def __init__(self, ports: Ports, tenant: str, account: Account) -> None:
        self._api, self._search = CrawlerApi(account), SearchApi.of(account)
        self._ledger = Ledger(ports, tenant, account.app_id)
        self._trail = Trail(ports.table, tenant)

    def page(
        self,
        page: int = 1,
        per_page: int = 20,
        *,
        name: str = "",
        state: State | None = None,
        sort: SortedBy = "name",
        descending: bool = False,
    ) -> CrawlerPage:
        """A state costs a call a crawler, so only this page's are read, unless all are asked about."""
        if page < 1 or not 1 <= per_page <= 100:
            raise UsageError("Pages count from 1, and hold 1 to 100 crawlers.")
        found = [crawler for crawler in self._listed if name.lower() in crawler.name.lower()]
        needs_every_state = bool(state) or sort in ("state", "last_ended")
        if needs_every_state:
            found = [
                crawler for crawler in side_by_side(self._with_state, found) if state in (None, crawler.state)
            ]
        found.sort(key=lambda crawler: str(getattr(crawler, sort) or ""), reverse=descending)
        shown = found[(page - 1) * per_page : page * per_page]
        crawlers = shown if needs_every_state else side_by_side(self._with_state, shown)
        return CrawlerPage(crawlers=crawlers, page=page, per_page=per_page, total=len(found))

    def status(self, crawler: str) -> CrawlerStatus:
        return self._with_state(self._find(crawler))

    def act(self, action: Action, crawlers: Sequence[str]) -> list[Outcome]:
        """One crawler's failure does not stop the others."""
        return self._each(crawlers, lambda crawler: self._act(action, crawler.id), CALLS_AT_ONCE)

    def confirmation(self, crawlers: Sequence[str]) -> str:
        """What must be typed to delete these."""
        return self._find(crawlers[0]).name if len(crawlers) == 1 else f"delete {len(crawlers)} crawlers"

    def delete(self, crawlers: Sequence[str], typed: str, *, with_indices: bool = False) -> list[Outcome]:
        if typed.strip() != (expected := self.confirmation(crawlers)):
            raise UsageError(f"Nothing was deleted. To confirm, type: {expected}")

        def delete(crawler: CrawlerStatus) -> str:
            if not crawler.site and len(crawlers) > 1:
                raise CrawlerFactoryError("It was not made here, so delete it alone, by typing its name.")
            self._api.delete(crawler.id)
            self._trail.add("deleted", f"The crawler {crawler.name}", crawler.session)
            written.pop(crawler.id, None)
            own_indices[crawler.id] = self._forget(crawler)
            return INDEX_LEFT

        def delete_index(crawler: CrawlerStatus) -> str:
            said = [self._delete_index(crawler, index, written) for index in own_indices[crawler.id]]
            return " ".join(dict.fromkeys(said)) or INDEX_LEFT

        own_indices: dict[str, list[str]] = {}
        _ = self._listed  # It may need the lock itself.
        with self._ledger.locked():
            # Read first, so that if Algolia fails here nothing is gone and the command can be given again.
            written = self._written_by_each() if with_indices else {}
            outcomes = {each.crawler: each for each in self._each(crawlers, delete, 1)}
            if with_indices:
                # Only now is it known which crawlers remain to write to them.
                deleted = [crawler for crawler, outcome in outcomes.items() if outcome.ok]
                outcomes |= {each.crawler: each for each in self._each(deleted, delete_index, 1)}
        return list(outcomes.values())

    def url_stats(self, crawler: str) -> list[UrlCount]:
        return [url_count_of(row) for row in self._api.url_stats(self._find(crawler).id)]

    def logs(self, crawler: str, limit: int = 10) -> list[CrawlLog]:
        return [log_of(run) for run in self._api.runs(self._find(crawler).id, limit)]

    def log_file(self, crawler: str, log: str) -> str:
        return self._api.run_file(self._find(crawler).id, log)

    def config(self, crawler: str) -> dict[str, Any]:
        return redacted(self._api.get(self._find(crawler).id, with_config=True)["config"])

    def test(self, crawler: str, url: str) -> Extracted:
        return tested_by_algolia(self._api, self._find(crawler).id, url)

    def indices(self, crawler: str) -> list[IndexFacts]:
        listed, facts = self._search.listed(), []
        for name in sorted((self._api.indices_written_by(self._find(crawler).id) or set()) & listed.keys()):
            records = list(islice(self._search.browse(name, ["*"]), 1000))
            counts = Counter(
                key for record in records for key, value in record.items() if value not in (None, "", [])
            )
            fields = {key: round(count / len(records), 3) for key, count in sorted(counts.items())}
            facts.append(
                IndexFacts(
                    name=name,
                    records=listed[name].get("entries", 0),
                    updated_at=listed[name].get("updatedAt"),
                    fields=fields,
                )
            )
        return facts

    def set_schedule(self, crawler: str, schedule: str) -> None:
        self._change(crawler, {"schedule": schedule})

    def set_settings(self, crawler: str, settings: CrawlerSettings) -> None:
        self._change(crawler, {to_camel(name): value for name, value in settings if value is not None})

    def _change(self, crawler: str, changes: dict[str, Any]) -> None:
        """For a crawler of ours it goes into the ledger, so that no build takes it for somebody's edit."""
        found = self._find(crawler)
        if not found.site:
            return self._api.change_config(found.id, changes)
        with self._ledger.locked():
            site = self._ledger.site(found.site)
            recall(site, self._search, list(site.indices))
            made = next((each for each in site.crawlers.values() if each.id == found.id), None)
            if not made:
                raise NotFoundError(f"The crawler {found.name} has just been deleted.")
            made.config.intended |= fingerprints(changes)
            self._ledger.save(site)
            self._api.change_config(found.id, changes)
            live = self._api.get(found.id, with_config=True)["config"]
            made.own_schedule = changes.get("schedule", made.own_schedule)
            made.own_settings |= {key: value for key, value in changes.items() if key != "schedule"}
            for key in changes:
                made.config.sent[key], made.config.seen[key] = (
                    made.config.intended.pop(key),
                    fingerprint(live.get(key)),
                )
            self._ledger.save(site)
            for index in set(made.index_names) & site.indices.keys():
                IndexWriter(self._search, self._ledger, site, overwrite=False).mark(index)
        self._trail.add("edited", f"The {', '.join(changes)} of the crawler {found.name}", found.session)

    def _act(self, action: Action, id: str) -> str:
        if action == "resume":
            self._api.resume(id)
            return "Resumed: an interrupted crawl goes on, and otherwise it waits for its schedule."
        if action in ("pause", "stop"):
            self._api.pause(id)
            return (
                "Paused."
                if action == "pause"
                else "Algolia has no stop, so it is paused. The records stay as they were, the schedule is "
                "suspended, and the next crawl may go on from here."
            )
        live = self._api.get(id)
        if state_of(live) == "running":
            return "It is already crawling."
        if live.get("blocked"):
            if action != "recrawl":
                raise CrawlerFactoryError(
                    f"It is blocked: {live.get('blockingError')} A re-crawl discards the blocked crawl."
                )
            self._api.cancel(id, live["blockingTaskId"])
        was_paused = not live.get("running")
        if action != "retry-failed":
            self._api.reindex(id)
            return "Crawling, and no longer paused." if was_paused else "Crawling."
        if not (failed := sum(row.count for row in self.url_stats(id) if row.status == "failed")):
            return "No URL has failed, so no crawl was started."
        if was_paused:
            raise CrawlerFactoryError("It is paused, so no crawl was started. Resume it first.")
        self._api.reindex(id)
        return f"Algolia counts failed URLs ({failed:,}) but does not list them, so all are being crawled."

    def _forget(self, crawler: CrawlerStatus) -> list[str]:
        """Takes it out of the ledger. Returns the indices that we made for it."""
        if not crawler.site:
            return []
        made = self._ledger.site(crawler.site)
        names = [
            name for each in made.crawlers.values() if each.id == crawler.id for name in each.index_names
        ]
        made.crawlers = {key: each for key, each in made.crawlers.items() if each.id != crawler.id}
        self._ledger.save(made)
        return [name for name in names if name in made.indices]

    def _written_by_each(self) -> dict[str, set[str] | None]:
        ids = [crawler.id for crawler in self._listed]
        return dict(zip(ids, side_by_side(self._api.indices_written_by, ids), strict=True))

    def _delete_index(self, crawler: CrawlerStatus, index: str, written: dict[str, set[str] | None]) -> str:
        """`written` has the indices of each crawler that remains."""
        for id, names in written.items():
            if names is None or index in names:
                why = "cannot be read, and may write" if names is None else "also writes"
                return f"Deleted. We kept the index {index}: the crawler {self._find(id).name} {why} to it."
        assert crawler.site, "only our own crawlers have an index of ours"
        made = self._ledger.site(crawler.site)
        if index in made.indices:
            try:
                self._search.delete_index(index)
            except AlgoliaError as error:
                raise CrawlerFactoryError(f"It was deleted, but its index {index} was not. {error}") from None
            self._trail.add("deleted", f"The index {index}", crawler.session)
            del made.indices[index]
            self._ledger.save(made)
        return "Deleted, with its index."

    @cached_property
    def _listed(self) -> list[CrawlerStatus]:
        listed = sorted(self._api.crawlers(), key=lambda each: (each["name"], each["id"]))
        self._recall(listed)
        ours: dict[str | None, dict[str, Any]] = {
            made.id: {
                "source": "factory",
                "site": site.site,
                "session": made.session or None,
                "category": made.category,
            }
            for site in self._ledger.sites()
            for made in site.crawlers.values()
        }
        return [
            CrawlerStatus(id=each["id"], name=each["name"], **ours.get(each["id"], {})) for each in listed
        ]

    def _recall(self, listed: list[dict[str, Any]]) -> None:
        """Enters in the ledger those that were built on another machine."""
        known = {made.id for site in self._ledger.sites() for made in site.crawlers.values()}
        strangers = {each["name"].removesuffix("all") for each in listed if each["id"] not in known}
        indices = (
            [name for name in self._search.indices() if name.startswith(tuple(strangers))]
            if strangers
            else []
        )
        ids = {each["id"] for each in listed} - known
        marks = [
            mark
            for mark in marks_on(self._search, indices)
            if any(each.id in ids for each in mark.crawlers.values())
        ]
        if marks:
            with self._ledger.locked():
                for mark in marks:
                    mark.enter_in(site := self._ledger.site(mark.site))
                    self._ledger.save(site)

    def _find(self, crawler: str) -> CrawlerStatus:
        found = [each for each in self._listed if crawler in (each.id, each.name)]
        if not found:
            raise NotFoundError(f"There is no crawler {crawler[:80]!r} in this application.")
        if len(found) > 1:
            raise UsageError(f"Several are named {crawler}. Give an id: {', '.join(c.id for c in found)}.")
        return found[0]

    def _with_state(self, crawler: CrawlerStatus) -> CrawlerStatus:
        try:
            live = self._api.get(crawler.id)
        except AlgoliaError as error:  # A listed crawler can answer 403.
            return crawler.model_copy(update={"problem": str(error)})
        read = {
            "state": state_of(live),
            "problem": live.get("blockingError"),
            "last_started": last_start(live),
            "last_ended": live.get("lastReindexEndedAt"),
        }
        return CrawlerStatus.model_validate(crawler.model_dump() | read)

    def _each(
        self, crawlers: Sequence[str], do: Callable[[CrawlerStatus], str], at_once: int
    ) -> list[Outcome]:
        def attempt(crawler: str) -> Outcome:
            try:
                return Outcome(crawler=crawler, ok=True, message=do(self._find(crawler)))
            except CrawlerFactoryError as error:
                return Outcome(crawler=crawler, ok=False, message=str(error))

        _ = self._listed  # Once, before the threads, and refused keys fail the whole call.
        return side_by_side(attempt, dict.fromkeys(crawlers), at_once)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._api.__exit__()
