"""What an address gave, boiled down to what tells one page from another, in any language."""

import re
from collections.abc import Iterable
from itertools import pairwise
from urllib.parse import unquote, urlsplit
from zlib import crc32

from selectolax.lexbor import LexborHTMLParser

from crawler_factory.content import Page, bounded, text_of, words_in
from crawler_factory.core.model import Model
from crawler_factory.fetching import Document, Failure, Redirect, Visit, WebPage
from crawler_factory.urls import without_index_file

LONG_TEXT = 10_000
"""Characters. Longer texts are only compared whole, which keeps a fingerprint small and quick to make."""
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


class Fingerprint(Model):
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


def fingerprint_of(visit: Visit, parts: Iterable[str] = ()) -> Fingerprint | None:
    """None for what says nothing of an outage, such as a 404 or a PDF."""
    result = visit.result
    fingerprint = Fingerprint(url=result.asked, parts=list(parts), is_stub=isinstance(result, Redirect))
    if without_index_file(result.destination) != without_index_file(result.asked):
        fingerprint.landing = result.destination
        path = unquote(urlsplit(result.asked).path).strip("/")
        fingerprint.is_gate = bool(path) and f"/{path}" in unquote(urlsplit(result.destination).query)
    match result:
        case WebPage() if visit.page:
            _read(fingerprint, bounded(visit.page))
            fingerprint.is_shell |= bool(result.unrendered)
        case Failure():
            fingerprint.fails = _may_be_an_outage(result)
            leads_to_a_closed_page = fingerprint.landing and (result.refused or result.cause == "robots")
            if not (fingerprint.fails or leads_to_a_closed_page):
                return None
        case Document():
            return None
    return fingerprint


def _may_be_an_outage(failure: Failure) -> bool:
    if failure.cause == "status":
        return failure.status in (408, 429) or (failure.status or 0) >= 500
    return failure.status == 429 or failure.cause in ("timeout", "broken", "refused", "busy", "too_slow")


def _read(fingerprint: Fingerprint, page: Page) -> None:
    tree = page.parse()
    has_scripts = tree.css_first("script[src]") is not None
    is_an_offer = bool(tree.css_first("[itemprop=price], [itemprop=startDate]") or _OFFER.search(page.text))
    fingerprint.is_item = bool(_ITEM.search(page.text))
    tree.strip_tags(_UNSEEN)
    _drop_menus(tree)
    body, echoes = tree.body, _echoes_of(fingerprint.url)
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
        pairs = _pairs_in(text, names=f"{title} {text_of(body.css_first('h1'))} {unquote(fingerprint.url)}")
        body.strip_tags(["a"])
        words = len(words_in(text_of(body)))
    fingerprint.is_gate |= tree.css_first("input[type=password i]") is not None
    fingerprint.is_shell = has_scripts and words <= MOST_WORDS_IN_A_SHELL and not fingerprint.is_gate
    fingerprint.text = Text(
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
