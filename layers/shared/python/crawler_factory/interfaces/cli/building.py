"""`build`."""

import sys
from pathlib import Path

import typer

from crawler_factory.algolia import (
    BuildFinding,
    BuildOptions,
    BuildPlan,
    BuildRefusedError,
    BuildResult,
    Extracted,
    editor_source,
    preview,
)
from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.core.wording import counted
from crawler_factory.interfaces.cli.files import write_files
from crawler_factory.interfaces.cli.text import print_json, printable, say
from crawler_factory.job import Job
from crawler_factory.services import builds

_HINTS = {
    "unchecked": " `crawler-factory check` does that.",
    "one_crawler": " That is --one-crawler.",
    "left_over_index": " `crawler-factory crawlers delete-index` does that.",
    "private": " That is --publish-private.",
    "loss": " That is --allow-loss.",
}


def write_configs(job: Job, options: BuildOptions, out: Path | None, *, as_json: bool) -> None:
    """With no folder `out`, it only says what they come to."""
    seen = preview(job, options)
    say(*seen.forecast.in_words(), *map(in_words, seen.findings))
    if as_json:
        return print_json([crawler.model_dump(include={"name", "config"}) for crawler in seen.crawlers])
    if out:
        files = {f"{crawler.name}.js": editor_source(crawler.config.as_json()) for crawler in seen.crawlers}
        write_files(job, out, files, in_place_of=["*.js"])
        say(
            "Paste each file into a crawler's editor at Algolia, but "
            "keep the appId and apiKey that are there."
        )


def create_crawlers(job: Job, options: BuildOptions, *, yes: bool, as_json: bool) -> None:
    with job:
        agreed = builds.plan(job, options)
        must_be_agreed(agreed, yes=yes)
        result = builds.build_now(job, agreed.blueprint_version, options)
    if as_json:
        return print_json(result.model_dump(mode="json"))
    print_tests(result)
    say(*(in_words(finding) for finding in result.findings if finding not in agreed.findings))
    print("\nPaste this where the search box should go:\n", result.snippet, sep="\n")
    say(f"For a whole search page, with facets: crawler-factory search-box {job.session.id} --to FOLDER")
    say("No crawl has started. Start one with: crawler-factory crawlers crawl NAME")


def must_be_agreed(plan: BuildPlan, *, yes: bool) -> None:
    if plan.blockers:
        raise BuildRefusedError(plan.blockers)
    say(*plan.forecast, *map(in_words, plan.findings), f"In the Algolia application {plan.app_id}:")
    for step in plan.steps:
        say(
            f"  {step.action} {step.name} {', '.join(step.changes)}".rstrip(),
            *(f"    {line}" for line in step.diff),
        )
    if not (yes or (sys.stdin.isatty() and typer.confirm("Build these?", err=True))):
        raise CrawlerFactoryError("Nothing was built. Answer yes, or pass --yes.")


def print_tests(result: BuildResult) -> None:
    for crawler in result.crawlers:
        outcome = "unchanged" if crawler.action == "keep" else "built"
        if not crawler.proofs:
            outcome += ", and not tested, as it takes none of the sample pages"
        elif not crawler.passed_test:
            outcome += ", but its test gave no records"
        print(f"{crawler.name}: {outcome}")
        for test in crawler.proofs:
            differences = (
                f"; they differ in {', '.join(test.differing_fields)}" if test.differing_fields else ""
            )
            print(
                printable(f"  {test.url}: {_gave(test.algolia)} there, {_gave(test.ours)} here{differences}")
            )


def _gave(side: Extracted | None) -> str:
    return "not read" if side is None else side.problem or counted(side.record_count, "record")


def in_words(finding: BuildFinding) -> str:
    about = f"{finding.category}: " if finding.category else ""
    where = f" ({finding.url})" if finding.url else ""
    return f"{finding.level.capitalize()}: {about}{finding.message}{where}{_HINTS.get(finding.kind, '')}"
