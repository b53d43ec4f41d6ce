"""Exact counts, and a fair sample, of the URLs at each node of the path tree. Censuses add up."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, zip_longest
from zlib import adler32, crc32

from pydantic import AliasChoices, Field

from crawler_factory.core.model import Model
from crawler_factory.discovery.inventory.tree import Path, PathTree
from crawler_factory.urls import Scope, without_documents

SAMPLE = 200


class Cluster(Model):
    """The URLs at one node that came from one family of sitemaps."""

    tree: int
    steps: Path
    family: str
    count: int
    sample: list[str]
    """In a shuffled order that is always the same. All of them, if there are few."""

    @property
    def is_whole(self) -> bool:
        return len(self.sample) == self.count


class Census(Model):
    clusters: list[Cluster] = Field([], validation_alias=AliasChoices("clusters", "cells"))
    documents: int = 0
    strays: dict[str, list[str]] = {}
    """By family, URLs too rare to have been in the sample that the tree was grown from."""

    def interleaved_samples(self) -> list[str]:
        """One from each cluster, and round again, so that small sections come early."""
        return list(
            filter(None, chain.from_iterable(zip_longest(*(cluster.sample for cluster in self.clusters))))
        )


def shuffled(urls: Iterable[str]) -> list[str]:
    return sorted(urls, key=lambda url: (crc32(url.encode()[::-1]), adler32(url.encode())))


def by_area(trees: list[PathTree], urls: list[str]) -> dict[int, list[str]]:
    if len(trees) == 1:
        return {0: urls}
    scope, places = (
        Scope([tree.area for tree in trees]),
        {tree.area.root: place for place, tree in enumerate(trees)},
    )
    sorted_out = defaultdict(list)
    for url in urls:
        if area := scope.area_of(url):
            sorted_out[places[area.root]].append(url)
    return sorted_out


def take_census(trees: list[PathTree], families: dict[str, list[str]]) -> Census:
    census = Census()
    sorters = [tree.sorter() for tree in trees]
    for family, urls in families.items():
        pages = without_documents(urls)
        census.documents += len(urls) - len(pages)
        for tree, own in by_area(trees, pages).items():
            nodes, strays = sorters[tree](own)
            census.strays.setdefault(family, []).extend(strays)
            for steps, same in nodes.items():
                sample = shuffled(same[:: max(1, len(same) // SAMPLE)])[:SAMPLE]
                census.clusters.append(
                    Cluster(tree=tree, steps=steps, family=family, count=len(same), sample=sample)
                )
    return census


def add_up(censuses: Iterable[Census]) -> Census:
    total = Census()
    clusters: dict[tuple[int, Path, str], Cluster] = {}
    for census in censuses:
        total.documents += census.documents
        for family, urls in census.strays.items():
            total.strays.setdefault(family, []).extend(urls)
        for cluster in census.clusters:
            if (
                known := clusters.setdefault((cluster.tree, cluster.steps, cluster.family), cluster)
            ) is not cluster:
                known.count += cluster.count
                known.sample = shuffled(known.sample + cluster.sample)[:SAMPLE]
    total.clusters = [clusters[key] for key in sorted(clusters)]
    return total
