"""The result of a discovery: the categories, with their evidence, patterns and extractors."""

from typing import Literal

from pydantic import Field, field_validator

from crawler_factory.blueprint.category import Category, Group, Route
from crawler_factory.blueprint.decisions import Choice, Decisions
from crawler_factory.core.coverage import Coverage
from crawler_factory.core.errors import UsageError
from crawler_factory.core.gap import Gap
from crawler_factory.core.model import Model
from crawler_factory.core.verdict import SiteType
from crawler_factory.urls import Pattern


class Blueprint(Model):
    """What `review.resolve` makes of a session's findings and a person's decisions."""

    format: Literal[1, 2] = 2
    session: str
    version: int
    site: str
    site_type: SiteType
    languages: list[str]
    path_languages: list[str]
    """Those that are a prefix in its paths, as they are spelt there."""
    version_folders: dict[str, list[Pattern]]
    choice: Choice = Field(default_factory=Choice)
    left_out: list[str] = []
    """Paths whose pages no crawler takes."""
    roots: list[Pattern]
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
    decisions: Decisions = Field(default_factory=Decisions)
    findings: str | None = None
    """The blob that holds the findings. Format 1 kept neither them nor the decisions apart."""

    @field_validator("format")
    @classmethod
    def _is_read_as_the_latest(cls, _stored: int) -> int:
        return 2

    def owners(self) -> dict[str, tuple[Category, Group]]:
        return {group.id: (category, group) for category in self.categories for group in category.groups}

    def with_key(self, key: str) -> Category | None:
        return next((category for category in self.categories if category.key == key), None)

    def category(self, name: str) -> Category:
        for category in self.categories:
            if name.strip().casefold() in (category.name.casefold(), category.key):
                return category
        known = ", ".join(category.name for category in self.categories)
        raise UsageError(f"There is no category {name!r}. There are: {known}.")
