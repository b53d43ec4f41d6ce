"""A session's evidence report."""

from crawler_factory.core.deadline import Deadline
from crawler_factory.core.model import Model
from crawler_factory.interfaces.api.blueprints import ONE
from crawler_factory.interfaces.api.context import Api
from crawler_factory.interfaces.api.errors import answers
from crawler_factory.services import Manifest, manifest_of
lazy from crawler_factory.services import page_of

PROBING_SECONDS = 15
"""API Gateway waits for 29. Probes are saved, so asking again goes on from where this stopped."""


class ReportPage(Model):
    html: str


def add_routes(api: Api) -> None:
    def gathered(session: str) -> Manifest:
        with api.job(session) as job:
            return manifest_of(job, deadline=Deadline.after(PROBING_SECONDS))

    @api.app.get(f"{ONE}/report", summary="The evidence manifest", responses=answers(Manifest))
    def report(session: str) -> Manifest:
        return gathered(session)

    @api.app.get(f"{ONE}/report-page", summary="The report as one HTML page", responses=answers(ReportPage))
    def report_page(session: str) -> ReportPage:

        return ReportPage(html=page_of(gathered(session)))
