"""From a reviewed blueprint to one crawler and one index for each category. It starts no crawl."""

from datetime import UTC, datetime
from typing import Any, Literal

from crawler_factory.algolia import attempts
from crawler_factory.algolia.account import Account
from crawler_factory.algolia.account_checks import AccountSurvey, Step
from crawler_factory.algolia.build_settings import BuildSettings, save_build_settings
from crawler_factory.algolia.calls import AlgoliaError
from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.algolia.crawler_tests import CrawlerTest, run_crawler_tests
from crawler_factory.algolia.findings import Finding
from crawler_factory.algolia.ledger import Ledger, MadeForSite
from crawler_factory.algolia.previewing import Preview, preview
from crawler_factory.algolia.redaction import redacted
from crawler_factory.algolia.search_api import SearchApi
from crawler_factory.algolia.snippet import KEY_PLACEHOLDER, snippet_of
from crawler_factory.algolia.writing import Writer
from crawler_factory.blueprint import latest_blueprint
from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.core.model import Model
from crawler_factory.job import Job


class BuildPlan(Model):
    """What a person says yes to."""

    app_id: str
    blueprint_version: int
    steps: list[Step]
    findings: list[Finding]
    forecast: list[str]

    @property
    def blockers(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level == "blocker"]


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
    format: Literal[1] = 1
    app_id: str
    blueprint_version: int
    built_at: datetime
    crawlers: list[BuiltCrawler]
    findings: list[Finding]
    search_key: str | None
    """Made to be published: it can only search the indices that we made for this site."""
    snippet: str


class BuildRefusedError(CrawlerFactoryError):
    def __init__(self, blockers: list[Finding]) -> None:
        super().__init__(
            "\n".join(
                [
                    "Nothing was built:",
                    *(f"- {each.category or 'The site'}: {each.message}" for each in blockers),
                ]
            )
        )
        self.blockers = blockers


def plan_build(
    job: Job,
    account: Account,
    *,
    plan: str | None = None,
    schedule: str | None = None,
    overwrite: bool = False,
) -> BuildPlan:
    """Checks the site and the account, and writes nothing."""
    wanted = preview(job, app_id=account.app_id, plan=plan, schedule=schedule)
    made = _ledger(job, account).site(job.session.scope[0].root)
    with CrawlerApi(account) as api:
        return _plan(job, account, api, made, wanted, overwrite)


def build(
    job: Job,
    account: Account,
    *,
    blueprint_version: int | None = None,
    plan: str | None = None,
    schedule: str | None = None,
    overwrite: bool = False,
) -> BuildResult:
    """To be called only after a person's yes, with the `blueprint_version` that they were shown.

    `overwrite` discards edits that were made at Algolia to our own crawlers and indices.
    """
    version = latest_blueprint(job.store).version if blueprint_version is None else blueprint_version
    try:
        return _build(job, account, version, plan, schedule, overwrite)
    except CrawlerFactoryError as error:
        attempts.note_failure(job, version, str(error))
        raise


def _build(
    job: Job, account: Account, version: int, plan: str | None, schedule: str | None, overwrite: bool
) -> BuildResult:
    ledger, search = _ledger(job, account), SearchApi.of(account)
    with CrawlerApi(account) as api:
        with ledger.locked():
            # Only now, since the blueprint or a schedule may have changed while this waited for the lock.
            wanted = preview(job, app_id=account.app_id, plan=plan, schedule=schedule)
            if version != wanted.blueprint_version:
                raise CrawlerFactoryError(
                    "The blueprint has changed since this build was agreed to. Look again."
                )
            made = ledger.site(job.session.scope[0].root)
            agreed = _plan(job, account, api, made, wanted, overwrite)
            if agreed.blockers:
                raise BuildRefusedError(agreed.blockers)
            attempts.note_start(job, account.app_id)
            save_build_settings(
                job, BuildSettings(plan=wanted.forecast.plan, schedule=wanted.forecast.schedule)
            )
            writer, ids = Writer(api, search, ledger, made, job.session.id, overwrite), []
            for crawler in wanted.crawlers:
                writer.write_index(crawler)
                ids.append(writer.write_crawler(crawler))
                what = f"{crawler.name} in {account.app_id}, from version {wanted.blueprint_version}"
                job.audit("built", what)
            key = _search_key(search, made, agreed.findings)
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
        blueprint_version=wanted.blueprint_version,
        built_at=datetime.now(UTC),
        crawlers=built,
        findings=agreed.findings,
        search_key=key,
        snippet=snippet_of(account.app_id, key or KEY_PLACEHOLDER, wanted.crawlers),
    )
    job.store.save(attempts.RESULT, result)
    return result


def last_build(job: Job) -> BuildResult | None:
    return job.store.load(attempts.RESULT, BuildResult)


def _ledger(job: Job, account: Account) -> Ledger:
    return Ledger(job.ports, job.store.ref.tenant, account.app_id)


def _plan(
    job: Job, account: Account, api: CrawlerApi, made: MadeForSite, wanted: Preview, overwrite: bool
) -> BuildPlan:
    if not wanted.crawlers:
        raise CrawlerFactoryError("No category is selected, so there is no crawler to build.")
    survey = AccountSurvey(api, SearchApi.of(account), made, wanted.crawlers)
    survey.check_domains([area.origin for area in job.session.scope])
    survey.check_other_crawlers()
    survey.check_allowance(wanted.forecast.plan)
    survey.check_leftovers()
    steps = [survey.step(crawler, overwrite=overwrite) for crawler in wanted.crawlers]
    return BuildPlan(
        app_id=account.app_id,
        blueprint_version=wanted.blueprint_version,
        steps=steps,
        findings=wanted.findings + survey.findings,
        forecast=wanted.forecast.in_words(),
    )


def _search_key(search: SearchApi, made: MadeForSite, findings: list[Finding]) -> str | None:
    """It covers the indices of earlier builds too, which the site's search box may still be asking."""
    try:
        label = f"Crawler Factory: search {made.site} ({made.mark})"
        return search.search_key(label, list(made.indices))
    except AlgoliaError as error:
        if error.status != 403:
            raise
        message = f"Only an admin key can make keys. Make a search-only one, and replace {KEY_PLACEHOLDER}."
        findings.append(Finding(level="warning", kind="search_key", message=message))
        return None
