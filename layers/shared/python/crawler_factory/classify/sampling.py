"""Reads a section's samples: five from each cell, and more where they disagree or the cell is large."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import zip_longest

from crawler_factory.addresses.kinds import without_index_file
from crawler_factory.cascade.content import bounded
from crawler_factory.classify.samples import Sample
from crawler_factory.classify.sections import ONE_OFFS, SAMPLES, Section
from crawler_factory.deadline import Deadline, OutOfTime
from crawler_factory.fetching.visits import Visit
from crawler_factory.job import Job
from crawler_factory.merge.census import Cell
from crawler_factory.merge.inventory import Inventory
from crawler_factory.merge.tree import Path
from crawler_factory.models.gap import Gap
from crawler_factory.walk.families import UNLISTED
from crawler_factory.walk.looks import Look, look_at

FREE_SAMPLES = 24
"""Pages that the walk has saved cost no request, only the reading."""
SAMPLES_OF_A_MIX = 30
FETCHES_AT_ONCE = 5


@dataclass
class Sampled:
    cell: Cell
    paths: dict[Path, list[str]]
    """The cell's sample, with the translations of a page together."""
    tried: set[Path] = field(default_factory=set)
    samples: dict[Path, Sample] = field(default_factory=dict)
    picked: list[Path] = field(default_factory=list)
    """Those read because a menu names them, which say nothing of how common their kind is."""
    copies: int = 0
    """How many of those tried only lead to another page."""

    @property
    def is_small(self) -> bool:
        return self.cell.is_whole and len(self.paths) <= ONE_OFFS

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
        self.looks: list[Look] = []
        self.cells = [
            Sampled(cell, self._paths_of(cell)) for cell in sorted(section.cells, key=lambda c: -c.count)
        ]

    def run(self) -> None:
        self._read(
            lambda each: ONE_OFFS if self._section.is_top and each.is_small else _usual(each.cell.count)
        )
        self._read(lambda each: (ONE_OFFS if each.is_small else SAMPLES_OF_A_MIX) if each.disagrees else 0)
        self._read_menu_pages()

    def _read_menu_pages(self) -> None:
        """Last, so that they do not stand in for a fair sample."""
        menu = {self._section.tree.path_of(url) for url in self._section.menu}
        for each in self.cells:
            each.picked = [path for path in each.paths if path in menu and path not in each.tried]
            self._take([(each, path) for path in each.picked])

    def _paths_of(self, cell: Cell) -> dict[Path, list[str]]:
        paths: dict[Path, list[str]] = {}
        for url in cell.sample:
            paths.setdefault(self._section.tree.path_of(url), []).append(url)
        for urls in paths.values():
            urls.sort(key=lambda url: (url not in self._free, len(url), url))
        return paths

    def _read(self, wanted: Callable[[Sampled], int]) -> None:
        """Bring each cell up to `wanted` live samples. Cells take turns, so that each gets its first."""
        for _ in range(2):  # The second time makes up for dead pages.
            chosen: list[tuple[Sampled, Path]] = []
            queues = []
            for each in self.cells:
                untried = [path for path in each.paths if path not in each.tried]
                free = [path for path in untried if each.paths[path][0] in self._free]
                free = free[: max(0, max(FREE_SAMPLES, wanted(each)) - len(each.tried))]
                chosen += [(each, path) for path in free]
                # Saved pages are those near the home page, so they cannot stand in for a fair sample.
                missing = wanted(each) - len(each.samples) - (len(free) if each.is_small else len(free) // 2)
                paid = [path for path in untried if each.paths[path][0] not in self._free]
                queues.append([(each, path) for path in paid[: max(0, missing)]])
            turns = [pick for turn in zip_longest(*queues) for pick in turn if pick][: self._requests]
            self._requests -= len(turns)
            self._take(chosen + turns)

    def _take(self, chosen: list[tuple[Sampled, Path]]) -> None:
        with ThreadPoolExecutor(FETCHES_AT_ONCE) as pool:
            visits = pool.map(self._visit, [each.paths[path][0] for each, path in chosen])
            for (each, path), visit in zip(chosen, visits, strict=True):
                each.tried.add(path)
                facts, family = visit.facts, each.cell.family
                if look := look_at(visit, [family]):
                    self.looks.append(look)
                self.gaps += facts.rendering_gaps
                if facts.problem:
                    self.gaps.append(facts.as_gap())
                elif without_index_file(facts.url) != without_index_file(facts.asked):
                    each.copies += 1
                elif (original := facts.original(self._job.scope)) and self._inventory.has(original):
                    each.copies += 1
                    reason = "Pages whose canonical is another page of the site are left out."
                    self.gaps.append(Gap(kind="twin", reason=reason, url=facts.asked))
                elif visit.page:
                    sitemap = None if family == UNLISTED else f"{self._section.tree.area.origin}/{family}"
                    each.samples[path] = Sample.of(facts, visit.page, sitemap)

    def _visit(self, url: str) -> Visit:
        if not (visit := self._job.pages.saved(url)):
            if self._deadline.passed and self._has_fetched:
                raise OutOfTime
            visit = self._job.pages.visit(url)
            self._has_fetched |= visit.facts.is_final
        # Visits queue up to be read, and a huge page's tree takes tens of megabytes.
        return Visit(visit.facts, visit.page and bounded(visit.page))


def _usual(count: int) -> int:
    """Five pages would miss a rare template in a large cell."""
    return SAMPLES if count < 100 else 8 if count < 5000 else 12
