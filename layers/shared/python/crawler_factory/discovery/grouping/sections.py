"""Divides the census into sections, each a task, and shares the requests for samples among them."""

import math
from collections import defaultdict

from pydantic import AliasChoices, Field

from crawler_factory.core.model import Model
from crawler_factory.core.shard import digest
from crawler_factory.discovery.inventory.census import Cluster
from crawler_factory.discovery.inventory.site_structure import SiteStructure
from crawler_factory.discovery.inventory.stored import Inventory
from crawler_factory.discovery.inventory.tree import PathTree
from crawler_factory.job import Job
from crawler_factory.urls import ANY, names_in

SITE_REQUESTS = 225
"""What a discovery aims to stay within. A site with many sections takes more: each gets a few."""
LEAST_REQUESTS = 100
SAMPLES = 5
MENU_PAGES = 12
ONE_OFFS = 40
"""Up to this many unlike pages side by side are each judged by themselves."""


class Section(Model):
    """A top-level folder, or the pages at the top that are in none."""

    tree: PathTree
    clusters: list[Cluster] = Field(validation_alias=AliasChoices("clusters", "cells"))
    is_top: bool
    requests: int = 0
    saved: list[str] = []
    """Its sampled URLs that the walk has already fetched."""
    menu: list[str] = []
    """Pages that the site's menus name, at the top among many others."""


def plan_sections(job: Job) -> int:
    """Returns the number of sections."""
    structure = SiteStructure.of(job)
    by_folder: dict[tuple[int, str], list[Cluster]] = defaultdict(list)
    for cluster in structure.census.clusters:
        by_folder[cluster.tree, _folder_of(cluster, structure.trees[cluster.tree])].append(cluster)
    bare = [PathTree(area=tree.area, languages=tree.languages) for tree in structure.trees]
    sections = [
        Section(tree=bare[tree], clusters=clusters, is_top=not folder)
        for (tree, folder), clusters in by_folder.items()
    ]
    if job.store.read(f"{job.results}/sections/{len(sections) - 1}.json", 0, 1) is None:
        saved = job.pages.digests()
        spent = len(saved) + sum(1 for _ in job.store.shards.all("sitemap-"))
        _divide_requests(sections, max(LEAST_REQUESTS, SITE_REQUESTS - spent))
        for index, section in enumerate(sections):
            if section.is_top:
                _add_menu_pages(job, section, structure.trees[section.clusters[0].tree])
            section.saved = [
                url for cluster in section.clusters for url in cluster.sample if digest(url) in saved
            ]
            job.store.save(f"{job.results}/sections/{index}", section)
    return len(sections)


def _add_menu_pages(job: Job, section: Section, tree: PathTree) -> None:
    """Where posts lie at the top, a fair sample would miss the few plain pages among them."""
    crowds = [cluster for cluster in section.clusters if cluster.steps == (ANY,)]
    if len(crowds) != 1 or crowds[0].count <= ONE_OFFS:  # Several sitemaps tell them apart already.
        return
    inventory = Inventory.of(job)
    links = dict.fromkeys(link.url for link in inventory.menu if link.url.startswith(tree.area.root))
    at_the_top = tree.sorter()(list(links))[0].get((ANY,), [])
    section.menu = [url for url in at_the_top[:MENU_PAGES] if inventory.has(url)]
    crowds[0].sample += [url for url in section.menu if url not in crowds[0].sample]


def _folder_of(cluster: Cluster, tree: PathTree) -> str:
    if cluster.steps in ((), (ANY,)):
        return ""
    return (
        cluster.steps[0]
        if tree.root.children[cluster.steps[0]].children or not names_in(cluster.steps[0])
        else ""
    )


def _divide_requests(sections: list[Section], requests: int) -> None:
    """Each gets enough for five samples and its index page. The rest goes where there is most to see."""
    sizes = [sum(cluster.count for cluster in section.clusters) for section in sections]
    for section, size in zip(sections, sizes, strict=True):
        section.requests = min(size, ONE_OFFS if section.is_top else SAMPLES + 1)
    for _ in range(requests - sum(section.requests for section in sections)):
        wants = [
            (math.log(size) * math.sqrt(len(section.clusters)) / section.requests, -index)
            for index, (section, size) in enumerate(zip(sections, sizes, strict=True))
            if section.requests < size
        ]
        if wants:
            sections[-max(wants)[1]].requests += 1
