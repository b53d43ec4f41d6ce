"""What an address gave, boiled down to what tells one page from another, in any language."""

import re
from collections.abc import Iterable
from itertools import pairwise
from urllib.parse import unquote, urlsplit
from zlib import crc32

from selectolax.lexbor import LexborHTMLParser

from crawler_factory.addresses.kinds import without_index_file
from crawler_factory.cascade.content import bounded, text_of, words_in
from crawler_factory.fetching.visits import Facts, Visit
from crawler_factory.models.base import Model
from crawler_factory.pages.page import Page

LONG_TEXT = 10_000
"""Characters. Longer texts are only compared whole, which keeps a look small and quick to make."""
MOST_WORDS_IN_A_SHELL = 5
_UNSEEN = ["script", "style", "svg", "template", "noscript", "option"]
_WITH_A_DIGIT = re.compile(r"(?<![a-z0-9-])[a-z-]*+[0-9][a-z0-9-]*+")
_TIME_OR_ID = re.compile(r"\d\d?:\d\d(?::\d\d)?(?:\.\d+)?|\b(?=[0-9-]{0,40}[a-f])[0-9a-f-]{8,40}\b")
_ITEM = re.compile(r'(?:"@type"\s*:\s*"|schema\.org/)(?:\w*Article|\w+Posting|Product|Recipe|Event)"')
_OFFER = re.compile(r'"(?:Product|startDate)"')
_PRICE = re.compile(r"[$€£¥₹₩₽₫฿] ?\d|\d ?[$€£¥₹₩₽₫฿円元]")


class Text(Model):
    """Hashes of what a page shows. Any echo of its own address is left out."""

    title: int
    """With its pictures and frames, which may be all that a page has of its own."""
    headings: int
    links: int
    pairs: frozenset[int]
    """Neighbouring words, without numbers."""
    numbers: frozenset[int]
    words: int
    """How many there are outside links, so that a long menu does not count."""
    is_long: bool
    offer: int | None
    """All of the text, for a product or an event: one word or number may set it apart from the next."""


class Look(Model):
    url: str
    parts: list[str] = []
    """The parts of the site that it is in, beside its folders: a sitemap's family, say."""
    fails: bool = False
    """Whether the server erred, was too busy or did not answer."""
    landing: str | None = None
    """The other address at which it ended."""
    is_gate: bool = False
    """Whether it asks for a password, or was sent elsewhere with a note of where to come back to."""
    is_stub: bool = False
    is_shell: bool = False
    is_item: bool = False
    """Whether its markup says that it is an article, a product or the like, as no notice's does."""
    text: Text | None = None


def look_at(visit: Visit, parts: Iterable[str] = ()) -> Look | None:
    """None for what says nothing of an outage, such as a 404 or a PDF."""
    facts = visit.facts
    look = Look(url=facts.asked, parts=list(parts), fails=_fails(facts), is_stub=bool(facts.refresh))
    end = facts.refresh or facts.url
    if without_index_file(end) != without_index_file(facts.asked):
        look.landing = end
        path = unquote(urlsplit(facts.asked).path).strip("/")
        look.is_gate = bool(path) and f"/{path}" in unquote(urlsplit(end).query)
    if visit.page and not facts.refresh:
        _read(look, bounded(visit.page))
        look.is_shell |= bool(facts.unrendered)
    leads_to_a_closed_page = look.landing and (facts.refused or facts.cause == "robots")
    return look if facts.is_html or look.fails or leads_to_a_closed_page else None


def _fails(facts: Facts) -> bool:
    if facts.cause == "status":
        return facts.status in (408, 429) or (facts.status or 0) >= 500
    return facts.status == 429 or facts.cause in ("timeout", "broken", "refused", "busy", "too_slow")


def _read(look: Look, page: Page) -> None:
    tree = page.parse()
    has_scripts = tree.css_first("script[src]") is not None
    is_an_offer = bool(tree.css_first("[itemprop=price], [itemprop=startDate]") or _OFFER.search(page.text))
    look.is_item = bool(_ITEM.search(page.text))
    tree.strip_tags(_UNSEEN)
    _drop_menus(tree)
    body, echoes = tree.body, _echoes_of(look.url)
    if body is None:
        return

    def without_echoes(text: str) -> str:
        text = text.lower()
        for echo in echoes:
            text = text.replace(echo, "")
        return text

    def name_hash(texts: Iterable[str]) -> int:
        return _hash(_TIME_OR_ID.sub("", without_echoes(" ".join(texts))))

    title = text_of(tree.css_first("title"))
    headings = [text_of(node) for node in body.css("h1, h2, h3")]
    links = [(node.attrs.get("href") or "").partition("?")[0] for node in body.css("a[href]")[:200]]
    media = [(node.attrs.get("src") or "").partition("?")[0] for node in body.css("[src]")]
    text = "\0".join(filter(None, (" ".join(run.split()) for run in body.text(separator="\0").split("\0"))))
    text, is_long = without_echoes(text), len(text) > LONG_TEXT
    if is_long:
        pairs, words = {_hash(_WITH_A_DIGIT.sub("", text))}, len(text.split())
    else:
        pairs = _pairs_in(text, names=f"{title} {text_of(body.css_first('h1'))} {unquote(look.url)}")
        body.strip_tags(["a"])
        words = len(words_in(text_of(body)))
    look.is_gate |= tree.css_first("input[type=password i]") is not None
    look.is_shell = has_scripts and words <= MOST_WORDS_IN_A_SHELL and not look.is_gate
    look.text = Text(
        title=name_hash([title, *media]),
        headings=name_hash(headings),
        links=name_hash(links),
        pairs=frozenset(pairs),
        numbers=frozenset(map(_hash, _WITH_A_DIGIT.findall(text)[:200])),
        words=words,
        is_long=is_long,
        offer=_hash(text) if is_an_offer or _PRICE.search(text) else None,
    )


def _drop_menus(tree: LexborHTMLParser) -> None:
    # Innermost first, so that no node is touched after its parent has gone.
    for node in reversed(tree.css("nav, aside, footer")):
        if not node.css_first("h1, main"):
            node.decompose()


def _echoes_of(url: str) -> list[str]:
    """The ways in which a page may quote its address, the longest first."""
    parts = urlsplit(url)
    quoted = [url, f"{parts.path}?{parts.query}", parts.path, parts.path.rstrip("/")]
    spellings = {spelling.lower() for each in quoted for spelling in (each, unquote(each))}
    return sorted(filter(None, spellings), key=len, reverse=True)


def _pairs_in(text: str, names: str) -> set[int]:
    """A line that only repeats the page's name, as a breadcrumb does, is left out."""
    own_name = set(words_in(names.lower()))
    pairs: set[int] = set()
    for line in _WITH_A_DIGIT.sub("", text).split("\0"):
        words = words_in(line)
        if not own_name.issuperset(words):
            pairs.update(_hash(f"{first} {second}") for first, second in pairwise(["", *words]))
    return pairs


def _hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))
