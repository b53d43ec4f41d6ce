"""What a person can do to a session as a whole. Whoever calls these then has the steps run."""

from collections.abc import Collection

from crawler_factory.errors import ConflictError, NotFoundError
from crawler_factory.job import Job
from crawler_factory.models.session import Answer
from crawler_factory.models.shard import Shard
from crawler_factory.probe.first_touch import answer_given, scope_asked_for
from crawler_factory.walk.leases import failed_shards, walk_again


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
    elif job.session.stage != "done":
        job.must_be_unpruned()
        job.update(status="discovering", error=None, links_until=None)


def _look_again_after_outage(job: Job) -> bool:
    """False if there was none."""
    # Late, so that `map` does not load what reads pages.
    from crawler_factory.merge.outages import forget_pages, outages_of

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
        raise ConflictError(f"Session {name} is not finished. `crawler-factory resume {name}` goes on.")
    failed = [shard for shard in failed_shards(job) if not only or shard.id in only]
    if unknown := set(only) - {shard.id for shard in failed}:
        raise NotFoundError(f"The session has no failed shard {min(unknown)[:80]!r}.")
    if failed:
        _keep_repairs(job)
        walk_again(job, failed)
    return failed


def _keep_repairs(job: Job) -> None:
    """A walk that is taken further gives a fresh blueprint, to which only edits are carried over."""
    if job.session.pages_from:
        raise ConflictError(
            "Taking this walk further would undo an approved repair. "
            f"`crawler-factory rediscover {job.session.id}` walks the site again."
        )
