"""Finds the pages that the site has gained since its walk, in its sitemaps and on its lists."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import cached_property

from crawler_factory.blueprint import Blueprint
from crawler_factory.core.deadline import Deadline, OutOfTime
from crawler_factory.core.gap import Gap, fold_gaps
from crawler_factory.core.model import Model
from crawler_factory.crawl.page_links import LinkReader
from crawler_factory.crawl.saved import CrawlState
from crawler_factory.crawl.selection import Selection
from crawler_factory.discovery import Inventory, listed_in, tool_behind
from crawler_factory.fetching import AT_ONCE, FetchError, visit
from crawler_factory.job import Job
from crawler_factory.urls import archive_of, is_asset, is_document, origin_of, without_index_file

WALK_SERVES = timedelta(hours=1)
MOST_LISTS = 100
ROOM_FOR_SITEMAPS = 200
"""Beyond twice those of the walk, which stops an index that makes up further indexes."""


class NewPages(Model):
    """A search for them, as far as it has got."""

    sitemaps: list[str] = []
    sitemaps_read: int = 0
    most_sitemaps: int = 0
    lists: list[str] = []
    """Those that are still to be read."""
    urls: set[str] = set()
    gaps: list[Gap] = []


def new_pages(job: Job, state: CrawlState, blueprint: Blueprint, deadline: Deadline) -> NewPages:
    """Those that a selected category takes. Raises OutOfTime, with its progress saved."""
    if state.limit or state.from_saved or _follows_its_walk(job, state):
        return NewPages()
    name = f"{state.folder}/shards/new-pages"
    found = job.store.load(name, NewPages) or _places_to_look(job, blueprint)
    search = _Search(job, blueprint, found)
    with ThreadPoolExecutor(AT_ONCE) as pool:
        while search.take_a_turn(pool):
            if deadline.passed:
                job.store.save(name, found)
                raise OutOfTime
    return found


def is_worth_following(job: Job, url: str) -> bool:
    """A query that the walk did not keep is most often another view of a page that it did."""
    is_a_view = ("?" in url and not is_document(url)) or archive_of(url) or tool_behind(url)
    return not (is_a_view or is_asset(url)) and job.fetcher.robots(origin_of(url)).allows(url)


def _follows_its_walk(job: Job, state: CrawlState) -> bool:
    walked = job.sibling(job.session.inventory_from).session
    is_recent = datetime.now(UTC) - (walked.finished_at or walked.created_at) < WALK_SERVES
    return is_recent and not (state.base or walked.from_folder)


def _places_to_look(job: Job, blueprint: Blueprint) -> NewPages:
    walked = [
        shard
        for shard in job.sibling(job.session.inventory_from).store.shards.all("sitemap-")
        if shard.state == "done"
    ]
    sitemaps = [shard.urls[0] for shard in walked if shard.depth == 1]
    sitemaps += [url for files in blueprint.sitemaps.values() for url in files]
    lists = {
        url
        for category, group in blueprint.owners().values()
        if category.content_type == "listing" and not category.selected
        for url in (*group.samples, *group.unread)
    }
    return NewPages(
        sitemaps=list(dict.fromkeys(sitemaps)),
        most_sitemaps=2 * (len(walked) + len(sitemaps)) + ROOM_FOR_SITEMAPS,
        # A section's front page has its newest items, and the shortest address.
        lists=[] if blueprint.sitemaps else sorted(lists, key=lambda url: (len(url), url))[:MOST_LISTS],
    )


class _Search:
    def __init__(self, job: Job, blueprint: Blueprint, found: NewPages) -> None:
        self._job, self._found, self._selection = job, found, Selection(blueprint)
        self._links, self._sitemaps = LinkReader(job.scope), set(found.sitemaps)

    def take_a_turn(self, pool: ThreadPoolExecutor) -> bool:
        """False if nothing was left to read."""
        found = self._found
        sitemaps = found.sitemaps[found.sitemaps_read : found.most_sitemaps][:AT_ONCE]
        lists, found.lists = found.lists[:AT_ONCE], found.lists[AT_ONCE:]
        if not (sitemaps or lists):
            return False
        known = self._known
        for children in pool.map(lambda url: self._read_sitemap(url, known), sitemaps):
            found.sitemaps += [url for url in dict.fromkeys(children) if url not in self._sitemaps]
            self._sitemaps.update(children)
        for links in pool.map(self._links_on, lists):
            found.urls.update(url for url in self._new(links, known) if is_worth_following(self._job, url))
        found.sitemaps_read += len(sitemaps)
        found.gaps = fold_gaps(found.gaps)
        return True

    @cached_property
    def _known(self) -> set[int]:
        """Hashes, which take a third of the room."""
        return {hash(without_index_file(url)) for url in Inventory.of(self._job).urls()}

    def _new(self, urls: list[str], known: set[int]) -> list[str]:
        unknown = (url for url in urls if hash(without_index_file(url)) not in known)
        return list(filter(self._selection.groups_of, unknown))

    def _read_sitemap(self, url: str, known: set[int]) -> list[str]:
        """Returns the sitemaps that it lists."""
        children: list[str] = []
        try:
            for listed in listed_in(self._job, url):
                self._found.urls.update(self._new(listed.pages, known))
                children += listed.sitemaps
        except FetchError as error:
            self._found.gaps.append(Gap(kind="sitemap", case="unread", detail=str(error), url=url))
        return children

    def _links_on(self, url: str) -> list[str]:
        seen = visit(self._job.fetcher, url, {})
        if not (seen.page and seen.html) or seen.html.nofollow:
            return []
        in_text, in_menus = self._links.read(seen.page)
        return [*in_text, *in_menus]
