"""The inventory as it is stored: a text file for each partition and family, with a URL a line."""

from collections.abc import Callable, Iterator

from crawler_factory.errors import NotFoundError
from crawler_factory.job import Job
from crawler_factory.merge.families import UNLISTED
from crawler_factory.models.base import Model
from crawler_factory.models.coverage import Coverage
from crawler_factory.models.gap import Gap
from crawler_factory.models.session import Source

SITEMAPS: list[Source] = ["sitemaps"]


class FoundBy(Model):
    urls: dict[str, list[Source]] = {}
    """The sources other than sitemaps, for each URL that has any."""


class Inventory(Model):
    url_count: int
    files: list[tuple[str, str]]
    """The family and the name of each."""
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

    def sources(self, job: Job) -> Callable[[str, str], list[Source]]:
        """A function that says which sources found a URL of a family."""
        others = job.store.load(f"{job.results}/found-by", FoundBy) or FoundBy()
        return lambda url, family: [*([] if family == UNLISTED else SITEMAPS), *others.urls.get(url, ())]

    def texts(self, job: Job) -> Iterator[tuple[str, bytes]]:
        for family, name in self.files:
            yield family, job.store.must_read(name)

    def urls(self, job: Job) -> Iterator[tuple[str, str]]:
        """Each URL with its family."""
        for family, text in self.texts(job):
            for url in text.decode().split():
                yield url, family
