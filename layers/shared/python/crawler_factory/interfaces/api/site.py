"""What a site's own screens show: its state, its sections, single pages, and its history."""

from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Query

from crawler_factory.core.model import Model
from crawler_factory.interfaces.api.blueprints import ONE
from crawler_factory.interfaces.api.context import Api
from crawler_factory.interfaces.api.errors import answers
from crawler_factory.interfaces.api.views import Edited
from crawler_factory.services import blueprints, deleting, overview, pointing, sections

Address = Annotated[str, Query(max_length=4000)]
Version = Annotated[int, Query(ge=1, le=10**8)]


class Lines(Model):
    lines: list[str]


class Styles(Model):
    css: str


class GoBack(Model):
    version: int
    made_on: int


class Deleted(Model):
    session: str


def add_routes(api: Api) -> None:
    app = api.app

    @app.get(
        f"{ONE}/overview", summary="The site's state, and the next step", responses=answers(overview.Overview)
    )
    def state(session: str) -> overview.Overview:
        with api.job(session) as job:
            return overview.overview_of(job)

    @app.get(f"{ONE}/crawl", summary="The latest crawl's progress", responses=answers(overview.CrawlView))
    def progress(session: str) -> overview.CrawlView:
        return overview.crawl_view(api.job(session), api.launcher)

    @app.get(f"{ONE}/sections", summary="The sections under a path", responses=answers(sections.SiteMap))
    def site_map(session: str, path: Address = "/") -> sections.SiteMap:
        return sections.sections_under(api.job(session), path)

    @app.get(f"{ONE}/page", summary="One page, with its records", responses=answers(pointing.PageView))
    def page(session: str, url: Address) -> pointing.PageView:
        with api.job(session) as job:
            return pointing.view_of(job, url)

    @app.get(f"{ONE}/page-styles", summary="That page's style sheets", responses=answers(Styles))
    def styles(session: str, url: Address) -> Styles:
        with api.job(session) as job:
            return Styles(css=pointing.styles_of(job, url))

    @app.get(
        f"{ONE}/selector", summary="A selector for one of its elements", responses=answers(pointing.Proposal)
    )
    def selector(session: str, url: Address, element: Annotated[int, Query(ge=0)]) -> pointing.Proposal:
        with api.job(session) as job:
            return pointing.propose(job, url, element)

    @app.get(f"{ONE}/diff", summary="What a version changed", responses=answers(Lines))
    def diff(
        session: str, version: Version, since: Annotated[int | None, Query(ge=1, le=10**8)] = None
    ) -> Lines:
        return Lines(lines=blueprints.changes_in(api.job(session), version, since))

    @app.post(f"{ONE}/go-back", summary="Make a new version like an earlier one", responses=answers(Edited))
    def go_back(session: str, body: GoBack) -> Edited:
        with api.job(session) as job:
            outcome = blueprints.go_back(job, body.version, body.made_on)
        return Edited(**dict(outcome.summary), change=outcome.change)

    @app.delete(ONE, summary="Delete the session, but nothing at Algolia", responses=answers(Deleted))
    def delete(session: str) -> Deleted:
        deleting.delete_session(api.job(session), api.launcher, api.cache)
        return Deleted(session=session)
