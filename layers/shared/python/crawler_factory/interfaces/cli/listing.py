"""`sessions` and `urls`."""

import json
import sys

from crawler_factory.algolia import last_start
from crawler_factory.core.errors import CrawlerFactoryError, UsageError
from crawler_factory.core.session import Session
from crawler_factory.interfaces.cli.opening import open_job, open_ports
from crawler_factory.interfaces.cli.text import print_json, printable, say
from crawler_factory.job import Job, Ports, session_lock
from crawler_factory.runtime.local.ports import TENANT
from crawler_factory.services import status_of
from crawler_factory.storage import newest_first
lazy from crawler_factory.algolia import recorded_standing
lazy from crawler_factory.services import Label, UrlRows, spreadsheet


def list_sessions(*, as_json: bool) -> None:
    ports = open_ports()
    sessions = newest_first(ports.table, TENANT)
    rows = [
        {
            "session": session.id,
            "url": session.url,
            "status": _status(ports, session),
            "job": "rediscover" if session.earlier else session.options.job,
            "algolia_behind": _is_behind(ports, session),
        }
        | session.model_dump(mode="json", include={"stage", "created_at", "url_count", "error"})
        for session in sessions
    ]
    if as_json:
        return print_json(rows)
    if not rows:
        return say("No sessions yet. Start one with: crawler-factory discover example.com")
    print(f"{'Session':<12}{'Started':<18}{'Job':<12}{'Status':<13}{'URLs':>11}  Site")
    for session, row in zip(sessions, rows, strict=True):
        urls = "" if session.url_count is None else f"{session.url_count:,}"
        started = f"{session.created_at.astimezone():%Y-%m-%d %H:%M}"
        print(f"{session.id:<12}{started:<18}{row['job']:<12}{row['status']:<13}{urls:>11}  {session.url}")
    for row in rows:
        if row["algolia_behind"]:
            name = row["session"]
            say(f"Algolia is behind the blueprint of {name}. Mend that with: crawler-factory build {name}")


def _is_behind(ports: Ports, session: Session) -> bool | None:
    """None if it cannot be told, as one damaged session must not hide the others."""
    if not session.blueprint_version:
        return False
    try:
        with Job(ports, TENANT, session.id) as job:
            if not last_start(job):
                return False

            return recorded_standing(job).behind
    except CrawlerFactoryError as error:
        say(f"Session {session.id} could not be compared with Algolia: {error}")
        return None


def _status(ports: Ports, session: Session) -> str:
    if session.status != "discovering":
        return session.status
    return status_of(Job(ports, TENANT, session.id), lambda job: session_lock(job).is_taken)


def list_urls(session: str, *, as_json: bool, as_csv: bool) -> None:

    def rest_of_object(label: Label) -> str:
        return '", ' + json.dumps(label.model_dump(exclude=None if label.menu else {"menu"})).removeprefix(
            "{"
        )

    if as_json and as_csv:
        raise UsageError("Choose one of --csv and --json.")
    rows = UrlRows(open_job(session))
    if as_csv:
        text = spreadsheet.as_csv(rows)
    elif as_json:
        text = rows.text('{"url": "', rest_of_object)
    else:
        text = rows.text("", lambda label: f"\t{printable(label.category or '')}")
    sys.stdout.writelines(text)
