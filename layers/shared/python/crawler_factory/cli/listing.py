"""`sessions` and `urls`."""

import sys

from crawler_factory.cli.opening import open_job, open_ports
from crawler_factory.cli.text import print_json, print_json_lines, say
from crawler_factory.job import Job, Ports
from crawler_factory.local.ports import TENANT
from crawler_factory.local.turns import is_running
from crawler_factory.models.session import Session
from crawler_factory.state.store import sessions_of


def list_sessions(*, as_json: bool) -> None:
    ports = open_ports()
    sessions = sorted(
        sessions_of(ports.table, TENANT).all(), key=lambda session: session.created_at, reverse=True
    )
    rows = [
        {
            "session": session.id,
            "url": session.url,
            "status": _status(ports, session),
            "job": session.options.job,
        }
        | session.model_dump(mode="json", include={"stage", "created_at", "url_count", "error"})
        for session in sessions
    ]
    if as_json:
        return print_json(rows)
    if not rows:
        return say("No sessions yet. Start one with: crawler-factory discover example.com")
    print(f"{'Session':<10}{'Started':<18}{'Status':<13}{'URLs':>11}  Site")
    for session, row in zip(sessions, rows, strict=True):
        urls = "" if session.url_count is None else f"{session.url_count:,}"
        started = f"{session.created_at.astimezone():%Y-%m-%d %H:%M}"
        print(f"{session.id:<10}{started:<18}{row['status']:<13}{urls:>11}  {session.url}")


def _status(ports: Ports, session: Session) -> str:
    abandoned = session.status == "discovering" and not is_running(Job(ports, TENANT, session.id))
    return "interrupted" if abandoned else session.status


def list_urls(session: str, *, as_json: bool) -> None:
    from crawler_factory.url_rows import url_rows

    rows = (row for _, row in url_rows(open_job(session)))
    if as_json:
        print_json_lines(rows)
    else:
        sys.stdout.writelines(f"{row['url']}\t{row['category'] or ''}\n" for row in rows)
