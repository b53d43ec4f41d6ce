"""What an export says of itself."""

from typing import Literal

from crawler_factory.core.model import Model
from crawler_factory.exports.source import ExportedPage, Source


class Written(Model):
    """What a format's writer reports."""

    pages: int = 0
    to_delete: list[str] = []
    without_response: int = 0
    """Pages that were left out, as the crawl kept only their records."""

    def count_records_of(self, page: ExportedPage, source: Source) -> None:
        """A page that has become shorter has fewer records."""
        self.pages += 1
        if was := source.earlier.get(page.entry.page_url):
            self.to_delete += sorted(set(was.ids) - set(page.entry.ids))


class ExportSummary(Model):
    format: Literal[1] = 1
    kind: str
    session: str
    site: str
    crawl: int
    since: int | None
    parts: int
    """How many answers of the API it takes."""
    pages: int
    deleted: int
    notes: list[str]
