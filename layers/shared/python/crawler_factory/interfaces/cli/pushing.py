"""`push` and `search-box`."""

import sys
from pathlib import Path

import typer

from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.interfaces.cli.building import in_words
from crawler_factory.interfaces.cli.crawling import crawl_if_needed
from crawler_factory.interfaces.cli.exits import Exit
from crawler_factory.interfaces.cli.files import write_files
from crawler_factory.interfaces.cli.opening import open_job
from crawler_factory.interfaces.cli.text import print_json, say
from crawler_factory.services import builds


def push(
    session: str,
    *,
    yes: bool,
    as_json: bool,
    plan: str | None,
    allow_loss: bool,
    publish_private: bool,
    rate: float | None,
) -> None:
    with open_job(session, rate) as job:
        builds.search_account(job)  # Says why, before a long crawl, if there is none.
        has_lost_pages = crawl_if_needed(job, must_be_recent=True)
        pusher = builds.pusher(job, plan, allow_loss=allow_loss, publish_private=publish_private)
        agreed = pusher.plan()
        say(
            *map(in_words, agreed.findings),
            f"Crawl {agreed.crawl}, to the Algolia application {agreed.app_id}, in records:",
        )
        say(
            *(
                (
                    f"  {each.index}: {each.added:,} added, {each.changed:,} changed, "
                    f"{each.removed:,} removed, {each.unchanged:,} unchanged"
                    + (f", {each.kept:,} kept for pages that could not be read" if each.kept else "")
                )
                for each in agreed.changes
            )
        )
        if agreed.blockers:
            raise CrawlerFactoryError("Nothing was pushed.")
        if not (yes or (sys.stdin.isatty() and typer.confirm("Push these?", err=True))):
            raise CrawlerFactoryError("Nothing was pushed. Answer yes, or pass --yes.")
        done = pusher.push(agreed.crawl)
    if as_json:
        print_json(done.model_dump(mode="json"))
    say(*(in_words(finding) for finding in done.findings if finding not in agreed.findings))
    say(f"Pushed. For a search page: crawler-factory search-box {session} --to FOLDER")
    raise typer.Exit(Exit.INCOMPLETE if has_lost_pages else Exit.DONE)


def write_search_box(session: str, folder: Path) -> None:
    job = open_job(session)
    write_files(job, folder, builds.search_box(job))
    say(
        "Put these on your site. To have the search inside a page of your "
        "own, paste the marked part of index.html."
    )
