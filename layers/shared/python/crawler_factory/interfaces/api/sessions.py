"""Starting, watching and steering a session."""

from typing import Annotated, Literal

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.openapi.params import Header, Query

from crawler_factory.core.session import Answer, Options
from crawler_factory.discovery import parse_seeds
from crawler_factory.interfaces.api.context import Api
from crawler_factory.interfaces.api.errors import answers
from crawler_factory.interfaces.api.views import (
    NewSession,
    Replay,
    SessionPage,
    SessionView,
    ShardPage,
    ShardView,
    WatchedSession,
)
from crawler_factory.job import Job
from crawler_factory.services import sessions
from crawler_factory.storage import newest_first

IdempotencyKey = Annotated[str | None, Header(max_length=200)]
Limit = Annotated[int, Query(ge=1, le=1000)]


def add_routes(api: Api) -> None:
    app = api.app

    def view(job: Job) -> SessionView:
        status = sessions.status_of(job, api.launcher.is_at_work)
        fields = job.session.model_dump(include=set(SessionView.model_fields)) | {"status": status}
        return SessionView(session=job.session.id, failure=sessions.kind_of_failure(job.session), **fields)

    def launched(job: Job) -> Response[SessionView]:
        if job.session.status == "discovering":
            api.launcher.discover(job)
        return Response(202, "application/json", view(job))

    @app.post("/api/sessions", summary="Start a discovery", responses=answers(SessionView, 202))
    def start(body: NewSession, idempotency_key: IdempotencyKey = None) -> Response[SessionView]:
        options = Options(
            rate=body.rate,
            link_seconds=body.link_minutes * 60,
            subdomains=body.subdomains,
            owner_allows_ai=body.allow_ai,
            waits_for_answer=body.confirm_first,
        )
        seeds = parse_seeds(body.seeds, "the seed list") if body.seeds else []
        job = sessions.start(
            api.ports,
            api.tenant,
            body.url,
            options,
            seeds=seeds,
            basic_auth=body.basic_auth,
            headers=body.headers,
            key=idempotency_key,
        )
        return launched(job)

    @app.get(
        "/api/sessions",
        summary="The sessions but re-discoveries, newest first",
        responses=answers(SessionPage),
    )
    def list_sessions(
        limit: Limit = 50,
        offset: Annotated[int, Query(ge=0)] = 0,
        q: Annotated[str, Query(max_length=500)] = "",
    ) -> SessionPage:
        found = [
            each
            for each in newest_first(api.ports.table, api.tenant)
            if not each.earlier and q.lower() in each.url.lower()
        ]
        return SessionPage(
            sessions=[view(api.job(each.id)) for each in found[offset : offset + limit]], total=len(found)
        )

    @app.get("/api/sessions/<session>", summary="Watch a session", responses=answers(WatchedSession))
    def watch(session: str) -> WatchedSession:
        job = api.job(session)
        return WatchedSession(
            **dict(view(job)), progress=job.store.progress(), categories=sessions.categories_so_far(job)
        )

    @app.post(
        "/api/sessions/<session>/confirm",
        summary="Accept the pre-flight report",
        responses=answers(SessionView, 202),
    )
    def confirm(session: str, body: Answer) -> Response[SessionView]:
        sessions.answer(job := api.job(session), body)
        return launched(job)

    @app.post(
        "/api/sessions/<session>/cancel", summary="Stop, keeping the progress", responses=answers(SessionView)
    )
    def cancel(session: str) -> SessionView:
        sessions.cancel(job := api.job(session))
        return view(job)

    @app.post(
        "/api/sessions/<session>/resume",
        summary="Go on where it stopped",
        responses=answers(SessionView, 202),
    )
    def resume(session: str) -> Response[SessionView]:
        job = api.job(session)
        if job.session.status != "discovering":
            sessions.resume(job)
        return launched(job)

    @app.post(
        "/api/sessions/<session>/replay",
        summary="Try failed shards again",
        responses=answers(SessionView, 202),
    )
    def replay(session: str, body: Replay) -> Response[SessionView]:
        sessions.replay(job := api.job(session), body.shards)
        return launched(job)

    @app.get("/api/sessions/<session>/shards", summary="List the shards", responses=answers(ShardPage))
    def shards(
        session: str,
        state: Annotated[Literal["pending", "done", "absent", "failed"] | None, Query()] = None,
        cursor: Annotated[str, Query(pattern=r"^[a-z0-9-]{0,60}$")] = "",
        limit: Limit = 100,
    ) -> ShardPage:
        page, following = sessions.shards_of(api.job(session), state, cursor, limit)
        views = [
            ShardView(
                id=each.id,
                kind=each.kind,
                url=each.urls[0],
                state=each.state,
                url_count=each.url_count,
                gaps=each.all_gaps,
            )
            for each in page
        ]
        return ShardPage(shards=views, next=following)
