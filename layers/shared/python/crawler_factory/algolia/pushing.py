"""Sends our own crawl to Algolia through the Search API. No crawler is needed."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import chain
from typing import Any, Literal

from crawler_factory.algolia.account import Account
from crawler_factory.algolia.calls import CALLS_AT_ONCE, is_out_of_time, side_by_side
from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.algolia.findings import BuildFinding, blockers_among
from crawler_factory.algolia.index_settings import settings_with_links
from crawler_factory.algolia.index_writing import IndexWriter
from crawler_factory.algolia.ledger import Ledger, MadeForSite
from crawler_factory.algolia.marks import mark_in, recall
from crawler_factory.algolia.outside_changes import fingerprint
from crawler_factory.algolia.plans import PLANS
from crawler_factory.algolia.previewing import IndexView
from crawler_factory.algolia.search_api import SearchApi
from crawler_factory.algolia.site_checks import check_records
from crawler_factory.blueprint import blueprint_numbered
from crawler_factory.core.batches import batched
from crawler_factory.core.errors import Advice, ConflictError, CrawlerFactoryError, NotFoundError
from crawler_factory.core.model import Model
from crawler_factory.crawl import Record, good_pages_in, latest_listing
from crawler_factory.extract import MAX_RECORD_BYTES, size_of
from crawler_factory.job import Job

DIGEST = "_digest"
"""Each record carries its own, so that any machine can tell what has changed."""
MOST_LOST = 0.3
RECORDS_A_CALL = 500
MOST_PENDING = 50
"""Calls. Algolia throttles an application that has 100 waiting."""
DRAFT, STALE_SECONDS = ".push-", 6 * 3600
SAVED_AS = "push"


class IndexChange(Model):
    index: str
    category: str
    added: int = 0
    changed: int = 0
    removed: int = 0
    unchanged: int = 0


class Push(Model):
    """What a push will do, or has done."""

    format: Literal[1] = 1
    app_id: str
    crawl: int
    changes: list[IndexChange]
    findings: list[BuildFinding]
    indices: list[IndexView]
    search_key: str | None = None
    pushed_at: datetime | None = None

    @property
    def blockers(self) -> list[BuildFinding]:
        return blockers_among(self.findings)


@dataclass
class _Work:
    to_send: set[str] = field(default_factory=set)
    to_remove: set[str] = field(default_factory=set)
    batches: set[str] = field(default_factory=set)
    """Those of the crawl that hold the records to send."""


class Pusher:
    def __init__(self, job: Job, account: Account, *, plan: str, allow_loss: bool = False) -> None:
        listing = latest_listing(job.store)
        if not listing or listing.limit:
            advice = Advice("Crawl all of it first.", f"`crawler-factory crawl {job.session.id}` makes one.")
            raise NotFoundError("There is no finished crawl of the whole site to push.", advice)
        if listing.blueprint_version != job.session.blueprint_version:
            advice = Advice(
                "Crawl again first.", f"`crawler-factory crawl {job.session.id} --saved` sends no request."
            )
            raise ConflictError("The blueprint has changed since the last crawl.", advice)
        self._job, self._account, self._listing, self._plan, self._allow_loss = (
            job,
            account,
            listing,
            plan,
            allow_loss,
        )
        self._blueprint = blueprint_numbered(job.store, listing.blueprint_version)
        self._categories = {each.index_name: each for each in self._blueprint.categories if each.selected}
        self._settings = {
            name: settings_with_links(each, self._blueprint.languages)
            for name, each in self._categories.items()
        }
        self._search, self._ledger = (
            SearchApi.of(account),
            Ledger(job.ports, job.store.ref.tenant, account.app_id),
        )
        self._search.while_waiting = self._ledger.renew

    def plan(self) -> Push:
        """It writes nothing."""
        return self._survey(self._ledger.site(self._job.session.scope[0].root))[0]

    def push(self, crawl: int) -> Push:
        """To be called only after a person's yes, with the number of the crawl that they were shown."""
        if crawl != self._listing.number:
            raise ConflictError(
                "The site has been crawled again since this push was agreed to.", Advice("Look again.")
            )
        with self._ledger.locked():
            # First, since a killed push's last move may be pending, and would change what is compared.
            self._remove_stale_drafts()
            made = self._ledger.site(self._job.session.scope[0].root)
            push, work = self._survey(made)
            if push.blockers:
                raise CrawlerFactoryError(
                    "\n".join(["Nothing was pushed:", *(f"- {each.message}" for each in push.blockers)])
                )
            writer = IndexWriter(self._search, self._ledger, made, overwrite=False)
            for name, category in self._categories.items():
                made.pushed.add(name)
                writer.write(name, self._settings[name], category.search.synonyms)
                writer.mark(name)
                if work[name].to_send or work[name].to_remove:
                    self._replace(name, work[name])
                    self._job.audit("built", f"Pushed crawl {crawl} to {name} in {self._account.app_id}")
            push.search_key, push.pushed_at = writer.search_key(), datetime.now(UTC)
        push.findings += writer.findings
        self._job.store.save(SAVED_AS, push)
        return push

    def _survey(self, made: MadeForSite) -> tuple[Push, dict[str, _Work]]:
        live = self._search.listed()
        recall(made, self._search, live)
        made.indices = {name: each for name, each in made.indices.items() if name in live}
        made.synonyms = {name: each for name, each in made.synonyms.items() if name in live}
        findings = [*self._others_indices(made, set(live)), *check_records(self._job, self._blueprint)]
        known = {
            name: {hit["objectID"]: hit.get(DIGEST) for hit in self._search.browse(name, [DIGEST])}
            if name in made.indices
            else {}
            for name in self._categories
        }
        work, counts = {name: _Work() for name in known}, {name: Counter[str]() for name in known}
        for batch, name, record in self._records(self._listing.batches):
            if size_of(record) > MAX_RECORD_BYTES and PLANS[self._plan].blocks:
                message = f"A record of {record.get('url')} is over {MAX_RECORD_BYTES:,} bytes."
                findings = [
                    BuildFinding(level="blocker", kind="limits", message=message),
                    *(each for each in findings if each.kind != "limits"),
                ]
            was = known[name].pop(record["objectID"], "")
            counts[name]["unchanged" if was == record[DIGEST] else "added" if was == "" else "changed"] += 1
            if was != record[DIGEST]:
                work[name].to_send.add(record["objectID"])
                work[name].batches.add(batch)
        changes = []
        for name, category in self._categories.items():
            work[name].to_remove = set(known[name])
            changes.append(
                IndexChange(index=name, category=category.name, removed=len(known[name]), **counts[name])
            )
        findings += self._past_limits(changes, live)
        views = [
            IndexView.of(name, category, self._settings[name]) for name, category in self._categories.items()
        ]
        return Push(
            app_id=self._account.app_id,
            crawl=self._listing.number,
            changes=changes,
            findings=findings,
            indices=views,
        ), work

    def _others_indices(self, made: MadeForSite, live: set[str]) -> Iterator[BuildFinding]:
        crawled = {index: each.name for each in made.crawlers.values() for index in each.index_names}
        if self._account.has_crawler_keys:
            with CrawlerApi(self._account) as api:
                crawlers = api.crawlers()
                written = side_by_side(api.indices_written_by, [each["id"] for each in crawlers])
            crawled = {
                index: each["name"]
                for each, indices in zip(crawlers, written, strict=True)
                for index in indices or ()
            }
        for name, category in self._categories.items():
            if name in crawled:
                message = f"The crawler {crawled[name]} writes to {name}, and would wipe what is pushed."
            elif name in live and name not in made.indices:
                message = f"An index named {name} exists that is not ours. It will not be touched."
            else:
                continue
            yield BuildFinding(
                level="blocker",
                kind="name_clash",
                category=category.name,
                message=f"{message} Give the category another index name.",
            )

    def _past_limits(self, changes: list[IndexChange], live: dict[str, Any]) -> Iterator[BuildFinding]:
        plan, sizes = (
            PLANS[self._plan],
            {each.index: each.added + each.changed + each.unchanged for each in changes},
        )
        for each in changes:
            before = each.changed + each.unchanged + each.removed
            if before - sizes[each.index] >= MOST_LOST * before > 0 and not self._allow_loss:
                message = (
                    f"{each.index} would go from {before:,} records to {sizes[each.index]:,}. "
                    f"If the site has lost so many, allow the loss."
                )
                yield BuildFinding(level="blocker", kind="loss", category=each.category, message=message)
        totals = {name: index.get("entries", 0) for name, index in live.items() if DRAFT not in name} | sizes
        records = sum(totals.values()) + max(sizes.values(), default=0)
        if len(totals) + 1 > plan.indices or (plan.blocks and records > (plan.records or 0)):
            message = (
                f"With a temporary copy, the application would have {len(totals) + 1} indices and "
                f"{records:,} records, more than the {self._plan} plan allows."
            )
            yield BuildFinding(level="blocker", kind="plan", message=message)

    def _records(self, batches: Iterable[str]) -> Iterator[tuple[str, str, Record]]:
        """Each with its batch and the name of its index. S3 is too slow to be read a batch at a time."""
        for some in batched(batches, CALLS_AT_ONCE):
            if is_out_of_time():
                raise CrawlerFactoryError("The crawl is too large to be read in the time that Lambda allows.")
            for batch, records in zip(some, side_by_side(self._records_in, some), strict=True):
                yield from ((batch, name, record) for name, record in records)

    def _records_in(self, batch: str) -> list[tuple[str, Record]]:
        names, store = {category.name: name for name, category in self._categories.items()}, self._job.store
        pages, found = good_pages_in(store, batch), []
        for entry in (each for each in self._listing.entries_of(store, batch) if each.records):
            if entry.url not in pages:
                raise ConflictError("A later crawl has replaced this one meanwhile.", Advice("Push again."))
            if name := names.get(pages[entry.url].category or ""):
                records = entry.with_links(pages[entry.url].records)
                found += [(name, each | {DIGEST: fingerprint(each)}) for each in records]
        return found

    def _replace(self, name: str, work: _Work) -> None:
        """The changes go into a copy, which then takes the index's place at one moment."""
        draft = f"{name}{DRAFT}{self._ledger.id}"
        self._search.copy(name, draft)
        sent = (
            {"action": "updateObject", "body": record}
            for _, index, record in self._records(sorted(work.batches))
            if index == name and record["objectID"] in work.to_send
        )
        removed = ({"action": "deleteObject", "body": {"objectID": id}} for id in work.to_remove)
        task: dict[str, Any] = {}
        for calls, requests in enumerate(batched(chain(sent, removed), RECORDS_A_CALL)):
            if calls and calls % MOST_PENDING == 0:
                self._search.wait(draft, task)
            task = self._search.change(draft, requests)
            self._ledger.renew()
        self._search.wait(draft, task)
        # Had the copy been deleted meanwhile, the changes would have made a new index of only themselves.
        if not mark_in(self._search.settings(draft), name):
            raise CrawlerFactoryError(
                f"The temporary copy of {name} was deleted at Algolia, so {name} is as it was.",
                Advice("Push again."),
            )
        self._search.move(draft, name)

    def _remove_stale_drafts(self) -> None:
        """Those of a push that was killed. Another machine's may still be at work."""
        for name, index in self._search.listed().items():
            original, _, maker = name.rpartition(DRAFT)
            if original in self._categories and (maker == self._ledger.id or _age(index) > STALE_SECONDS):
                self._search.delete_index(name)


def _age(index: dict[str, Any]) -> float:
    """In seconds. Algolia may list an index that has no records with empty dates."""
    updated = index.get("updatedAt")
    return time.time() - datetime.fromisoformat(updated).timestamp() if updated else 0


def last_push(job: Job) -> Push | None:
    return job.store.load(SAVED_AS, Push)
