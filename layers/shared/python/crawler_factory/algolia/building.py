"""From a reviewed blueprint to one crawler and one index for each category. It starts no crawl."""

from datetime import UTC, datetime
from typing import Any, Literal

from crawler_factory.algolia import attempts
from crawler_factory.algolia.account import Account
from crawler_factory.algolia.account_checks import Step
from crawler_factory.algolia.build_settings import BuildOptions, save_build_settings
from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.algolia.crawler_tests import CrawlerTest, run_crawler_tests
from crawler_factory.algolia.deploying import BuildPlan, BuildRefusedError, Deployment
from crawler_factory.algolia.findings import BuildFinding
from crawler_factory.algolia.ledger import Ledger, MadeForSite
from crawler_factory.algolia.marks import recall
from crawler_factory.algolia.previewing import IndexView, Preview, preview
from crawler_factory.algolia.redaction import redacted
from crawler_factory.algolia.search_api import SearchApi
from crawler_factory.algolia.snippet import KEY_PLACEHOLDER, snippet_of
from crawler_factory.blueprint import latest_blueprint
from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.core.model import Model
from crawler_factory.job import Job


class BuiltCrawler(Step):
    id: str
    key: str
    config: dict[str, Any]
    proofs: list[CrawlerTest]

    @property
    def passed_test(self) -> bool:
        """Whether Algolia's own test made records from at least one page."""
        return any(proof.algolia.record_count for proof in self.proofs)


class BuildResult(Model):
    format: Literal[1, 2] = 2
    app_id: str
    blueprint_version: int
    built_at: datetime
    crawlers: list[BuiltCrawler]
    findings: list[BuildFinding]
    search_key: str | None
    """Made to be published: it can only search the indices that we made for this site."""
    snippet: str
    indices: list[IndexView] = []


def plan_build(job: Job, account: Account, options: BuildOptions | None = None) -> BuildPlan:
    """Checks the site and the account, and writes nothing."""
    options = options or BuildOptions()
    deployment = _deployment(job, account, options)
    with CrawlerApi(account) as api:
        return _plan(job, deployment, api, deployment.ledger.site(deployment.site), options)[1]


def build(
    job: Job, account: Account, options: BuildOptions | None = None, blueprint_version: int | None = None
) -> BuildResult:
    """To be called only after a person's yes, with the `blueprint_version` that they were shown."""
    version = latest_blueprint(job.store).version if blueprint_version is None else blueprint_version
    try:
        return _build(job, account, version, options or BuildOptions())
    except CrawlerFactoryError as error:
        attempts.note_failure(job, version, str(error))
        raise


def _build(job: Job, account: Account, version: int, options: BuildOptions) -> BuildResult:
    deployment = _deployment(job, account, options)
    with CrawlerApi(account) as api:
        with deployment.ledger.locked():
            # Only now, since the blueprint or a schedule may have changed while this waited for the lock.
            made = deployment.ledger.site(deployment.site)
            wanted, agreed = _plan(job, deployment, api, made, options)
            if version != wanted.blueprint_version:
                raise CrawlerFactoryError(
                    "The blueprint has changed since this build was agreed to. Look again."
                )
            if agreed.blockers:
                raise BuildRefusedError(agreed.blockers)
            attempts.note_start(job, account.app_id)
            save_build_settings(job, wanted.settings)
            ids, key, warnings = deployment.write(
                api,
                made,
                [crawler.as_wanted() for crawler in wanted.crawlers],
                job.session.id,
                lambda what: job.audit("built", f"{what}, from version {version}"),
            )
        built = [
            BuiltCrawler(
                **step.model_dump(),
                id=id,
                key=crawler.key,
                config=redacted(crawler.config.as_json()),
                proofs=run_crawler_tests(job, api, id, crawler),
            )
            for crawler, step, id in zip(wanted.crawlers, agreed.steps, ids, strict=True)
        ]
    result = BuildResult(
        app_id=account.app_id,
        blueprint_version=version,
        built_at=datetime.now(UTC),
        crawlers=built,
        findings=agreed.findings + warnings,
        search_key=key,
        indices=wanted.indices,
        snippet=snippet_of(account.app_id, key or KEY_PLACEHOLDER, wanted.indices),
    )
    job.store.save(attempts.RESULT, result)
    return result


def last_build(job: Job) -> BuildResult | None:
    return job.store.load(attempts.RESULT, BuildResult)


def _deployment(job: Job, account: Account, options: BuildOptions) -> Deployment:
    ledger, scope = Ledger(job.ports, job.store.ref.tenant, account.app_id), job.session.scope
    origins = [area.origin for area in scope]
    return Deployment(account, ledger, scope[0].root, origins, options.overwrite, options.adopt)


def _plan(
    job: Job, deployment: Deployment, api: CrawlerApi, made: MadeForSite, options: BuildOptions
) -> tuple[Preview, BuildPlan]:
    # Before the preview, since a schedule that was set on another machine is part of what a build sends.
    search = SearchApi.of(deployment.account)
    recall(made, search, recalled := search.indices())
    wanted = preview(job, options, app_id=deployment.account.app_id, made=made)
    if not wanted.crawlers:
        raise CrawlerFactoryError("No category is selected, so there is no crawler to build.")
    plan = deployment.plan(
        api, made, [crawler.as_wanted() for crawler in wanted.crawlers], wanted.settings.plan, recalled
    )
    plan.blueprint_version, plan.forecast = wanted.blueprint_version, wanted.forecast.in_words()
    plan.findings[:0] = wanted.findings
    return wanted, plan
