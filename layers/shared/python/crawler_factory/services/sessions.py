"""Starting, watching and steering a session. Whoever calls these then has the stages run."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Literal

from crawler_factory.core import advice
from crawler_factory.core.errors import ConflictError, NotFoundError
from crawler_factory.core.gap import Gap
from crawler_factory.core.session import Answer, Options, Session, Status
from crawler_factory.core.shard import Shard
from crawler_factory.discovery import (
    Inventory,
    answer_given,
    failed_shards,
    save_seeds,
    scope_asked_for,
    walk_again,
)
from crawler_factory.fetching import Level, parse_credentials
from crawler_factory.job import Job, Ports
lazy from crawler_factory.blueprint import latest_blueprint
lazy from crawler_factory.discovery import Drafts, forget_pages, outages_of

SHARDS_LOOKED_AT = 2000
ShownStatus = Status | Literal["interrupted"]


def start(
    ports: Ports,
    tenant: str,
    address: str,
    options: Options,
    *,
    seeds: Sequence[str] = (),
    basic_auth: str | None = None,
    headers: Sequence[str] = (),
    at_keyboard: bool = False,
    key: str | None = None,
) -> Job:
    """Only someone `at_keyboard` may name a private origin. The same `key` gives the same session."""
    credentials = parse_credentials(basic_auth, list(headers))
    job = Job.start(ports, tenant, address, options, at_keyboard=at_keyboard, headers=credentials, key=key)
    if seeds and job.session.stage == "probe":
        save_seeds(job, list(seeds))
    return job


def status_of(job: Job, is_at_work: Callable[[Job], bool]) -> ShownStatus:
    if job.session.status != "discovering" or is_at_work(job):
        return job.session.status
    job.session = job.store.session()  # The work may have ended properly in the meantime.
    return "interrupted" if job.session.status == "discovering" else job.session.status


def kind_of_failure(session: Session) -> Literal["wall", "empty"] | None:
    """The two failures that a seed list can get round."""
    if session.status != "failed":
        return None
    if session.ladder_level == Level.REFUSED:
        return "wall"
    return "empty" if session.url_count == 0 else None


def categories_so_far(job: Job) -> dict[str, int]:
    if job.session.stage not in ("learn", "check"):
        return {}

    drafts, counts = Drafts.of(job), Counter[str]()
    for group in drafts.groups:
        counts[drafts.names[group.verdict.content_type]] += group.url_count
    return dict(counts.most_common())


def saw_an_outage(job: Job) -> bool:
    if job.session.options.job == "map":
        return False

    return bool(outages_of(job))


def is_incomplete(job: Job) -> bool:
    """Whether a finished session has missed pages that the site has."""
    return any(gap.incomplete for gap in Inventory.of(job).gaps) or saw_an_outage(job)


def gaps_of(job: Job) -> list[Gap]:
    if not job.session.blueprint_version:
        return Inventory.of(job).gaps

    return latest_blueprint(job.store).gaps


def shards_of(job: Job, state: str | None, cursor: str, limit: int) -> tuple[list[Shard], str | None]:
    """A page of them, and the cursor for the next. A filtered page may be short and still have one."""
    page: list[Shard] = []
    for looked_at, shard in enumerate(job.store.shards.all(start=cursor)):
        if len(page) == limit or looked_at == SHARDS_LOOKED_AT:
            return page, shard.id
        if state in (None, shard.state):
            page.append(shard)
    return page, None


def answer(job: Job, given: Answer) -> None:
    """Accept the pre-flight report. Saying the same again changes nothing."""
    if job.session.answer == given:
        return
    if job.session.stage != "confirm" or job.session.answer:
        raise ConflictError("The session is not waiting for an answer to its pre-flight report.")
    scope_asked_for(job, given.subtree, given.subdomains)
    job.update("confirm", answer=given, status="discovering")


def cancel(job: Job) -> None:
    """The steps look at this between tasks. What they have done is kept, so the session can be resumed."""
    if job.session.stage != "done":
        job.update(status="cancelled")


def resume(job: Job) -> None:
    """Sitemaps that failed before are tried again, and so is what an outage hid."""
    if job.session.stage == "done" and job.session.blueprint_version and _look_again_after_outage(job):
        return
    if job.session.stage not in ("probe", "confirm") and (failed := failed_shards(job, "sitemap-")):
        _keep_repairs(job)
        walk_again(job, failed)
    elif job.session.status == "paused":
        _keep_repairs(job)
        job.reopen("links")
    elif job.session.status == "ready" and any(gap.kind == "few_samples" for gap in gaps_of(job)):
        _keep_repairs(job)
        job.reopen("merge")
    elif job.session.stage != "done":
        job.must_be_unpruned()
        job.update(status="discovering", error=None, links_until=None)


def _look_again_after_outage(job: Job) -> bool:
    """False if there was none."""

    if not (outages := outages_of(job)):
        return False
    _keep_repairs(job)
    job.must_be_unpruned()
    forget_pages(job, outages)
    job.store.empty("robots")
    job.close()  # Its fetcher remembers robots.txt too.
    for shard in job.store.shards.all():
        was_hidden = any(outage.covers(url) for outage in outages for url in shard.urls)
        if was_hidden or shard.state in ("failed", "absent"):
            job.store.shards.change(shard.id, lambda stored: stored.model_copy(update={"state": "pending"}))
    # The scope, the sitemaps and the site's type all come from the home page and robots.txt.
    if any(outage.covers(job.session.url) for outage in outages):
        if not any(outage.example.landing for outage in outages):  # Or else the scope may be the wall's.
            job.update(answer=answer_given(job.session))
        job.reopen("probe")
    else:
        job.reopen("sitemaps")
    return True


def replay(job: Job, only: Collection[str] = ()) -> list[Shard]:
    """Make the failed shards due again, or `only` those with these ids. Returns them."""
    if job.session.stage != "done" and job.session.status != "failed":
        name = job.session.id
        raise ConflictError(f"Session {name} is not finished.", advice.resume(name))
    failed = [shard for shard in failed_shards(job) if not only or shard.id in only]
    if unknown := set(only) - {shard.id for shard in failed}:
        raise NotFoundError(f"The session has no failed shard {min(unknown)[:80]!r}.")
    if failed:
        _keep_repairs(job)
        walk_again(job, failed)
    return failed


def _keep_repairs(job: Job) -> None:
    """A walk that is taken further gives fresh findings, without the repair."""
    if job.session.pages_from:
        raise ConflictError(
            "Taking this walk further would undo an approved repair.", advice.rediscover(job.session.id)
        )
