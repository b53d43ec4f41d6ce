"""How a page's content is laid out: how much of it is links, lists of other pages, or text of its own."""

import math
from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass
from heapq import nlargest

from selectolax.lexbor import LexborNode

from crawler_factory.classify.content_clues import DATE
from crawler_factory.classify.features import Features
from crawler_factory.content import Content, run_hash, text_nodes
from crawler_factory.urls import site_name

OPENING_LINES = 25
ITEMS_IN_A_LIST = 2
BLOCKS_IN_A_RUN = 4


@dataclass(frozen=True)
class TextShares:
    """Characters of a page's content, by what they are."""

    total: int
    in_links: int
    in_lists: int
    """In runs of like elements that each link to another page."""
    own: int
    """Outside links and such lists, and on no other page."""
    list_items: int

    @classmethod
    def of(cls, content: Content, repeated: Container[int], origin: str) -> TextShares:
        items = _list_items(content.root, origin)
        total = in_links = in_lists = own = 0
        for node, text in text_nodes(content.root):
            is_link, is_listed = _place_of(node, items)
            total += len(text)
            if is_link:
                in_links += len(text)
            if is_listed:
                in_lists += len(text)
            elif not is_link and run_hash(text) not in repeated:
                own += len(text)
        return cls(total, in_links, in_lists, own, len(items))


def layout_features(content: Content, shares: TextShares) -> Features:
    """Each is about 0 to 1."""
    root, total = content.root, max(1, shares.total)
    prose = sum(len(line) for line in content.lines if len(line) > 120)
    return {
        "length": scaled(shares.total / 50, 200),
        "own_length": scaled(shares.own / 50, 200),
        "has_no_own_text": float(shares.own < 80),
        "own_share": shares.own / total,
        "link_share": shares.in_links / total,
        "list_share": shares.in_lists / total,
        "list_items": scaled(shares.list_items, 30),
        "prose_share": min(1, prose / total),
        "title_length": scaled(len(content.heading or content.title) / 10, 10),
        "headings": scaled(len(root.css("h2, h3, h4")), 30),
        "linked_headings": scaled(len(root.css("h2 > a, h3 > a, h4 > a, a h2, a h3, a h4")), 15),
        "articles": scaled(max(0, len(root.css("article")) - 1), 10),
        "pictures": scaled(len(root.css("img")), 30),
        "table_rows": scaled(len(root.css("tr, dt")), 30),
        "inputs": scaled(len(root.css("input:not([type=hidden]), textarea")), 8),
        "excerpts": scaled(sum(1 for line in content.lines if line.endswith(("…", "...", "…]"))), 8),
        "is_dated": float(
            any(map(DATE.search, content.lines[:OPENING_LINES])) or bool(root.css_first("time"))
        ),
    }


def scaled(amount: float, plenty: float) -> float:
    return min(1.0, math.log1p(amount) / math.log1p(plenty))


def _list_items(root: LexborNode, origin: str) -> set[int]:
    """The largest elements that lead to one page of the site each, where several are alike."""
    targets: dict[int, str | None] = {}
    elements: dict[int, LexborNode] = {}
    for link in root.css("h1 a[href], h2 a[href], h3 a[href], h4 a[href]") or root.css("a[href]")[:400]:
        href = (link.attrs.get("href") or "").partition("#")[0]
        if "//" in href[:8] and site_name(origin) not in href:
            continue
        node: LexborNode | None = link
        while (
            href and node and node.mem_id != root.mem_id and targets.get(node.mem_id, "") not in (href, None)
        ):
            targets[node.mem_id] = None if node.mem_id in targets else href
            elements[node.mem_id] = node
            node = node.parent
    items = [
        node
        for key, node in elements.items()
        if targets[key] and node.parent and targets.get(node.parent.mem_id) is None and node.tag != "p"
    ]
    # What is far longer than its like is the page's own text, which happens to have a link in its heading.
    lengths = {node.mem_id: len(node.text()) for node in items}
    items = [node for node in items if lengths[node.mem_id] < max(600, 0.7 * sum(lengths.values()))]
    alike = Counter(map(_kind_of, items))
    return {node.mem_id for node in items if alike[_kind_of(node)] >= ITEMS_IN_A_LIST}


def in_repeated_blocks(root: LexborNode) -> int:
    """The characters in the largest run of like boxes, such as cards, whether or not they are links."""
    runs: dict[tuple[object, ...], list[LexborNode]] = defaultdict(list)
    for node in root.css("article, tr, div[class], li[class]")[:1500]:
        runs[node.tag, (node.attrs.get("class") or "").partition(" ")[0], _kind_of(node)].append(node)
    longest = 0
    for same in nlargest(12, runs.values(), key=len):
        lengths = [len(node.text(strip=True)) for node in same[:60]]
        if len(same) >= BLOCKS_IN_A_RUN and max(lengths) < min(1200, sum(lengths) / 2):
            longest = max(longest, sum(lengths))
    return longest


def _kind_of(node: LexborNode) -> tuple[object, ...]:
    parent = node.parent
    return node.tag, parent and (parent.tag, parent.attrs.get("class"))


def _place_of(node: LexborNode, items: set[int]) -> tuple[bool, bool]:
    """Whether it is in a link, and whether it is in one of the items."""
    is_link, ancestor = False, node.parent
    for _ in range(12):
        if ancestor is None:
            break
        is_link = is_link or ancestor.tag == "a"
        if ancestor.mem_id in items:
            return is_link, True
        ancestor = ancestor.parent
    return is_link, False
