"""The checks that only a push needs."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from crawler_factory.algolia.account import Account
from crawler_factory.algolia.calls import side_by_side
from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.algolia.findings import BuildFinding
from crawler_factory.algolia.ledger import MadeForSite
from crawler_factory.algolia.loss_limit import most_lost_percent
from crawler_factory.algolia.plans import PLANS
from crawler_factory.algolia.push_comparing import Work
from crawler_factory.algolia.push_result import IndexChange
from crawler_factory.core.session import Session
from crawler_factory.extract import MAX_RECORD_BYTES

DRAFT = ".push-"
"""In the name of an index's temporary copy."""


def crawled_indices(account: Account, made: MadeForSite) -> dict[str, str]:
    """The name of the crawler that writes to each. Without the Crawler's keys, only ours are known."""
    if not account.has_crawler_keys:
        return {index: each.name for each in made.crawlers.values() for index in each.index_names}
    with CrawlerApi(account) as api:
        crawlers = api.crawlers()
        written = side_by_side(api.indices_written_by, [each["id"] for each in crawlers])
    return {
        index: each["name"]
        for each, indices in zip(crawlers, written, strict=True)
        for index in indices or ()
    }


def check_owners(
    changes: list[IndexChange], account: Account, made: MadeForSite, live: dict[str, Any]
) -> Iterator[BuildFinding]:
    crawled = crawled_indices(account, made)
    for change in changes:
        name = change.index
        if name in crawled:
            message = f"The crawler {crawled[name]} writes to {name}, and would wipe what is pushed."
        elif name in live and name not in made.indices:
            message = f"An index named {name} exists that is not ours. It will not be touched."
        else:
            continue
        yield BuildFinding(
            level="blocker",
            kind="name_clash",
            category=change.category,
            message=f"{message} Give the category another index name.",
        )


def check_privacy(session: Session, *, publish_private: bool) -> Iterator[BuildFinding]:
    if not session.has_credentials:
        return
    risk = (
        "The site was read with credentials, and anyone with the public search key can read what is pushed."
    )
    if publish_private:
        yield BuildFinding(level="warning", kind="published_private", message=risk)
    else:
        yield BuildFinding(level="blocker", kind="private", message=f"{risk} If that is meant, allow it.")


def check_loss(work: Iterable[Work]) -> Iterator[BuildFinding]:
    for each in work:
        before, after = each.change.size_before, each.change.size_after
        if 100 * (before - after) >= most_lost_percent(each.pages) * before > 0:
            message = (
                f"{each.change.index} would go from {before:,} records to {after:,}. "
                f"If the site has lost so many, allow the loss."
            )
            yield BuildFinding(level="blocker", kind="loss", category=each.change.category, message=message)


def check_plan(work: Collection[Work], live: dict[str, Any], plan_name: str) -> Iterator[BuildFinding]:
    plan = PLANS[plan_name]
    if plan.blocks and (large := next((each.too_large for each in work if each.too_large), None)):
        message = f"A record of {large.get('url')} is over {MAX_RECORD_BYTES:,} bytes."
        yield BuildFinding(level="blocker", kind="limits", message=message)
    sizes = {each.change.index: each.change.size_after for each in work}
    totals = {name: index.get("entries", 0) for name, index in live.items() if DRAFT not in name} | sizes
    records = sum(totals.values()) + max(sizes.values(), default=0)
    if len(totals) + 1 > plan.indices or (plan.blocks and records > (plan.records or 0)):
        message = (
            f"With a temporary copy, the application would have {len(totals) + 1} indices and "
            f"{records:,} records, more than the {plan_name} plan allows."
        )
        yield BuildFinding(level="blocker", kind="plan", message=message)
