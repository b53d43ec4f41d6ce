"""`crawl`."""

import typer

from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.core.gap import Gap, fold_gaps
from crawler_factory.core.wording import counted
from crawler_factory.crawl import Crawl, Crawled
from crawler_factory.interfaces.cli.exits import Exit
from crawler_factory.interfaces.cli.opening import open_job
from crawler_factory.interfaces.cli.terminal import progress
from crawler_factory.interfaces.cli.text import gap_lines, print_json_lines, printable, say


def crawl(session: str, *, as_json: bool, rate: float | None, limit: int | None) -> None:
    with open_job(session, rate) as job:
        pages = Crawl(job, limit)
        if pages.resumed:
            say("Going on with the crawl that was cut short.")
        gaps: list[Gap] = []
        read = records = 0
        try:
            with progress("Crawling") as bar:
                for page in pages:
                    read, records = read + 1, records + len(page.records)
                    gaps = fold_gaps([*gaps, page.gap]) if page.gap else gaps
                    if as_json:
                        print_json_lines(page.records)
                    elif page.records:
                        print(_line(page))
                    bar(read, pages.expected_pages, counted(records, "record"))
        except KeyboardInterrupt:
            say("", "Stopped, with progress saved. The same command goes on from here.")
            raise
        say(f"{counted(records, 'record')} from {counted(read, 'page')}.", *gap_lines(gaps))
        if lost := sum(gap.count for gap in gaps if gap.incomplete):
            say(f"Lost {counted(lost, 'page')}. Any records from an earlier crawl stay searchable.")
            raise typer.Exit(Exit.INCOMPLETE)
        if read and not records:
            raise CrawlerFactoryError("No page gave a record.")


def _line(page: Crawled) -> str:
    first = page.plain_records()[0]
    title = first.get("title") or (first.get("hierarchy") or {}).get("lvl1") or ""
    return "\t".join(map(printable, (page.url, page.category, counted(len(page.records), "record"), title)))
