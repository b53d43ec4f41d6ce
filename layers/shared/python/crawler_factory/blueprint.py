"""The result of a discovery: the categories, with their evidence, patterns and extractors."""

from typing import Literal

from crawler_factory.extract.extractor import Extractor
from crawler_factory.extract.trial import Trial
from crawler_factory.models.base import Model
from crawler_factory.models.coverage import Coverage
from crawler_factory.models.gap import Gap
from crawler_factory.models.pattern import Pattern
from crawler_factory.models.verdict import Light, SiteType, Verdict, light_of


class Route(Model):
    pattern: Pattern
    group: str
    selector: str | None = None
    """What tells this group's pages from others of the same pattern. A leading `!` negates it."""
    families: list[str] = []
    """The families of sitemaps that tell the same, without a look at the page."""


class Group(Model):
    """URLs that share path patterns and a page template."""

    id: str
    url_count: int
    verdict: Verdict
    samples: list[str]
    """Pages that were read."""
    unread: list[str]
    """Some that were not, which the patterns are checked on."""
    families: list[str]
    extractor: Extractor
    trial: Trial
    held_out: bool
    """Whether the trial ran on pages that the extractor was not learnt from. It cannot with only one."""
    misleading_canonicals: bool = False
    client_rendered: bool = False
    tdm_reserved: bool = False


class Category(Model):
    """The groups of one content type: one crawler and one index."""

    name: str
    content_type: str
    index_name: str
    selected: bool
    groups: list[Group]

    @property
    def url_count(self) -> int:
        return sum(group.url_count for group in self.groups)

    @property
    def confidence(self) -> float:
        weighted = sum(group.verdict.confidence * group.url_count for group in self.groups)
        return round(weighted / max(1, self.url_count), 3)

    @property
    def client_rendered(self) -> bool:
        return any(group.client_rendered for group in self.groups)

    @property
    def light(self) -> Light:
        return light_of(self.confidence)


class Blueprint(Model):
    format: Literal[1] = 1
    session: str
    version: int
    site: str
    site_type: SiteType
    languages: list[str]
    versions: list[str]
    url_count: int
    document_count: int
    paused: bool
    """If so, the site has at least `url_count` URLs."""
    categories: list[Category]
    routes: list[Route]
    """In order: a URL belongs to the first that it matches."""
    sitemaps: dict[str, list[str]]
    """For each family, the sitemaps to give a crawler."""
    coverage: Coverage
    gaps: list[Gap]
    home_client_rendered: bool = False
    """If so, a crawler that follows links finds none without running scripts."""
    reservations: list[str] = []
    agent_slot: dict[str, str] | None = None
    """Kept free for whatever agent is later attached to this site's indices."""

    def owners(self) -> dict[str, tuple[Category, Group]]:
        return {group.id: (category, group) for category in self.categories for group in category.groups}
