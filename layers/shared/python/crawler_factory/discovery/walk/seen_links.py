"""Reading pages for their links: what the survey and the link shards have in common."""

import re

from crawler_factory.content import Page, links_on, next_page
from crawler_factory.core.gap import Gap, fold_gaps
from crawler_factory.core.model import Model
from crawler_factory.discovery.walk.session_ids import without_session_ids
from crawler_factory.discovery.walk.traps import trap_behind
from crawler_factory.fetching import FetchError, FetchResult, Visit
from crawler_factory.job import Job
from crawler_factory.urls import archive_of, is_asset, is_document, origin_of, without_index_file

HASH_ROUTES = 2
FOLDER = "sightings"
_LAST_NUMBER = re.compile(r"(?:[/_-]p?|[?&]\w+=)\d{1,4}(?:/|\.html)?$")


class SeenLinks(Model):
    """The pages that were read, and the URLs in scope that they link to."""

    pages: list[FetchResult] = []
    linked: set[str] = set()
    archived: set[str] = set()
    """Linked from a page of a paginated archive."""
    later_pages: dict[str, str] = {}
    """The second and later pages of paginated archives, each with the archive that it is of."""
    gaps: list[Gap] = []

    def add(self, job: Job, visit: Visit) -> list[str]:
        """Take note of a visit, and return the pages that it leads to."""
        result, scope = visit.result, job.scope
        self.pages.append(result)
        self.gaps += [gap for gap in result.gaps if gap.kind != "robots"]
        if not (visit.page and visit.html and scope.on_site(result.url)):
            return []
        if visit.page.is_cut:
            self.gaps.append(Gap(kind="cut", url=result.url))
        targets = [result.destination, visit.html.canonical]
        if not visit.html.nofollow:
            on_the_site = [link for link in links_on(visit.page) if scope.on_site(link)]
            plain, names = without_session_ids(job, visit.page, on_the_site)
            self.gaps += [
                Gap(kind="view", case="session_id", about=name, url=result.url, pattern=name)
                for name in names
            ]
            targets += plain
        self.gaps += _hash_routes(visit.page)
        links = []
        for url in dict.fromkeys(scope.admit(target) for target in targets if target):
            if url is None or url == result.url or is_asset(url) or not _allowed(job, url):
                continue
            if trap := trap_behind(url, result.url):
                self.gaps.append(trap)
            else:
                links.append(url)
        self.linked.update(links)
        self.later_pages |= {url: archive for url in links if (archive := archive_of(url))}
        if (following := next_page(visit.page)) in links and (
            archive := _numbered_from(result.url, following)
        ):
            self.later_pages.setdefault(following, archive)
        if not self.later_pages.keys().isdisjoint([result.url, *links]):
            self.archived.update(links)
        return [url for url in links if not is_document(url)]

    def save(self, job: Job, name: str) -> None:
        self.gaps = fold_gaps(self.gaps)
        job.store.save(f"{FOLDER}/{name}", self)

    @classmethod
    def of_session(cls, job: Job) -> SeenLinks:
        everything = cls()
        for name in job.store.names(FOLDER):
            some = job.store.must_load(f"{FOLDER}/{name.removesuffix('.json')}", cls)
            everything.pages += some.pages
            everything.linked |= some.linked
            everything.archived |= some.archived
            everything.later_pages |= some.later_pages
            everything.gaps += some.gaps
        return everything


def _hash_routes(page: Page) -> list[Gap]:
    """A lone `#!` or `#/` is only a button."""
    links = page.tree.css('a[href^="#/"], a[href^="#!"], a[href^="/#/"], a[href^="/#!"]')
    routes = {route for link in links if (route := (link.attrs.get("href") or "").lstrip("/#!"))}
    return [Gap(kind="hash_routes", url=page.url, count=len(routes))] if len(routes) >= HASH_ROUTES else []


def _numbered_from(url: str, following: str) -> str | None:
    """The archive, if the next page is this one with a number on the end, as /news/2 is of /news."""
    archive = without_index_file(_LAST_NUMBER.sub("", following))
    return (
        archive if archive != following and archive == without_index_file(_LAST_NUMBER.sub("", url)) else None
    )


def _allowed(job: Job, url: str) -> bool:
    try:
        return job.fetcher.robots(origin_of(url)).allows(url)
    except FetchError:
        return False
