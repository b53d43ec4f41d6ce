"""The pages whose markup is read: some of each group at random, and its shortest, where faults gather."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from heapq import nsmallest
from zlib import crc32

from crawler_factory.check.pages import Examined
from crawler_factory.content import Page, bounded, text_of
from crawler_factory.search import words_of

AT_RANDOM, SHORTEST = 100, 50
PARAGRAPH_WORDS = 15
_BLOCKS = "p, li, dd, td, blockquote, div"
_NOT_OWN = (
    "script, style, noscript, template, nav, aside, footer, form, figcaption, dialog, "
    "[hidden], [role=navigation], [data-nosnippet], [data-pagefind-ignore], #comments, .comments, .comment, "
    ".commentlist, .comment-list, #reviews"
)


class Sampler:
    def __init__(self) -> None:
        self._by_group: dict[str, list[Examined]] = defaultdict(list)

    def add(self, page: Examined) -> None:
        pages = self._by_group[page.group]
        pages.append(page)
        if len(pages) > 2 * (AT_RANDOM + SHORTEST):
            pages[:] = _chosen(pages)

    def pages(self) -> list[Examined]:
        return [page for pages in self._by_group.values() for page in _chosen(pages)]


def by_chance(page: Examined) -> int:
    return crc32(page.url.partition("://")[2].partition("/")[2].encode(errors="replace"))


def _chosen(pages: list[Examined]) -> list[Examined]:
    chosen = nsmallest(AT_RANDOM, pages, key=by_chance) + nsmallest(
        SHORTEST, pages, key=lambda page: len(page.text)
    )
    return list({page.url: page for page in chosen}.values())


@dataclass
class Markup:
    """What is kept of a page's markup."""

    paragraphs: list[str]
    heading: str
    asks_for_a_password: bool

    @classmethod
    def of(cls, page: Page) -> Markup:
        tree = bounded(page).parse()
        has_password = any(
            place.css_first("input[type=password i]") for place in tree.css("main, article, #content, #main")
        )
        for node in reversed(tree.css(_NOT_OWN)):
            if node.tag not in ("html", "body") and not node.css_first("h1, main"):
                node.decompose()
        paragraphs = []
        for node in tree.css(f":is({_BLOCKS}):not(:has({_BLOCKS}, h1, h2, h3, pre), a *)"):
            if len(text := text_of(node)) > 2 * PARAGRAPH_WORDS:
                in_links = sum(len(text_of(link)) for link in node.css("a"))
                if in_links < len(text) / 2 and len(words_of(text)) >= PARAGRAPH_WORDS * (
                    1 if " " in text[:30] else 2
                ):
                    paragraphs.append(text)
        headings = tree.css("h1")
        return cls(
            list(dict.fromkeys(paragraphs)),
            text_of(headings[0]) if len(headings) == 1 else "",
            has_password,
        )


@dataclass
class Read:
    """A sampled page, with its markup."""

    page: Examined
    markup: Markup
    own: list[str]
    """Its paragraphs that no other page of the sample has."""

    @cached_property
    def missing(self) -> list[str]:
        """Those that its records lack."""
        held = "".join(words_of(" ".join(map(str, _values(self.page)))))
        return [text for text in self.own if not _is_held(words_of(text), held)]

    @property
    def missing_share(self) -> float:
        return sum(map(len, self.missing)) / max(1, sum(map(len, self.own)))


def read_pages(pages: list[Examined], known: dict[str, Markup]) -> list[Read]:
    """`known` has the markup that was read before, by URL, and is added to."""
    for page in pages:
        if page.url not in known and (loaded := page.load()):
            known[page.url] = Markup.of(loaded)
    uses = Counter(text[:60] for markup in known.values() for text in markup.paragraphs)
    return [
        Read(page, markup, [text for text in markup.paragraphs if uses[text[:60]] == 1])
        for page in pages
        if (markup := known.get(page.url))
    ]


def _values(page: Examined) -> list[object]:
    return [page.text, *(value for name, value in page.first.items() if name != "content")]


def _is_held(words: list[str], held: str) -> bool:
    """An extractor may leave out a footnote's mark or a button, so half of it will do."""
    runs = ["".join(words[start : start + 5]) for start in range(0, len(words) - 4, 5)]
    return 2 * sum(run in held for run in runs) >= len(runs)
