"""The tenant's Algolia account, and run control for its crawlers."""

from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Query

from crawler_factory.algolia import (
    Account,
    CrawlerPage,
    CrawlerSettings,
    CrawlerStatus,
    Extracted,
    NoAccountError,
    RunControl,
    SortedBy,
    State,
    account_of,
    editor_source,
    save_account,
)
from crawler_factory.interfaces.api.context import Api
from crawler_factory.interfaces.api.errors import answers
from crawler_factory.interfaces.api.views import (
    AccountView,
    BulkAction,
    Config,
    Deletion,
    Indices,
    Keys,
    Logs,
    OneUrl,
    Outcomes,
    Schedule,
    UrlStats,
)
from crawler_factory.services import builds

ONE = "/api/crawlers/<crawler>"


def add_routes(api: Api) -> None:
    app = api.app

    def control() -> RunControl:
        return builds.run_control(api.ports, api.tenant)

    @app.get("/api/account", summary="Whether Algolia is connected", responses=answers(AccountView))
    def account() -> AccountView:
        try:
            found = account_of(api.ports, api.tenant)
        except NoAccountError:
            return AccountView(app_id=None)
        return AccountView(app_id=found.app_id, is_stand_in=bool(found.stand_in_url))

    @app.put("/api/account", summary="Store the tenant's Algolia keys", responses=answers(AccountView))
    def connect(body: Keys) -> AccountView:
        save_account(api.ports, api.tenant, Account.of(**body.model_dump()))
        return account()

    @app.get("/api/crawlers", summary="List the account's crawlers", responses=answers(CrawlerPage))
    def list_crawlers(
        page: Annotated[int, Query(ge=1)] = 1,
        per_page: Annotated[int, Query(ge=1, le=100)] = 20,
        name: Annotated[str, Query()] = "",
        state: Annotated[State | None, Query()] = None,
        sort: Annotated[SortedBy, Query()] = "name",
        descending: Annotated[bool, Query()] = False,
    ) -> CrawlerPage:
        with control() as crawlers:
            return crawlers.page(page, per_page, name=name, state=state, sort=sort, descending=descending)

    @app.post(
        "/api/crawler-actions", summary="Crawl, pause, resume, stop or re-crawl", responses=answers(Outcomes)
    )
    def act(body: BulkAction) -> Outcomes:
        with control() as crawlers:
            return Outcomes(outcomes=crawlers.act(body.action, body.crawlers))

    @app.post(
        "/api/crawler-deletions", summary="Delete, with a typed confirmation", responses=answers(Outcomes)
    )
    def delete(body: Deletion) -> Outcomes:
        with control() as crawlers:
            return Outcomes(
                outcomes=crawlers.delete(body.crawlers, body.typed, with_indices=body.with_indices)
            )

    @app.get(ONE, summary="A crawler's run state", responses=answers(CrawlerStatus))
    def status(crawler: str) -> CrawlerStatus:
        with control() as crawlers:
            return crawlers.status(crawler)

    @app.get(f"{ONE}/config", summary="Its config", responses=answers(Config))
    def config(crawler: str) -> Config:
        with control() as crawlers:
            found = crawlers.config(crawler)
        return Config(config=found, editor_source=editor_source(found))

    @app.get(f"{ONE}/stats", summary="Its URLs, counted by outcome", responses=answers(UrlStats))
    def stats(crawler: str) -> UrlStats:
        with control() as crawlers:
            return UrlStats(stats=crawlers.url_stats(crawler))

    @app.get(f"{ONE}/logs", summary="Its latest crawls", responses=answers(Logs))
    def logs(crawler: str) -> Logs:
        with control() as crawlers:
            return Logs(logs=crawlers.logs(crawler))

    @app.post(f"{ONE}/tests", summary="Have Algolia extract one URL", responses=answers(Extracted))
    def test(crawler: str, body: OneUrl) -> Extracted:
        with control() as crawlers:
            return crawlers.test(crawler, body.url)

    @app.put(f"{ONE}/schedule", summary="Set its schedule", responses=answers(Schedule))
    def schedule(crawler: str, body: Schedule) -> Schedule:
        with control() as crawlers:
            crawlers.set_schedule(crawler, body.schedule)
        return body

    @app.put(f"{ONE}/settings", summary="Change its settings", responses=answers(CrawlerSettings))
    def settings(crawler: str, body: CrawlerSettings) -> CrawlerSettings:
        with control() as crawlers:
            crawlers.set_settings(crawler, body)
        return body

    @app.get(f"{ONE}/indices", summary="Its indices, and what their records have", responses=answers(Indices))
    def indices(crawler: str) -> Indices:
        with control() as crawlers:
            return Indices(indices=crawlers.indices(crawler))
