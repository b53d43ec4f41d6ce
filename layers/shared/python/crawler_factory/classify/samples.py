"""One sampled page, boiled down to what grouping needs of it."""

import re

from crawler_factory.addresses.kinds import INDEX_NAME, without_index_file
from crawler_factory.addresses.normalise import path_of
from crawler_factory.addresses.scope import Scope
from crawler_factory.cascade import Reading, read_page
from crawler_factory.cascade.content import Content, text_of
from crawler_factory.content_types import content_types
from crawler_factory.fetching.visits import Visit
from crawler_factory.models.base import Model
from crawler_factory.models.verdict import Vote
from crawler_factory.pages.page import Page

SAME_TEMPLATE = 0.45
LINKS_IN_AN_INDEX = 0.25
_FRAME = ", ".join("body" + " > *" * depth for depth in range(6))
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z_-]{1,40}")


class Sample(Model):
    url: str
    reading: Reading
    template: frozenset[str]
    """The classes and ids of the page's outer elements."""
    marks: frozenset[str]
    """Selectors that the page matches, of the kind that may tell one type of page from another."""
    indexable: bool
    misleading_canonical: bool

    @classmethod
    def of(cls, visit: Visit, page: Page, sitemap: str | None, scope: Scope) -> "Sample":
        return cls(
            url=visit.facts.asked,
            reading=_generated_index(page) or read_page(page, sitemap=sitemap),
            template=_template_of(page),
            marks=_marks_of(page),
            indexable=not (visit.facts.noindex or visit.facts.refresh),
            misleading_canonical=visit.facts.points_elsewhere and not visit.facts.original(scope),
        )


def _generated_index(page: Page) -> Reading | None:
    """A manual's index and search pages have every mark of its other pages, but no text of their own."""
    name = path_of(without_index_file(page.url) + "/").rstrip("/").rpartition("/")[2].lower()
    if not INDEX_NAME.fullmatch(name):
        return None
    root = Content.of(page).root
    text, linked = len(text_of(root)), sum(len(text_of(link)) for link in root.css("a[href]"))
    if linked < LINKS_IN_AN_INDEX * text and text > 600:
        return None
    kind, because = (
        "utility" if name == "search" else "listing",
        f"is called {name}, and has little but links",
    )
    vote = Vote(layer=7, name="Page structure", content_type=kind, confidence=0.8, because=because)
    return Reading(votes=[vote], scores=dict.fromkeys(content_types(), 0.0) | {kind: 1.0})


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1.0


def _names(text: str | None) -> list[str]:
    return [name for name in (text or "").split() if _PLAIN_NAME.fullmatch(name)]


def _template_of(page: Page) -> frozenset[str]:
    nodes = page.tree.css(
        f":is({_FRAME}):is([class], [id]):not(p, li, a, span, svg, img, h2, h3, section, pre, dl)"
    )
    return frozenset(
        f"{node.tag}.{name}" for node in nodes[:200] for name in _names(node.attrs.get("class") or node.id)
    )


def _marks_of(page: Page) -> frozenset[str]:
    marks = {
        f"{node.tag}.{name}"
        for node in page.tree.css("html, body, main, article")[:6]
        for name in _names(node.attrs.get("class"))
    }
    for node in page.tree.css("meta[property='og:type']"):
        marks.update(
            f'meta[property="og:type"][content="{name}"]' for name in _names(node.attrs.get("content"))
        )
    for node in page.tree.css("[itemtype]")[:10]:
        name = (node.attrs.get("itemtype") or "").rpartition("/")[2]
        marks.update(f'[itemtype$="/{name}"]' for name in _names(name))
    return frozenset(marks)
