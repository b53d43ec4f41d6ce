"""One sampled page, boiled down to what grouping needs of it."""

import re
from collections import Counter
from heapq import nsmallest
from zlib import crc32

from crawler_factory.classify import PageInSite
from crawler_factory.content import Content, Page
from crawler_factory.core.model import Model
from crawler_factory.fetching import Redirect, WebPage, is_indexable

SAME_TEMPLATE = 0.45
SKETCH = 48
_FRAME = ", ".join("body" + " > *" * depth for depth in range(6))
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z_-]{1,40}")


class Sample(Model):
    url: str
    in_site: PageInSite
    is_fair: bool
    """Whether it was drawn at random."""
    scores: dict[str, float] = {}
    """The site model's probability for each content type, once it has been asked."""
    template: frozenset[str]
    """The classes and ids of the page's outer elements."""
    marks: frozenset[str]
    """Selectors that the page matches, of the kind that may tell one type of page from another."""
    sketch: frozenset[int]
    """Pages with nearly the same text have nearly the same sketch."""
    excerpt: str
    indexable: bool
    reserved: bool
    misleading_canonical: bool

    @classmethod
    def of(
        cls, result: WebPage | Redirect, page: Page, in_site: PageInSite, content: Content, *, is_fair: bool
    ) -> Sample:
        """For a `bounded` page that is no copy of another, so that any canonical elsewhere is misleading."""
        shingles = zip(content.words, content.words[1:], content.words[2:], strict=False)
        hashes = {crc32(" ".join(words).encode(errors="replace")) for words in shingles}
        return cls(
            url=result.asked,
            in_site=in_site,
            is_fair=is_fair,
            template=_template_of(page),
            marks=_marks_of(page),
            sketch=frozenset(nsmallest(SKETCH, hashes) if len(hashes) >= SKETCH else ()),
            excerpt=f"{content.title}\n{content.text[:800]}",
            indexable=is_indexable(result),
            reserved=result.tdm_reserved,
            misleading_canonical=result.canonical not in (None, result.url),
        )


def usual_template(samples: list[Sample]) -> frozenset[str]:
    counts = Counter(name for sample in samples for name in sample.template)
    return frozenset(name for name, count in counts.items() if count * 2 > len(samples))


def likeness(one: frozenset[object], other: frozenset[object]) -> float:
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
