"""Sends our own crawl to Algolia through the Search API. No crawler is needed."""

import time
from datetime import UTC, datetime
from itertools import batched, chain
from typing import Any

from crawler_factory.algolia.account import Account
from crawler_factory.algolia.index_settings import settings_with_links
from crawler_factory.algolia.index_writing import IndexWriter
from crawler_factory.algolia.ledger import Ledger, MadeForSite
from crawler_factory.algolia.left_over_indices import left_over_in, warning_of
from crawler_factory.algolia.marks import mark_in, recall
from crawler_factory.algolia.previewing import IndexView
from crawler_factory.algolia.push_checks import DRAFT, check_loss, check_owners, check_plan, check_privacy
from crawler_factory.algolia.push_comparing import Work, work_by_index
from crawler_factory.algolia.push_records import CrawlRecords
from crawler_factory.algolia.push_result import Push, save_push
from crawler_factory.algolia.search_api import SearchApi
from crawler_factory.algolia.write_checks import check_any_write
from crawler_factory.core.errors import Advice, ConflictError, CrawlerFactoryError
from crawler_factory.job import Job

RECORDS_A_CALL = 500
MOST_PENDING = 50
"""Calls. Algolia throttles an application that has 100 waiting."""
STALE_SECONDS = 6 * 3600


class Pusher:
    def __init__(
        self,
        job: Job,
        account: Account,
        *,
        plan: str,
        allow_loss: bool = False,
        publish_private: bool = False,
    ) -> None:
        self._job, self._account, self._plan = job, account, plan
        self._allow_loss, self._publish_private = allow_loss, publish_private
        self._crawl = CrawlRecords(job)
        self._categories = self._crawl.categories
        self._settings = {
            name: settings_with_links(each, self._crawl.blueprint.languages)
            for name, each in self._categories.items()
        }
        self._search = SearchApi.of(account)
        self._ledger = Ledger(job.ports, job.store.ref.tenant, account.app_id)
        self._search.while_waiting = self._ledger.renew

    def plan(self) -> Push:
        """It writes nothing."""
        return self._survey(self._ledger.site(self._job.session.scope[0].root))[0]

    def push(self, crawl: int) -> Push:
        """To be called only after a person's yes, with the number of the crawl that they were shown."""
        if crawl != self._crawl.listing.number:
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
            made.pushed_by = self._job.session.id
            writer = IndexWriter(self._search, self._ledger, made, overwrite=False)
            for name, category in self._categories.items():
                made.pushed.add(name)
                writer.write(name, self._settings[name], category.search.synonyms)
                writer.mark(name)
                if work[name].to_send or work[name].to_remove:
                    self._replace(name, work[name])
                    self._job.audit("built", f"Pushed crawl {crawl} to {name} in {self._account.app_id}")
            push.search_key, push.pushed_at = writer.search_key(push.left_over_indices), datetime.now(UTC)
        push.findings += writer.findings
        save_push(self._job, push)
        return push

    def _survey(self, made: MadeForSite) -> tuple[Push, dict[str, Work]]:
        live = self._search.listed()
        recall(made, self._search, live)
        made.indices = {name: each for name, each in made.indices.items() if name in live}
        made.synonyms = {name: each for name, each in made.synonyms.items() if name in live}
        made.pushed &= live.keys()
        left_over = left_over_in(made, self._crawl.blueprint)
        work = work_by_index(self._crawl, self._search, made)
        changes = [each.change for each in work.values()]
        findings = [
            *check_privacy(self._job.session, publish_private=self._publish_private),
            *check_owners(changes, self._account, made, live),
            *check_any_write(self._job, self._crawl.blueprint),
            *([] if self._allow_loss else check_loss(work.values())),
            *check_plan(work.values(), live, self._plan),
            *map(warning_of, left_over),
        ]
        views = [
            IndexView.of(name, category, self._settings[name]) for name, category in self._categories.items()
        ]
        push = Push(
            app_id=self._account.app_id,
            crawl=self._crawl.listing.number,
            changes=changes,
            findings=findings,
            indices=views,
            left_over_indices=left_over,
        )
        return push, work

    def _replace(self, name: str, work: Work) -> None:
        """The changes go into a copy, which then takes the index's place at one moment."""
        draft = f"{name}{DRAFT}{self._ledger.id}"
        self._search.copy(name, draft)
        sent = (
            {"action": "updateObject", "body": record}
            for batch in self._crawl.read(sorted(work.batches))
            for index, record in batch.records
            if index == name and record["objectID"] in work.to_send
        )
        removed = ({"action": "deleteObject", "body": {"objectID": id}} for id in work.to_remove)
        task: dict[str, Any] = {}
        for calls, requests in enumerate(batched(chain(sent, removed), RECORDS_A_CALL)):
            if calls and calls % MOST_PENDING == 0:
                self._search.wait(draft, task)
            task = self._search.change(draft, list(requests))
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
