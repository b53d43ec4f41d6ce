"""The third step: searching the text that has already been read. It asks the site for nothing."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from crawler_factory.content import Page, bounded, text_of
from crawler_factory.crawl import batch_names, crawl_state, pages_in
from crawler_factory.job import Job
from crawler_factory.services.report.checklists import Item
from crawler_factory.urls import normalise

QUOTED_AROUND = 70


@dataclass(frozen=True)
class Mention:
    url: str
    quotation: str
    is_external: bool = False


class Mentions:
    """The first mention of each item."""

    def __init__(self, job: Job, items: list[Item], saved_urls: Iterable[str]) -> None:
        self._items = items
        self._found: dict[int, Mention] = {}
        self.searched: set[str] = set()
        for url in saved_urls:
            if (visit := job.pages.saved(url)) and visit.page and job.scope.on_site(visit.page.url):
                self._read_page(job, visit.page)
        for url, text in _crawled_texts(job):
            self._read(url, text)

    def of(self, item: Item) -> Mention | None:
        return self._found.get(id(item))

    def _unfound(self) -> list[Item]:
        return [item for item in self._items if id(item) not in self._found]

    def _read_page(self, job: Job, page: Page) -> None:
        tree = bounded(page).parse()
        tree.strip_tags(["script", "style", "template"])
        # Only in menus: an article's link to somebody else's annual report is not the site's own.
        for link in tree.css("nav a[href], header a[href], footer a[href]"):
            label = text_of(link)
            for item in self._unfound():
                url = item.wording.match(label) and normalise(link.attrs.get("href") or "", page.url)
                if url and not job.scope.on_site(url):
                    self._found[id(item)] = Mention(url, label[:200], is_external=True)
        self._read(page.url, text_of(tree.body))

    def _read(self, url: str, text: str) -> None:
        self.searched.add(url)
        lower = text.lower()
        for item in self._unfound():
            if any(phrase in lower for phrase in item.phrases) and (found := item.wording.search(text)):
                start = max(0, found.start() - QUOTED_AROUND)
                self._found[id(item)] = Mention(url, text[start : found.end() + QUOTED_AROUND].strip())


def _crawled_texts(job: Job) -> Iterator[tuple[str, str]]:
    for run in crawl_state(job.store).runs:
        for batch in batch_names(job.store, run):
            for page in pages_in(job.store, batch):
                for record in page.plain_records():
                    yield page.url, " ".join(str(record.get(field) or "") for field in ("title", "content"))
