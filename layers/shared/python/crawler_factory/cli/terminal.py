"""Live progress and the pre-flight question."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import typer

from crawler_factory.addresses.normalise import host_of
from crawler_factory.cli.text import say
from crawler_factory.deadline import NEVER
from crawler_factory.errors import UsageError
from crawler_factory.job import Job
from crawler_factory.local.runner import Bar
from crawler_factory.models.session import Preflight
from crawler_factory.probe.first_touch import confirm, confirm_unattended
from crawler_factory.wording import counted

LOG_EVERY_SECONDS = 10


@contextmanager
def progress(what: str) -> Iterator[Bar]:
    """A bar on a terminal. In a log, a line now and then."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, Progress, SpinnerColumn, TimeElapsedColumn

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

    def decide(self, job: Job) -> None:
        report, wanted = job.session.preflight, job.session.options.subdomains
        assert report, "set by the probe"
        if job.session.options.job == "discover":
            say(f"Session {job.session.id}: {job.session.scope[0].root}/", *_report_lines(report), "")
        if job.session.answer:
            return confirm_unattended(job, NEVER)
        if not (self.asks and sys.stdin.isatty()):
            return confirm(job, NEVER, subdomains=wanted)
        example = report.sections[0] if report.sections else "/docs"
        while job.session.stage == "confirm":
            answer = _ask(f"Discover all, one sub-tree (type its path, such as {example}), or cancel?", "all")
            if answer.lower() in ("cancel", "c", "no", "n", "q"):
                return job.update("confirm", status="cancelled")
            subtree = None if answer.lower() in ("all", "a", "yes", "y") else answer
            names = wanted
            if report.subdomains and not wanted:
                names = (
                    _ask("Add subdomains? Type their names, all or none.", "none").replace(",", " ").split()
                )
            try:
                confirm(
                    job,
                    NEVER,
                    subtree=subtree,
                    subdomains=[name for name in names if name not in ("none", "no", "n")],
                )
            except UsageError as error:
                say(str(error))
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
