"""Reading pages for their links: what the survey and the link shards have in common."""

import re

from crawler_factory.addresses.kinds import archive_of, is_asset, is_document, without_index_file
from crawler_factory.addresses.normalise import origin_of
from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.visits import Facts, Visit
from crawler_factory.job import Job
from crawler_factory.models.base import Model
from crawler_factory.models.gap import Gap, fold_gaps
from crawler_factory.pages.links import links_on, next_page
from crawler_factory.walk.traps import trap_behind

FOLDER = "sightings"
_LAST_NUMBER = re.compile(r"(?:[/_-]p?|[?&]\w+=)\d{1,4}(?:/|\.html)?$")


class Sightings(Model):
    """The pages that were read, and the URLs in scope that they link to."""

    pages: list[Facts] = []
    linked: set[str] = set()
    archived: set[str] = set()
    """Linked from a page of a paginated archive."""
    later_pages: dict[str, str] = {}
    """The second and later pages of paginated archives, each with the archive that it is of."""
    gaps: list[Gap] = []

    def add(self, job: Job, visit: Visit) -> list[str]:
        """Take note of a visit, and return the pages that it leads to."""
        facts, scope = visit.facts, job.scope
        self.pages.append(facts)
        if facts.problem and facts.cause != "robots":
            self.gaps.append(facts.as_gap())
        self.gaps += facts.rendering_gaps
        if visit.page is None or not scope.on_site(facts.url):
            return []
        if visit.page.is_cut:
            reason = "It nests too deeply to be read to its end, so that links may have been missed."
            self.gaps.append(Gap(kind="cut", reason=reason, url=facts.url))
        targets = [facts.refresh, facts.canonical, *([] if facts.nofollow else links_on(visit.page))]
        links = []
        for url in dict.fromkeys(scope.admit(target) for target in targets if target):
            if url is None or url == facts.url or is_asset(url) or not _allowed(job, url):
                continue
            if trap := trap_behind(url, facts.url):
                self.gaps.append(trap)
            else:
                links.append(url)
        self.linked.update(links)
        self.later_pages |= {url: archive for url in links if (archive := archive_of(url))}
        if (following := next_page(visit.page)) in links and (
            archive := _numbered_from(facts.url, following)
        ):
            self.later_pages.setdefault(following, archive)
        if not self.later_pages.keys().isdisjoint([facts.url, *links]):
            self.archived.update(links)
        return [url for url in links if not is_document(url)]

    def save(self, job: Job, name: str) -> None:
        self.gaps = fold_gaps(self.gaps)
        job.store.save(f"{FOLDER}/{name}", self)

    @classmethod
    def of_session(cls, job: Job) -> "Sightings":
        everything = cls()
        for name in job.store.names(FOLDER):
            some = job.store.must_load(f"{FOLDER}/{name.removesuffix('.json')}", cls)
            everything.pages += some.pages
            everything.linked |= some.linked
            everything.archived |= some.archived
            everything.later_pages |= some.later_pages
            everything.gaps += some.gaps
        return everything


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
