"""A category, its groups of pages, and the routes that lead to them."""

import re
from typing import Literal

from pydantic import Field

from crawler_factory.content import DOCUMENT, RecordField
from crawler_factory.core.errors import UsageError
from crawler_factory.core.model import Model
from crawler_factory.core.verdict import Light, Verdict, light_of
from crawler_factory.extract import Extractor, SearchSettings, Trial
from crawler_factory.urls import Pattern

INDEX_NAME = re.compile(r"[a-z0-9_-]{1,64}")
GENERAL = "other"
"""The key of the category for pages that look like listings or forms, but may have something of their own."""
LEAST_FIELDS = 3


class Route(Model):
    pattern: Pattern
    group: str
    selector: str | None = None
    """What tells this group's pages from others of the same pattern. A leading `!` negates it."""
    families: list[str] = []
    """The families of sitemaps that tell the same, without a look at the page."""
    takes: Literal["pages", "documents", "both"] = "pages"

    @property
    def place(self) -> tuple[Pattern, str]:
        """Routes with the same place are told apart by their selectors."""
        return self.pattern, self.takes

    def overlaps(self, other: Route) -> bool:
        return {self.takes, other.takes} != {"pages", "documents"} and self.pattern.overlaps(other.pattern)


class Group(Model):
    """URLs that share path patterns and a page template."""

    id: str = Field(pattern=r"^[a-z][a-z0-9_.-]*$")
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
    added_fields: list[str] = []
    """Those that a person has given a selector, a constant or a type."""
    fields_off: dict[str, RecordField] = {}
    """Those that a person has switched off."""

    @property
    def test_urls(self) -> list[str]:
        """Pages to test it on, best first: those of its last test, its other samples, then unread ones."""
        tested = [page.url for page in self.trial.pages if page.url in self.samples]
        return list(dict.fromkeys([*tested, *self.samples, *self.unread]))


class Category(Model):
    """The groups of one content type: one crawler and one index."""

    key: str = Field(pattern=r"^[a-z0-9_]+$")
    """Never changes, whatever the category and its index come to be called."""
    name: str
    content_type: str
    index_name: str
    selected: bool
    decided: bool = False
    """Whether a person has said what type it is."""
    groups: list[Group]
    search: SearchSettings = Field(default_factory=SearchSettings)

    @property
    def has_documents(self) -> bool:
        return self.content_type == DOCUMENT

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

    @property
    def layout(self) -> str:
        return self.groups[0].extractor.plan.layout

    def group(self, name: str | None) -> Group:
        found = [group for group in self.groups if name in (None, group.id)]
        if len(found) != 1:
            raise UsageError(
                f"Name one group of {self.name}: {', '.join(group.id for group in self.groups)}."
            )
        return found[0]

    def lacks(self, *, may_go_untested: bool = False) -> list[str]:
        """What keeps it from being ready. For a site that refuses us, Algolia's own test has to do."""
        tests = [page for group in self.groups for page in group.trial.pages]
        fields = {
            name for page in tests for name, value in (page.record or {}).items() if value and name != "part"
        }
        failed = [page for page in tests if page.problem]
        if 2 * len(failed) < len(tests):  # The odd page is empty, which is no fault of the extractor's.
            failed = [page for page in failed if page.problem not in ("no text", "no title")]
        lacks = [f"its test fails on {page.url}: {page.problem}" for page in failed[:1]]
        if not tests and not (may_go_untested or self.has_documents):
            lacks.append("none of its pages could be read, so its extractor is untested")
        if tests and not lacks and len(fields) < LEAST_FIELDS:
            lacks.append(f"its records have fewer than {LEAST_FIELDS} fields")
        if self.light == "amber" and not self.decided and self.key != GENERAL:
            lacks.append("its type is unsure, so approve it or give it another")
        return lacks
