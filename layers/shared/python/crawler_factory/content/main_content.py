"""A page's own content, apart from the menus and footers that the whole site shares."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import islice
from zlib import crc32

from selectolax.lexbor import LexborNode

from crawler_factory.content.nesting import tag_starts
from crawler_factory.content.page import Page

MOST_TAGS = 15_000
LONGEST_LABEL = 24
MOST_CHARACTERS = 3_000_000
_UNSEEN = ["script", "style", "svg", "template", "iframe", "option"]
_CHROME = (
    "nav, aside, footer, body > header, [role=navigation], [role=banner], [role=contentinfo], [role=dialog], "
    "#footer, #sidebar, #comments, .site-header, .site-footer"
)
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]{1,2}|[^\W\d_]+")


@dataclass(frozen=True)
class Content:
    root: LexborNode
    """In a copy of the page's tree."""
    title: str
    heading: str
    lines: list[str]
    """Each run of text, in order."""
    text: str
    words: list[str]

    @classmethod
    def of(cls, page: Page, chrome: Container[int] = ()) -> Content:
        """`chrome` has the `run_hash` of each text that the site repeats around its pages."""
        # Parsed afresh, as `clone` fails on some real pages.
        tree = page.parse()
        tree.strip_tags(_UNSEEN)
        title = text_of(tree.css_first("title"))
        # Innermost first, so that no node is touched after its parent has gone.
        for node in reversed(tree.css(_CHROME)):
            if node.tag not in ("html", "body") and not node.css_first("h1, main"):
                node.decompose()
        root = tree.body or tree.root
        assert root is not None, "the parser always makes an <html>"
        if chrome:
            _remove_chrome(root, chrome)
        main = tree.css_first("main, [role=main]")
        if main and len(text_of(main)) * 4 > len(text_of(root)):
            root = main
        runs = root.text(separator="\0").lower().replace("’", "'").split("\0")
        lines = [" ".join(words) for run in runs if (words := run.split())]
        text = " ".join(lines)
        # Logos and search boxes have an <h1> too; the page's own is the one that its title starts with.
        headings = [text_of(node) for node in (root.css("h1") or tree.css("h1"))[:5]]
        heading = max(headings, key=lambda text: (bool(text), title.startswith(text)), default="")
        return cls(root, title[:300].lower(), heading[:300].lower(), lines, text, words_in(text[:40_000]))


def run_hash(text: str) -> int:
    return crc32(" ".join(text.lower().split()).encode(errors="replace"))


def text_nodes(root: LexborNode) -> Iterator[tuple[LexborNode, str]]:
    """Those that are not blank, each with its text."""
    for node in root.traverse(include_text=True):
        if node.is_text_node and (text := (node.text_content or "").strip()):
            yield node, text


def _remove_chrome(root: LexborNode, chrome: Container[int]) -> None:
    """Removes each largest element whose text is all chrome, whatever its tag."""
    holding_content, repeated = {root.mem_id}, []
    for node, text in text_nodes(root):
        if run_hash(text) in chrome:
            repeated.append(node)
            continue
        parent = node.parent
        while parent and parent.mem_id not in holding_content:
            holding_content.add(parent.mem_id)
            parent = parent.parent
    boxes = {}
    for box in repeated:
        while box.parent and box.parent.mem_id not in holding_content:
            box = box.parent
        boxes[box.mem_id] = box
    for box in boxes.values():
        if not _is_a_label(box):
            box.decompose()


def _is_a_label(box: LexborNode) -> bool:
    """A lone word such as "Ingredients" stands amid the content, however many of the site's pages have it."""
    if box.is_text_node:
        return len(box.text_content or "") <= LONGEST_LABEL
    return len(box.text(strip=True)) <= LONGEST_LABEL and not box.css_first("a, input")


def bounded(page: Page) -> Page:
    """The page, or the start of a huge one, which says as much about its type and its template."""
    if len(_start_of(page.text)) == len(page.text):
        return page
    return Page(page.url, _start_of(_without_drawings(page)))


def _start_of(html: str) -> str:
    html = html[:MOST_CHARACTERS]
    if html.count("<") - html.count("</") <= MOST_TAGS:
        return html
    return html[: next(islice(tag_starts(html), MOST_TAGS, None), None)]


def _without_drawings(page: Page) -> str:
    """One map or chart can have more tags than all the text that comes after it."""
    if "<svg" not in page.text:
        return page.text
    tree = page.parse()
    # Innermost first, so that no node is touched after its parent has gone.
    for drawing in reversed(tree.css("svg")):
        for shape in list(drawing.iter()):
            shape.decompose()
    return tree.html or ""


def text_of(node: LexborNode | None) -> str:
    return " ".join(node.text(separator=" ").split()) if node else ""


def words_in(text: str) -> list[str]:
    """Chinese and Japanese have no spaces, so two of their characters count as a word."""
    return _WORD.findall(text)
