"""Reads a section's samples: five from each cluster, and more where they disagree or the cluster is large."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import zip_longest

from crawler_factory.content import bounded
from crawler_factory.core.deadline import Deadline, OutOfTime
from crawler_factory.core.gap import Gap
from crawler_factory.discovery.grouping.samples import Sample
from crawler_factory.discovery.grouping.sections import ONE_OFFS, SAMPLES, Section
from crawler_factory.discovery.inventory.census import Cluster
from crawler_factory.discovery.inventory.stored import Inventory
from crawler_factory.discovery.inventory.tree import Path
from crawler_factory.discovery.outages.fingerprints import Fingerprint, fingerprint_of
from crawler_factory.discovery.walk.families import UNLISTED
from crawler_factory.fetching import Failure, Html, Visit
from crawler_factory.job import Job
from crawler_factory.urls import without_index_file

FREE_SAMPLES = 24
"""Pages that the walk has saved cost no request, only the reading."""
SAMPLES_OF_A_MIX = 30
FETCHES_AT_ONCE = 5


@dataclass
class Sampled:
    cluster: Cluster
    paths: dict[Path, list[str]]
    """The cluster's sample, with the translations of a page together."""
    tried: set[Path] = field(default_factory=set)
    samples: dict[Path, Sample] = field(default_factory=dict)
    picked: list[Path] = field(default_factory=list)
    """Those read because a menu names them, which say nothing of how common their kind is."""
    copies: int = 0
    """How many of those tried only lead to another page."""

    @property
    def is_small(self) -> bool:
        return self.cluster.is_whole and len(self.paths) <= ONE_OFFS

    @property
    def disagrees(self) -> bool:
        return len({sample.reading.content_type for sample in self.samples.values()}) > 1


class Sampler:
    def __init__(self, job: Job, section: Section, deadline: Deadline) -> None:
        self._job = job
        self._section = section
        self._deadline = deadline
        self._requests = section.requests
        self._inventory = Inventory.of(job)
        self._free = set(section.saved)
        self._has_fetched = False
        self.gaps: list[Gap] = []
        self.fingerprints: list[Fingerprint] = []
        self.clusters = [
            Sampled(cluster, self._paths_of(cluster))
            for cluster in sorted(section.clusters, key=lambda c: -c.count)
        ]

    def run(self) -> None:
        self._read(
            lambda each: ONE_OFFS if self._section.is_top and each.is_small else _usual(each.cluster.count)
        )
        self._read(lambda each: (ONE_OFFS if each.is_small else SAMPLES_OF_A_MIX) if each.disagrees else 0)
        self._read_menu_pages()

    def _read_menu_pages(self) -> None:
        """Last, so that they do not stand in for a fair sample."""
        menu = {self._section.tree.path_of(url) for url in self._section.menu}
        for each in self.clusters:
            each.picked = [path for path in each.paths if path in menu and path not in each.tried]
            self._take([(each, path) for path in each.picked])

    def _paths_of(self, cluster: Cluster) -> dict[Path, list[str]]:
        paths: dict[Path, list[str]] = {}
        for url in cluster.sample:
            paths.setdefault(self._section.tree.path_of(url), []).append(url)
        for urls in paths.values():
            urls.sort(key=lambda url: (url not in self._free, len(url), url))
        return paths

    def _read(self, wanted: Callable[[Sampled], int]) -> None:
        """Bring each cluster up to `wanted` live samples. Every cluster gets one before any gets two."""
        for _ in range(2):  # The second time makes up for dead pages.
            chosen: list[tuple[Sampled, Path]] = []
            queues = []
            for each in self.clusters:
                untried = [path for path in each.paths if path not in each.tried]
                free = [path for path in untried if each.paths[path][0] in self._free]
                free = free[: max(0, max(FREE_SAMPLES, wanted(each)) - len(each.tried))]
                chosen += [(each, path) for path in free]
                # Saved pages are those near the home page, so they cannot stand in for a fair sample.
                missing = wanted(each) - len(each.samples) - (len(free) if each.is_small else len(free) // 2)
                paid = [path for path in untried if each.paths[path][0] not in self._free]
                queues.append([(each, path) for path in paid[: max(0, missing)]])
            picks = [pick for row in zip_longest(*queues) for pick in row if pick][: self._requests]
            self._requests -= len(picks)
            self._take(chosen + picks)

    def _take(self, chosen: list[tuple[Sampled, Path]]) -> None:
        with ThreadPoolExecutor(FETCHES_AT_ONCE) as pool:
            visits = pool.map(self._visit, [each.paths[path][0] for each, path in chosen])
            for (each, path), visit in zip(chosen, visits, strict=True):
                each.tried.add(path)
                result, family = visit.result, each.cluster.family
                if fingerprint := fingerprint_of(visit, [family]):
                    self.fingerprints.append(fingerprint)
                self.gaps += result.gaps
                if isinstance(result, Failure):
                    continue
                if without_index_file(result.url) != without_index_file(result.asked):
                    each.copies += 1
                elif self._inventory.has_original_of(result):
                    each.copies += 1
                    self.gaps.append(Gap(kind="twin", case="canonical", url=result.asked))
                elif visit.page and isinstance(result, Html):
                    sitemap = None if family == UNLISTED else f"{self._section.tree.area.origin}/{family}"
                    each.samples[path] = Sample.of(result, visit.page, sitemap)

    def _visit(self, url: str) -> Visit:
        if not (visit := self._job.pages.saved(url)):
            if self._deadline.passed and self._has_fetched:
                raise OutOfTime
            visit = self._job.pages.visit(url)
            self._has_fetched |= visit.result.is_final
        # Visits queue up to be read, and a huge page's tree takes tens of megabytes.
        return Visit(visit.result, visit.page and bounded(visit.page))


def _usual(count: int) -> int:
    """Five pages would miss a rare template in a large cluster."""
    if count < 100:
        return SAMPLES
    return 8 if count < 5000 else 12
