"""The latest crawl as files, a part at a time, since an answer on Lambda may have only 6 MB."""

from typing import Annotated, Literal

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.openapi.params import Query

from crawler_factory.interfaces.api.context import Api
from crawler_factory.interfaces.api.errors import answers
from crawler_factory.services import builds, export_part, files_of, zipped

ZIP = "application/zip"


def add_routes(api: Api) -> None:
    responses = answers(None) | {
        200: {"description": "A ZIP file", "content": {ZIP: {"schema": {"type": "string"}}}}
    }

    @api.app.get("/api/sessions/<session>/export", summary="One part of an export", responses=responses)  # type: ignore[arg-type]
    def export(  # type: ignore[no-untyped-def]
        session: str,
        format: Annotated[Literal["jsonl", "parquet", "warc", "markdown"], Query()] = "jsonl",
        part: Annotated[int, Query(ge=1)] = 1,
        since: Annotated[int | None, Query(ge=1, le=10**9)] = None,
    ):
        # With a return type, Powertools would make JSON of the body.
        summary, data = export_part(api.job(session), format, part, since)
        headers = {
            "Content-Disposition": f'attachment; filename="{session}-{format}-{part}.zip"',
            "X-Crawl": str(summary.crawl),
            "X-Parts": str(summary.parts),
        }
        return Response(200, ZIP, data, headers)

    @api.app.get("/api/sessions/<session>/files", summary="The files for git or search", responses=responses)  # type: ignore[arg-type]
    def files(session: str, kind: Annotated[Literal["site", "search-box"], Query()]):  # type: ignore[no-untyped-def]
        with api.job(session) as job:
            data = zipped(files_of(job) if kind == "site" else builds.search_box(job))
        return Response(
            200, ZIP, data, {"Content-Disposition": f'attachment; filename="{session}-{kind}.zip"'}
        )
