"""One sampled page, boiled down to what grouping needs of it."""

import re
from collections import Counter
from heapq import nsmallest
from zlib import crc32

from crawler_factory.classify import Reading, read_page
from crawler_factory.content import Content, Page, content_types, text_of
from crawler_factory.core.model import Model
from crawler_factory.core.verdict import Layer, Vote
from crawler_factory.fetching import Redirect, WebPage, is_indexable
from crawler_factory.urls import INDEX_NAME, normalise, origin_of, path_of, without_index_file

SAME_TEMPLATE = 0.45
SKETCH = 48
LINKS_IN_AN_INDEX = 20
POSTS_IN_A_LIST = 2
MOST_BESIDE_A_LIST = 150
"""Characters: room for a heading and the links to older posts, but not for a biography or a short post."""
_FRAME = ", ".join("body" + " > *" * depth for depth in range(6))
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z_-]{1,40}")


class Sample(Model):
    url: str
    reading: Reading
    scores: dict[str, float]
    """The reading's, until the page's place in the site revises them."""
    context: str = ""
    """What about that place backs its likeliest type."""
    template: frozenset[str]
    """The classes and ids of the page's outer elements."""
    marks: frozenset[str]
    """Selectors that the page matches, of the kind that may tell one type of page from another."""
    sketch: frozenset[int]
    """Pages with nearly the same text have nearly the same sketch."""
    excerpt: str
    links_below: int
    shows_code: bool = False
    lists_posts: bool = False
    indexable: bool
    reserved: bool
    misleading_canonical: bool

    @classmethod
    def of(cls, result: WebPage | Redirect, page: Page, sitemap: str | None) -> "Sample":
        """For a `bounded` page that is no copy of another, so that any canonical elsewhere is misleading."""
        content = Content.of(page)
        reading = _generated_index(page, content) or read_page(page, sitemap=sitemap)
        shingles = zip(content.words, content.words[1:], content.words[2:], strict=False)
        hashes = {crc32(" ".join(words).encode(errors="replace")) for words in shingles}
        folder = without_index_file(page.url) + "/"
        links = {
            normalise(link.attrs.get("href") or "", page.url) for link in content.root.css("a[href]")[:200]
        }
        return cls(
            url=result.asked,
            reading=reading,
            scores=dict(reading.scores),
            template=_template_of(page),
            marks=_marks_of(page),
            sketch=frozenset(nsmallest(SKETCH, hashes) if len(hashes) >= SKETCH else ()),
            excerpt=f"{content.title}\n{content.text[:800]}",
            links_below=sum(
                link is not None and link.startswith(folder) and link != folder for link in links
            ),
            shows_code=content.root.css_first("pre") is not None,
            lists_posts=_lists_posts(page, content),
            indexable=is_indexable(result),
            reserved=result.tdm_reserved,
            misleading_canonical=result.canonical not in (None, result.url),
        )


def usual_template(samples: list[Sample]) -> frozenset[str]:
    counts = Counter(name for sample in samples for name in sample.template)
    return frozenset(name for name, count in counts.items() if count * 2 > len(samples))


def _generated_index(page: Page, content: Content) -> Reading | None:
    """A manual's index and search pages have every mark of its other pages, but no text of their own."""
    name = path_of(without_index_file(page.url) + "/").rstrip("/").rpartition("/")[2].lower()
    if not INDEX_NAME.fullmatch(name):
        return None
    root = content.root
    in_menus = {link.mem_id for link in root.css("[class*=menu] a, [class*=navbar] a")}
    links, text = [link for link in root.css("a[href]") if link.mem_id not in in_menus], len(text_of(root))
    is_links = len(links) >= LINKS_IN_AN_INDEX and sum(len(text_of(link)) for link in links) >= text / 4
    if not (is_links or (text < 600 and name.startswith(("search", "genindex")))):
        return None
    kind, because = (
        "utility" if name == "search" else "listing",
        f"is called {name}, and has little but links",
    )
    vote = Vote.of(Layer.STRUCTURE, kind, 0.8, because)
    return Reading(votes=[vote], scores=dict.fromkeys(content_types(), 0.0) | {kind: 1.0})


def _lists_posts(page: Page, content: Content) -> bool:
    """Whether nearly all of its text is in articles, each headed by a link to another page of the site."""
    own, listed, rest = without_index_file(page.url), 0, len(content.text)
    for article in content.root.css("article:not(article *)"):
        heading = article.css_first("h1, h2, h3")
        link = heading and heading.css_first("a[href]")
        target = link and normalise(link.attrs.get("href") or "", page.url)
        if target and origin_of(target) == origin_of(own) and without_index_file(target) != own:
            listed += 1
            rest -= len(text_of(article))
    return listed >= POSTS_IN_A_LIST and rest < MOST_BESIDE_A_LIST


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
