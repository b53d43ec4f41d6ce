"""`build`."""

import sys
from pathlib import Path

import typer

from crawler_factory.algolia import (
    APP_ID_PLACEHOLDER,
    BuildRefusedError,
    BuildResult,
    Extracted,
    Finding,
    editor_source,
    preview,
)
from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.core.wording import counted
from crawler_factory.interfaces.cli.files import write_files
from crawler_factory.interfaces.cli.opening import open_job
from crawler_factory.interfaces.cli.text import print_json, printable, say
from crawler_factory.services import builds


def write_configs(session: str, *, as_json: bool, out: Path, plan: str | None, schedule: str | None) -> None:
    job = open_job(session)
    seen = preview(job, plan=plan, schedule=schedule)
    say(*seen.forecast.in_words(), *map(_in_words, seen.findings))
    if as_json:
        return print_json([crawler.model_dump(include={"name", "config"}) for crawler in seen.crawlers])
    files = {f"{crawler.name}.js": editor_source(crawler.config.as_json()) for crawler in seen.crawlers}
    write_files(job, out, files, in_place_of="*.js")
    say(f"Paste each file into a new crawler's editor at Algolia, and fill in {APP_ID_PLACEHOLDER}.")


def create_crawlers(
    session: str, *, yes: bool, as_json: bool, plan: str | None, schedule: str | None, overwrite: bool
) -> None:
    with open_job(session) as job:
        agreed = builds.plan(job, plan=plan, schedule=schedule, overwrite=overwrite)
        if agreed.blockers:
            raise BuildRefusedError(agreed.blockers)
        say(
            *agreed.forecast, *map(_in_words, agreed.findings), f"In the Algolia application {agreed.app_id}:"
        )
        say(*(f"  {step.action} {step.name} {', '.join(step.changes)}".rstrip() for step in agreed.steps))
        if not (yes or (sys.stdin.isatty() and typer.confirm("Build these?", err=True))):
            raise CrawlerFactoryError("Nothing was built. Answer yes, or pass --yes.")
        result = builds.build_now(
            job, agreed.blueprint_version, plan=plan, schedule=schedule, overwrite=overwrite
        )
    if as_json:
        return print_json(result.model_dump(mode="json"))
    print_tests(result)
    say(*(_in_words(finding) for finding in result.findings if finding not in agreed.findings))
    print("\nPaste this where the search box should go:\n", result.snippet, sep="\n")
    say("No crawl has started. Start one with: crawler-factory crawlers crawl NAME")


def print_tests(result: BuildResult) -> None:
    for crawler in result.crawlers:
        print(f"{crawler.name}: {'built' if crawler.passed_test else 'built, but its test gave no records'}")
        for test in crawler.proofs:
            differences = (
                f"; they differ in {', '.join(test.differing_fields)}" if test.differing_fields else ""
            )
            print(
                printable(f"  {test.url}: {_gave(test.algolia)} there, {_gave(test.ours)} here{differences}")
            )


def _gave(side: Extracted | None) -> str:
    return "not read" if side is None else side.problem or counted(side.record_count, "record")


def _in_words(finding: Finding) -> str:
    about = f"{finding.category}: " if finding.category else ""
    where = f" ({finding.url})" if finding.url else ""
    return f"{finding.level.capitalize()}: {about}{finding.message}{where}"
