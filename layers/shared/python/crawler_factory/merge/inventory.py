"""The inventory as it is stored: a text file for each partition and family, with a URL a line."""

from collections.abc import Iterator

from crawler_factory.errors import NotFoundError
from crawler_factory.job import Job
from crawler_factory.merge.families import UNLISTED
from crawler_factory.models.base import Model
from crawler_factory.models.coverage import Coverage
from crawler_factory.models.gap import Gap
from crawler_factory.models.session import Source
from crawler_factory.pages.links import MenuLink

SITEMAPS: list[Source] = ["sitemaps"]


class FoundBy(Model):
    urls: dict[str, list[Source]] = {}
    """The sources other than sitemaps, for each URL that has any."""
    menu: list[MenuLink] = []
    """The links in the home page's navigation and footer."""

    @classmethod
    def of(cls, job: Job) -> "FoundBy":
        return job.store.must_load(f"{job.results}/found-by", cls)

    def sources(self, url: str, family: str) -> list[Source]:
        return [*([] if family == UNLISTED else SITEMAPS), *self.urls.get(url, ())]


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

    def texts(self, job: Job) -> Iterator[tuple[str, bytes]]:
        for family, name in self.files:
            yield family, job.store.must_read(name)

    def urls(self, job: Job) -> Iterator[tuple[str, str]]:
        """Each URL with its family."""
        for family, text in self.texts(job):
            for url in text.decode().split():
                yield url, family
