"""The inventory as it is stored: a text file for each partition and family, with a URL a line."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from crawler_factory.content import MenuLink
from crawler_factory.core import advice
from crawler_factory.core.coverage import Coverage
from crawler_factory.core.errors import NotFoundError
from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.core.session import Source
from crawler_factory.discovery.walk.families import UNLISTED
from crawler_factory.discovery.walk.parts import bucket_of, partition_of
from crawler_factory.fetching import FetchResult, Html
from crawler_factory.job import Job
from crawler_factory.storage import SessionStore
from crawler_factory.urls import Scope

FILES_KEPT = 4
READ_BYTES = 256 * 1024

Place = tuple[int, int]
"""A file of the inventory, and a byte in it."""


class File(NamedTuple):
    partition: int
    family: str
    name: str


class Stretch(NamedTuple):
    """Neighbouring lines of one file."""

    start: Place
    file: File
    urls: list[str]


class FoundBy(Model):
    """Which of a partition's URLs each source other than the sitemaps led to."""

    urls: dict[Source, set[str]] = {}


class Inventory(Model):
    url_count: int
    partitions: int
    files: list[File]
    paused: bool
    coverage: Coverage
    gaps: list[Gap]
    twins: list[str]
    """Other spellings of its URLs, which links lead to and which name no canonical."""
    menu: list[MenuLink]
    """The links in the home page's navigation and footer."""
    _store: SessionStore
    _folder: str
    _scope: Scope
    _text_of: Callable[[str], bytes]

    @classmethod
    def of(cls, job: Job) -> Inventory:
        walked = job.sibling(job.session.inventory_from)
        if inventory := walked.store.load(f"{walked.results}/inventory", cls):
            inventory._store, inventory._folder = walked.store, walked.results
            inventory._scope = job.scope
            inventory._text_of = lru_cache(FILES_KEPT)(lambda name: b"\n" + walked.store.must_read(name))
            return inventory
        name = job.session.id
        raise NotFoundError(f"Session {name} has no inventory yet.", advice.resume(name))

    def has(self, url: str, families: Container[str] | None = None) -> bool:
        """With a trailing slash or without."""
        return self.spelling_of(url, families) is not None

    def spelling_of(self, url: str, families: Container[str] | None = None) -> str | None:
        """The URL as it is listed, which may differ by a trailing slash."""
        partition, stem = partition_of(bucket_of(url), self.partitions), url.removesuffix("/")
        for file in self.files:
            if file.partition == partition and (families is None or file.family in families):
                text = self._text_of(file.name)
                for spelling in (stem, f"{stem}/"):
                    if f"\n{spelling}\n".encode() in text:
                        return spelling
        return None

    def has_original_of(self, result: FetchResult) -> bool:
        """Whether it is a copy, by its canonical, of a page that we have."""
        original = result.original(self._scope) if isinstance(result, Html) else None
        return original is not None and self.has(original)

    def found_by(self, partition: int) -> dict[Source, set[str]]:
        return self._store.must_load(f"{self._folder}/found-by/{partition}", FoundBy).urls

    def add(self, urls: Iterable[str], name: str, family: str = UNLISTED) -> None:
        """Those that links led to after the walk. Adding under one name twice changes nothing."""
        prefix = f"{self._folder}/added-{name}-"
        if any(file.name.startswith(prefix) for file in self.files):
            return
        by_partition: dict[int, set[str]] = defaultdict(set)
        for url in urls:
            by_partition[partition_of(bucket_of(url), self.partitions)].add(url)
        for partition, wanted in sorted(by_partition.items()):
            for file in [file for file in self.files if file.partition == partition]:
                wanted.difference_update(self.urls_in(file))
            if wanted:
                self.files.append(File(partition, family, f"{prefix}{partition}.txt"))
                self._store.write(self.files[-1].name, "\n".join([*sorted(wanted), ""]).encode())
                sources = self.found_by(partition)
                sources["links"] = sources.get("links", set()) | wanted
                self._store.save(f"{self._folder}/found-by/{partition}", FoundBy(urls=sources))
                self.url_count += len(wanted)
        self._store.save(f"{self._folder}/inventory", self)

    def store_in(self, job: Job, by_family: Mapping[str, Iterable[str]]) -> None:
        """As the inventory of a session that has made no walk of its own."""
        lists: dict[tuple[int, str], list[str]] = defaultdict(list)
        for family, urls in by_family.items():
            for url in urls:
                lists[partition_of(bucket_of(url), self.partitions), family].append(url)
        self.files = [
            File(*key, f"{job.results}/kept-{number}.txt") for number, key in enumerate(sorted(lists))
        ]
        for file in self.files:
            job.store.write(file.name, "\n".join([*lists[file.partition, file.family], ""]).encode())
        for partition in range(self.partitions):
            job.store.save(f"{job.results}/found-by/{partition}", FoundBy())
        job.store.save(f"{job.results}/inventory", self)

    def texts(self, families: Container[str] | None = None) -> Iterator[tuple[str, bytes]]:
        for file in self.files:
            if families is None or file.family in families:
                yield file.family, self._store.must_read(file.name)

    def urls(self, families: Container[str] | None = None) -> Iterator[str]:
        return chain.from_iterable(text.decode().split() for _, text in self.texts(families))

    def urls_in(self, file: File) -> list[str]:
        return self._store.must_read(file.name).decode().split()

    def stretches(self, start: Place = (0, 0)) -> Iterator[Stretch]:
        """Getting to any place is equally quick."""
        first, at = start
        for number, file in enumerate(self.files[first:], first):
            while text := self._store.must_read(file.name, at, at + READ_BYTES).rpartition(b"\n")[0]:
                yield Stretch((number, at), file, text.decode().split("\n"))
                at += len(text) + 1
            at = 0
