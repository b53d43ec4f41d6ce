"""A page reduced to what learning needs: its visible elements in order, and its paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from selectolax.lexbor import LexborNode

from crawler_factory.content import Page
from crawler_factory.extract.names import Role, roles_of

# These two lists mirror `paragraphs` in js/text.js.
UNSEEN = re.compile(
    "script|style|noscript|template|svg|iframe|select|textarea|title|r[pt]|noindex|annotation"
)
INLINE = re.compile(
    "a|abbr|acronym|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|math|m[ino]|mrow|msu[bp]|nobr|q|rb"
    "|ruby|s|samp|semantics|small|span|strong|sub|sup|time|tt|u|var|wbr"
)
# A <noscript> with this much HTML is a version of the page, not a notice or a tracking pixel.
LONG_NOSCRIPT = 2_000
# Browsers flatten a tree at about this depth too.
MAX_DEPTH = 256
# The start of a huge page shows its template as well as the whole does.
MAX_ELEMENTS = 15_000
# Text is sized in UTF-8 bytes, about six to a word in any script, with or without spaces.
BYTES_PER_WORD = 6


@dataclass(slots=True, eq=False)
class Element:
    node: LexborNode
    tag: str
    attributes: dict[str, str | None]
    parent: Element | None
    index: int
    depth: int
    roles: Role
    in_link: bool
    end: int = 0
    """The index after that of its last descendant."""
    first_run: int = 0
    end_run: int = 0

    def lineage(self) -> Iterator[Element]:
        """Itself, then its ancestors."""
        element: Element | None = self
        while element:
            yield element
            element = element.parent

    def holds(self, other: Element) -> bool:
        return self.index <= other.index < self.end


@dataclass(slots=True, eq=False)
class Paragraph:
    owner: Element
    """The nearest element around it that is not inline."""
    text: str = ""
    words: float = 0
    link_words: float = 0
    runs: list[Run] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Run:
    """One text node that is not blank."""

    element: Element
    paragraph: Paragraph
    text: str
    words: float


class VisibleTree:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.elements: list[Element] = []
        self.runs: list[Run] = []
        self.paragraphs: list[Paragraph] = []
        self.reads_noscript = False
        if body := page.tree.body:
            self._read(body)
        for paragraph in self.paragraphs:
            paragraph.text = " ".join(paragraph.text.split())
        self.words = Totals([run.words for run in self.runs])

    def text_of(self, element: Element) -> str:
        return " ".join(" ".join(run.text for run in self.runs[element.first_run : element.end_run]).split())

    @cached_property
    def meta(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for node in self.page.tree.css("meta[content]"):
            tag = node.attributes
            for key in ("name", "property", "itemprop"):
                found.setdefault((tag.get(key) or "").lower(), tag["content"] or "")
        return found

    @cached_property
    def tab_title(self) -> str:
        node = self.page.tree.css_first("title")
        return " ".join(node.text().split()) if node else ""

    def _read(self, body: LexborNode) -> None:
        root = self._add(body, "body", None)
        paragraph = Paragraph(root)
        # Each open element, its children still to come, and the owner of text directly in it.
        open_ = [(root, body.iter(include_text=True), root)]
        while open_:
            element, children, owner = open_[-1]
            node = next(children, None) if len(self.elements) < MAX_ELEMENTS else None
            if node is None:
                element.end, element.end_run = len(self.elements), len(self.runs)
                open_.pop()
                if open_ and owner is element:
                    paragraph = Paragraph(open_[-1][2])
            elif (tag := node.tag or "-") == "-text":
                self._add_text(node.text_content or "", element, paragraph)
            elif tag[0] != "-" and element.depth < MAX_DEPTH and self._is_seen(node, tag):
                child = self._add(node, tag, element)
                if not INLINE.fullmatch(tag):
                    owner = owner if tag == "br" else child
                    paragraph = Paragraph(owner)
                open_.append((child, node.iter(include_text=True), owner))

    def _is_seen(self, node: LexborNode, tag: str) -> bool:
        if tag == "noscript" and node.css_first("p") and len(node.html or "") > LONG_NOSCRIPT:
            self.reads_noscript = True
            return True
        return not UNSEEN.fullmatch(tag)

    def _add(self, node: LexborNode, tag: str, parent: Element | None) -> Element:
        attributes = node.attributes
        element = Element(
            node,
            tag,
            attributes,
            parent,
            index=len(self.elements),
            depth=parent.depth + 1 if parent else 0,
            roles=roles_of(tag, attributes) if parent else 0,
            in_link=bool(parent and parent.in_link) or (tag == "a" and "href" in attributes),
            first_run=len(self.runs),
        )
        self.elements.append(element)
        return element

    def _add_text(self, text: str, element: Element, paragraph: Paragraph) -> None:
        paragraph.text += text
        if squeezed := " ".join(text.split()):
            run = Run(
                element, paragraph, squeezed, (len(squeezed.encode(errors="replace")) + 1) / BYTES_PER_WORD
            )
            if not paragraph.runs:
                self.paragraphs.append(paragraph)
            paragraph.runs.append(run)
            paragraph.words += run.words
            if element.in_link:
                paragraph.link_words += run.words
            self.runs.append(run)


class Totals:
    """An amount for each run, which can be summed over any element at once."""

    def __init__(self, amounts: list[float]) -> None:
        self.before = [0.0, *accumulate(amounts)]
        self.whole = self.before[-1]

    def __getitem__(self, element: Element) -> float:
        return self.before[element.end_run] - self.before[element.first_run]
