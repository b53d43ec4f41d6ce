"""How Algolia stands to a blueprint.

It is worked out from the ledger and from what a build would send now. Nothing has to be noted when a
blueprint changes, so no crash can lose it.
"""

from typing import Literal

from crawler_factory.algolia import attempts
from crawler_factory.algolia.account import account_of
from crawler_factory.algolia.calls import calls_ending_by, side_by_side
from crawler_factory.algolia.config import Crawler
from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.algolia.ledger import Ledger, MadeCrawler, MadeForSite
from crawler_factory.algolia.left_over_indices import recorded_left_over
from crawler_factory.algolia.outside_changes import fingerprints
from crawler_factory.algolia.previewing import wanted_crawlers
from crawler_factory.algolia.run_state import State, state_of
from crawler_factory.algolia.synonyms import synonyms_differ
from crawler_factory.blueprint import Blueprint, latest_blueprint
from crawler_factory.core.deadline import Deadline
from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.core.model import Model
from crawler_factory.job import Job
from crawler_factory.storage import latest_version

ASKING_SECONDS = 5.0


class Outdated(Model):
    name: str
    category: str
    action: Literal["create", "update"]
    changes: list[str] = []
    """The keys of its config that a build would change."""


class LeftOver(Model):
    """A crawler of ours that the blueprint no longer has, and that is not known to be paused."""

    id: str
    name: str
    state: State = "unknown"


class Standing(Model):
    blueprint_version: int
    app_id: str | None = None
    """None if the site has no crawlers that this session was the last to build."""
    behind: bool = False
    outdated: list[Outdated] = []
    unfinished: bool = False
    """A build has begun to write, and has not ended well."""
    problem: str | None = None
    """Why the last build of this version failed."""
    left_over: list[LeftOver] = []
    left_over_indices: list[str] = []
    """Those that were pushed, and that the blueprint no longer has."""


def standing_of(job: Job) -> Standing:
    """Algolia is asked only about crawlers that are left over, and may fail to answer."""
    standing = recorded_standing(job)
    if standing.app_id and standing.left_over:
        standing.left_over = _still_running(job, standing.app_id, standing.left_over)
    return standing


def recorded_standing(job: Job, blueprint: Blueprint | None = None) -> Standing:
    """With no account and no request. It is to the latest blueprint, unless given another."""
    blueprint = blueprint or latest_blueprint(job.store)
    standing = Standing(
        blueprint_version=blueprint.version, left_over_indices=recorded_left_over(job, blueprint)
    )
    if not (start := attempts.last_start(job)):
        return standing
    made = Ledger(job.ports, job.store.ref.tenant, start.app_id).site(job.session.scope[0].root)
    unfinished = not attempts.has_finished(job, start)
    if not (made.crawlers or unfinished) or _was_taken_over(job, start, made):
        return standing
    standing.unfinished = unfinished

    with _as_at_its_blueprint(job) as walked:
        wanted = wanted_crawlers(walked, blueprint, start.app_id)
    made.carry_on_under({crawler.key: crawler.name for crawler in wanted})
    for crawler in wanted:
        if outdated := _outdated(crawler, made.crawlers.pop(crawler.key, None), made):
            standing.outdated.append(outdated)
    standing.left_over = [LeftOver(id=each.id, name=each.name) for each in made.crawlers.values() if each.id]
    standing.app_id = start.app_id
    standing.behind = standing.unfinished or bool(standing.outdated)
    if standing.behind:
        standing.problem = attempts.why_it_failed(job, start, blueprint.version)
    return standing


def _as_at_its_blueprint(job: Job) -> Job:
    """While a walk is being taken further, its new round has no inventory yet."""
    walked = job.sibling(job.session.id)
    if version := latest_version(job.store):
        walked.session = job.session.model_copy(update={"round": version.round})
    return walked


def _was_taken_over(job: Job, start: attempts.Start, made: MadeForSite) -> bool:
    """Whether another session has built the site since. The crawlers then follow that one's blueprint."""
    for session in {crawler.session for crawler in made.crawlers.values()} - {job.session.id, ""}:
        other = attempts.last_start(job.sibling(session))
        if other and other.at > start.at:
            return True
    return False


def _outdated(crawler: Crawler, made: MadeCrawler | None, site: MadeForSite) -> Outdated | None:
    if not made or not made.id:
        return Outdated(name=crawler.name, category=crawler.category, action="create")
    wanted, sent = fingerprints(crawler.config.as_json()), made.config.sent
    changes = [key for key in wanted | sent if wanted.get(key) != sent.get(key)]
    if changes := changes + ["synonyms"] * any(
        synonyms_differ(*each, site) for each in crawler.synonyms.items()
    ):
        return Outdated(name=crawler.name, category=crawler.category, action="update", changes=changes)
    return None


def _still_running(job: Job, app_id: str, left_over: list[LeftOver]) -> list[LeftOver]:
    try:
        account = account_of(job.ports, job.store.ref.tenant)
        if account.app_id != app_id:
            return left_over
        with calls_ending_by(Deadline.after(ASKING_SECONDS)), CrawlerApi(account) as api:
            listed = {crawler["id"] for crawler in api.crawlers()}
            existing = [crawler for crawler in left_over if crawler.id in listed]
            answers = side_by_side(api.get, [crawler.id for crawler in existing])
    except CrawlerFactoryError:
        return left_over  # Their state stays unknown.
    return [
        LeftOver(id=crawler.id, name=live["name"], state=state_of(live))
        for crawler, live in zip(existing, answers, strict=True)
        if live.get("running")
    ]
