"""Chooses which pages of each cluster to read, within the site's budget of requests."""

import heapq
from collections import Counter
from typing import NamedTuple

from crawler_factory.classify import Watched, folders_of
from crawler_factory.core.digest import digest
from crawler_factory.core.model import Model
from crawler_factory.discovery.inventory.census import Cluster, shuffled
from crawler_factory.discovery.inventory.site_structure import SiteStructure
from crawler_factory.discovery.inventory.stored import Inventory
from crawler_factory.discovery.inventory.tree import Path, PathTree
from crawler_factory.discovery.walk.budget import requests_left, requests_left_if_unhurried
from crawler_factory.job import Job
from crawler_factory.urls import ANY, without_documents, without_index_file

PAGES_A_TASK = 30
IN_A_FOLDER, IN_A_FOLDER_IF_SAVED = 12, 40
"""Pages of one cluster. Those that the walk has saved cost no request, only the reading."""
AT_THE_TOP, AT_THE_TOP_IF_SAVED = 200, 600
"""Where slugs lie side by side at the top of a site, they are often of several types."""
AT_THE_TOP_BY_SITEMAP = 48
MOST_PAGES = 900
MENU_PAGES = 20
SMALL_SITE = 5000
MUST_BE_SEEN = 8
"""A cluster of this many URLs gets one sample, even past the budget."""
MOST_THAT_MUST_BE_SEEN = 400


class Draw(NamedTuple):
    cluster: int
    urls: list[str]
    """The page to read, then others to try if it is dead."""
    is_fair: bool
    """False if it was at hand or in a menu, and so says nothing of how common its kind is."""


class SamplePlan(Model):
    clusters: list[Cluster]
    trees: list[PathTree]
    tasks: list[list[Draw]]
    is_reduced: bool
    """Whether the site's Crawl-delay left time for fewer samples than it would have had."""

    @property
    def watched(self) -> Watched:
        urls = [url for task in self.tasks for draw in task for url in draw.urls]
        return Watched(
            addresses={*map(without_index_file, urls), *(up for url in urls for up in folders_of(url))},
            cluster_of={
                without_index_file(url): index
                for index, cluster in enumerate(self.clusters)
                if not is_at_the_top(cluster)
                for url in cluster.sample
            },
        )

    @classmethod
    def of(cls, job: Job) -> SamplePlan:
        return job.store.must_load(f"{job.results}/sample-plan", cls)


def plan_samples(job: Job) -> int:
    """Returns the number of tasks."""
    name = f"{job.results}/sample-plan"
    if not (plan := job.store.load(name, SamplePlan)):
        job.store.save(name, plan := _plan(job))
    return len(plan.tasks)


def paths_of(cluster: Cluster, tree: PathTree) -> dict[Path, list[str]]:
    """The cluster's known URLs, with the translations of a page together."""
    paths: dict[Path, list[str]] = {}
    for url in cluster.sample:
        paths.setdefault(tree.path_of(url), []).append(url)
    return paths


def is_at_the_top(cluster: Cluster) -> bool:
    return cluster.steps == (ANY,)


def _plan(job: Job) -> SamplePlan:
    structure, inventory = SiteStructure.of(job), Inventory.of(job)
    clusters, saved = structure.census.clusters, job.pages.digests()
    menu = list(dict.fromkeys(link.url for link in inventory.menu))
    families_at_the_top = Counter(cluster.tree for cluster in clusters if is_at_the_top(cluster))
    queues = []
    for index, cluster in enumerate(clusters):
        tree, caps, in_menu = structure.trees[cluster.tree], (IN_A_FOLDER, IN_A_FOLDER_IF_SAVED), []
        if is_at_the_top(cluster):
            in_menu = _complete(cluster, tree, inventory, menu)
            caps = (
                AT_THE_TOP if families_at_the_top[cluster.tree] == 1 else AT_THE_TOP_BY_SITEMAP,
                AT_THE_TOP_IF_SAVED,
            )
        pages = [
            min(urls, key=lambda url: (digest(url) not in saved, len(url), url))
            for urls in paths_of(cluster, tree).values()
        ]
        queues.append(_Queue(index, cluster, pages, in_menu, saved, *caps))
    budget, unhurried = requests_left(job), requests_left_if_unhurried(job)
    wants_more = _spend(queues, budget, may_overrun=budget == unhurried)
    by_place = sorted((place, draw) for queue in queues for place, draw in enumerate(queue.draws()))
    draws = sorted(draw for _, draw in by_place[: max(MOST_PAGES, len(queues))])
    return SamplePlan(
        clusters=clusters,
        trees=[PathTree(area=tree.area, languages=tree.languages) for tree in structure.trees],
        tasks=[draws[start : start + PAGES_A_TASK] for start in range(0, len(draws), PAGES_A_TASK)],
        is_reduced=wants_more and budget < unhurried,
    )


def _complete(cluster: Cluster, tree: PathTree, inventory: Inventory, menu: list[str]) -> list[str]:
    """Adds to the census's sample all of a small site's URLs, or else the menu's. Returns the menu's."""

    def own(urls: list[str]) -> list[str]:
        inside = [url for url in without_documents(urls) if url.startswith(tree.area.root)]
        return tree.sorter()(inside)[0].get(cluster.steps, [])

    if not cluster.is_whole and inventory.url_count <= SMALL_SITE:
        cluster.sample = shuffled(own(list(inventory.urls({cluster.family}))))[: cluster.count]
    known = set(cluster.sample)
    in_menu = [
        url
        for url in own(menu)[:MENU_PAGES]
        if url in known or (not cluster.is_whole and inventory.has(url, {cluster.family}))
    ]
    cluster.sample += [url for url in in_menu if url not in known]
    return in_menu


class _Queue:
    """One cluster's pages in their shuffled order, and how far into them the fair sample goes."""

    def __init__(
        self,
        index: int,
        cluster: Cluster,
        pages: list[str],
        in_menu: list[str],
        saved: set[str],
        most: int,
        most_if_saved: int,
    ) -> None:
        self.index, self.cluster = index, cluster
        self._pages, self._most, self._most_if_saved = pages, most, most_if_saved
        self._at_hand = {url for url in pages if digest(url) in saved}
        self._in_menu = [url for url in in_menu if url in pages and url not in self._at_hand]
        self.taken = 0
        self._take_saved_pages()

    @property
    def need(self) -> float:
        """How much another request is worth here. Nothing, once it has enough."""
        if self.taken >= min(len(self._pages), self._most):
            return 0
        weight: float = self.cluster.count**0.35 * (4 if is_at_the_top(self.cluster) else 1)
        return weight / (self.taken + 0.1)

    def take(self) -> None:
        """The first page, then those in the menu, then the others."""
        if self.taken and self._in_menu:
            self._at_hand.add(self._in_menu.pop(0))
        else:
            self.taken += 1
        self._take_saved_pages()

    def draws(self) -> list[Draw]:
        rest = self._pages[self.taken :]
        extra = [url for url in rest if url in self._at_hand][: max(0, self._most_if_saved - self.taken)]
        draws = [Draw(self.index, [url], True) for url in self._pages[: self.taken]]
        if draws:
            draws[0].urls.extend([url for url in rest if url not in self._at_hand][:1])
        return draws + [Draw(self.index, [url], False) for url in extra]

    def _take_saved_pages(self) -> None:
        while (
            self.taken < min(len(self._pages), self._most_if_saved)
            and self._pages[self.taken] in self._at_hand
        ):
            self.taken += 1


def _spend(queues: list[_Queue], requests: int, *, may_overrun: bool) -> bool:
    """Each request goes where it is needed most. Returns whether more could have been used."""
    heap = [(-queue.need, queue.index) for queue in queues if queue.need]
    heapq.heapify(heap)
    while heap and requests > 0:
        queue = queues[heapq.heappop(heap)[1]]
        queue.take()
        requests -= 1
        if queue.need:
            heapq.heappush(heap, (-queue.need, queue.index))
    if may_overrun:
        unseen = [queue for queue in queues if not queue.taken and queue.cluster.count >= MUST_BE_SEEN]
        for queue in sorted(unseen, key=lambda queue: -queue.cluster.count)[:MOST_THAT_MUST_BE_SEEN]:
            queue.take()
    return bool(heap)
