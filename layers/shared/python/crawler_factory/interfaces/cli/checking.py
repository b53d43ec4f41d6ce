"""`check`."""

from collections.abc import Iterator
from pathlib import Path

import typer

from crawler_factory.check import OWN, read_queries
from crawler_factory.core.settings import Settings
from crawler_factory.core.wording import counted
from crawler_factory.crawl import CheckReport, Mend, Score, SearchTest
from crawler_factory.interfaces.cli.crawling import crawl_if_needed
from crawler_factory.interfaces.cli.exits import Exit
from crawler_factory.interfaces.cli.opening import open_job, save_to_folder
from crawler_factory.interfaces.cli.text import finding_lines, print_json, printable, say
from crawler_factory.services import checking

MISSES_SHOWN = 10


def check(
    session: str,
    *,
    as_json: bool,
    rate: float | None,
    fix: bool,
    queries: Path | None,
    floor: float | None,
    live: bool,
) -> None:
    with open_job(session, rate) as job:
        own = read_queries(queries, job.session.scope[0].root + "/") if queries else []
        has_lost_pages, version = crawl_if_needed(job), job.session.blueprint_version
        if mends := checking.mend(job) if fix else []:
            save_to_folder(job, session)
            say(
                f"The blueprint is now version {version + 1}. To undo that: "
                f"crawler-factory review {session} go-back {version}"
            )
            has_lost_pages = crawl_if_needed(job)
        elif fix:
            say("Nothing that was learnt again made the check better, so nothing has changed.")
        report = checking.check_crawl(
            job, Settings.from_environment().cache, own_queries=own, live=live, mends=mends
        )
    if as_json:
        print_json(report.model_dump(mode="json"))
    else:
        print(*map(printable, _lines(report, session)), sep="\n")
    score = report.search and (report.search.kinds[OWN] if own else report.search)
    if is_below := floor is not None and ((score and score.first) or 0) < floor:
        say(f"The right page came first less often than the floor of {floor:g}.")
    if report.serious or is_below or has_lost_pages:
        raise typer.Exit(Exit.INCOMPLETE)


def _lines(report: CheckReport, session: str) -> Iterator[str]:
    for mend in report.mends:
        yield from _mend_lines(mend)
    found = (
        f"{counted(len(report.findings), 'finding')}, {len(report.serious)} serious"
        if report.findings
        else "no fault was found"
    )
    yield f"Checked {counted(report.pages, 'page')} of crawl {report.crawl}: {found}."
    for finding in report.findings:
        yield from ("", *finding_lines(finding, session))
    if report.search and report.search.queries:
        yield from _search_lines(report.search)


def _mend_lines(mend: Mend) -> Iterator[str]:
    yield (
        f"{mend.category} ({mend.group}). {mend.change} Faults in its sample: "
        f"{mend.faults_before}, and now {mend.faults_after}."
    )
    yield f"  {mend.url}"
    for name in mend.before | mend.after:
        if mend.before.get(name) != mend.after.get(name):
            yield from (f"  - {name}: {mend.before.get(name, '')}", f"  + {name}: {mend.after.get(name, '')}")
    yield ""


def _search_lines(test: SearchTest) -> Iterator[str]:
    where = "at Algolia" if test.where == "algolia" else "here"
    yield ""
    yield f"Search, {where}: the right page came first for {test.first:.0%} of {test.queries} queries."
    yield f"  {_shares(test.kinds)}"
    if test.without_link_text:
        yield f"  Without link text, as from Algolia's crawler: {_shares(test.without_link_text)}"
    for miss in sorted(test.misses, key=lambda miss: (miss.kind != OWN, miss.kind == "link"))[:MISSES_SHOWN]:
        yield f'  - "{miss.query}" should find {miss.expected}. {miss.cause}'


def _shares(kinds: dict[str, Score]) -> str:
    return ", ".join(f"{kind} {score.first:.0%} of {score.queries}" for kind, score in kinds.items())
