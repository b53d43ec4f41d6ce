"""Live progress and the pre-flight question."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import typer
from pydantic import ValidationError
lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, SpinnerColumn, TimeElapsedColumn

from crawler_factory.core.errors import UsageError
from crawler_factory.core.session import Answer, Preflight
from crawler_factory.core.wording import counted
from crawler_factory.interfaces.cli.text import say
from crawler_factory.job import Job
from crawler_factory.runtime.local.runner import Bar
from crawler_factory.services import sessions
from crawler_factory.urls import host_of

LOG_EVERY_SECONDS = 10


@contextmanager
def progress(what: str) -> Iterator[Bar]:
    """A bar on a terminal. In a log, a line now and then."""
    if sys.stderr.isatty():
        columns = (SpinnerColumn(), what, BarColumn(), "{task.description}", TimeElapsedColumn())
        with Progress(
            *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
        ) as bars:
            task = bars.add_task("", total=None)
            yield lambda done, total, detail="": bars.update(
                task, completed=done, total=total, description=detail
            )
        return
    last = time.monotonic()

    def log(done: int, total: int, detail: str = "") -> None:
        nonlocal last
        if time.monotonic() - last > LOG_EVERY_SECONDS:
            last = time.monotonic()
            say(f"{what}: {done:,} of {total:,}" + (f", {detail}" if detail else ""))

    yield log


@dataclass
class Terminal:
    asks: bool
    progress = staticmethod(progress)

    def before(self, job: Job, stage: str) -> None:
        if stage != "confirm":
            return
        report = job.session.preflight
        assert report, "set by the probe"
        if job.session.options.job == "discover":
            say(f"Session {job.session.id}: {job.session.scope[0].root}/", *_report_lines(report), "")
        if job.session.answer:
            return
        if self.asks and sys.stdin.isatty():
            _ask_about_scope(job, report)
        elif job.session.options.waits_for_answer:  # Started through the API, and resumed here.
            sessions.answer(job, Answer(subdomains=job.session.options.subdomains))


def _ask_about_scope(job: Job, report: Preflight) -> None:
    example = report.sections[0] if report.sections else "/docs"
    wanted = job.session.options.subdomains
    while not job.session.answer:
        typed = _ask(f"Discover all, one sub-tree (type its path, such as {example}), or cancel?", "all")
        if typed.lower() in ("cancel", "c", "no", "n", "q"):
            return sessions.cancel(job)
        subtree = None if typed.lower() in ("all", "a", "yes", "y") else typed
        names = wanted
        if report.subdomains and not wanted:
            names = _ask("Add subdomains? Type their names, all or none.", "none").replace(",", " ").split()
        subdomains = [name for name in names if name not in ("none", "no", "n")]
        try:
            sessions.answer(job, Answer(subtree=subtree, subdomains=subdomains))
        except (UsageError, ValidationError) as error:
            say(str(error) if isinstance(error, UsageError) else "That answer is too long.")
            wanted = []


def _ask(question: str, default: str) -> str:
    return str(typer.prompt(question, default=default, err=True)).strip()


def _report_lines(report: Preflight) -> list[str]:
    kind, urls = report.site_type, report.estimated_urls
    rows = {
        "Site type": f"{kind.name} ({kind.confidence:.2f}): {kind.because}",
        "Sitemaps": f"{report.sitemap_count:,}, {counted(report.sitemap_depth, 'level')} deep"
        if report.sitemap_count
        else "none found, so links will be followed",
        "URLs": "about " + " to ".join(f"{count:,}" for count in dict.fromkeys(urls))
        if urls
        else "not known yet",
        "Languages": ", ".join(report.languages[:20]) or "none declared",
        "Time": " to ".join(dict.fromkeys(map(_duration, report.estimated_seconds)))
        + (f" (robots.txt asks for {report.crawl_delay:g} s between requests)" if report.crawl_delay else ""),
        "Sections": ", ".join(report.sections),
        "Subdomains": ", ".join(map(host_of, report.subdomains)),
    }
    return [f"  {label:<11}{value}" for label, value in rows.items() if value]


def _duration(seconds: int) -> str:
    if seconds < 120:
        return f"{max(1, seconds)} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.0f} h"
