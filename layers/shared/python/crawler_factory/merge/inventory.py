"""The inventory as it is stored: a text file for each partition and family, with a URL a line."""

from collections.abc import Container, Iterator
from itertools import chain

from crawler_factory.errors import NotFoundError
from crawler_factory.job import Job
from crawler_factory.merge.families import UNLISTED
from crawler_factory.models.base import Model
from crawler_factory.models.coverage import Coverage
from crawler_factory.models.gap import Gap
from crawler_factory.models.session import Source
from crawler_factory.pages.links import MenuLink
from crawler_factory.walk.parts import bucket_of, buckets_of

SITEMAPS: list[Source] = ["sitemaps"]


class FoundBy(Model):
    urls: dict[str, list[Source]] = {}
    """The sources other than sitemaps, for each URL that has any."""
    twins: list[str] = []
    """Other spellings of inventory URLs, which links lead to and which name no canonical."""
    menu: list[MenuLink] = []
    """The links in the home page's navigation and footer."""

    @classmethod
    def of(cls, job: Job) -> "FoundBy":
        return job.store.must_load(f"{job.results}/found-by", cls)

    def sources(self, url: str, family: str) -> list[Source]:
        return [*([] if family == UNLISTED else SITEMAPS), *self.urls.get(url, ())]


class Inventory(Model):
    url_count: int
    partitions: list[list[tuple[str, str]]]
    """For each, the family and the name of its files."""
    paused: bool
    coverage: Coverage
    gaps: list[Gap]

    @classmethod
    def of(cls, job: Job) -> "Inventory":
        if inventory := job.store.load(f"{job.results}/inventory", cls):
            return inventory
        name = job.session.id
        raise NotFoundError(
            f"Session {name} has no inventory yet. `crawler-factory resume {name}` goes on with it."
        )

    def has(self, job: Job, url: str) -> bool:
        """With a trailing slash or without."""
        count, stem = len(self.partitions), url.removesuffix("/")
        files = next(
            files for index, files in enumerate(self.partitions) if bucket_of(url) in buckets_of(index, count)
        )
        texts = (b"\n" + job.store.must_read(name) for _, name in files)
        return any(f"\n{stem}{slash}\n".encode() in text for text in texts for slash in ("", "/"))

    def texts(self, job: Job, families: Container[str] | None = None) -> Iterator[tuple[str, bytes]]:
        for family, name in chain.from_iterable(self.partitions):
            if families is None or family in families:
                yield family, job.store.must_read(name)

    def urls(self, job: Job, families: Container[str] | None = None) -> Iterator[tuple[str, str]]:
        """Each URL with its family."""
        for family, text in self.texts(job, families):
            for url in text.decode().split():
                yield url, family
