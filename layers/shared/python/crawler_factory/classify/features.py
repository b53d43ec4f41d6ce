"""A page's structure as named numbers, for the trained model."""

import math
import re
from collections import Counter
from collections.abc import Iterable

from crawler_factory.classify.content_clues import BYLINE, DATE, OPENING_LINES
from crawler_factory.classify.url_clues import Address
from crawler_factory.content import Content, text_of, words_in

Features = dict[str, float]

_PRICE = re.compile(r"[$€£¥₹₪₽] ?\d|\d ?(?:[€₽円]|(?:kr|zł|eur|usd|chf)\b)")
_QUANTITY = re.compile(
    r"[\d½¼¾⅓][\d/.,½¼¾ ]{0,6}(?:g|gr|kg|ml|dl|oz|lbs?|cups?|tsp|tbsp|t[a-z]+spoons?|el|tl)\b"
)
_CLASS_WORD = re.compile(r"[A-Z]?[a-z]{2,}")
_COUNTED_TAGS = (
    "h1 h2 h3 h4 p li img pre code table tr dt blockquote article section time form input button details"
)
MOST_MEASURED = 400
"""Elements of one kind whose text is read: it bounds the work on deeply nested pages."""
REPEATED = 4


def structure_features(address: Address, content: Content) -> Features:
    tags: Counter[str] = Counter()
    classes: Counter[str] = Counter()
    for node in content.root.traverse():
        tags[node.tag or ""] += 1
        if node.is_element_node:
            classes[node.attrs.get("class") or ""] += 1
    repeated = [name for name, count in classes.items() if count >= REPEATED]
    counts = _counts(address, content) | {tag: tags[tag] for tag in _COUNTED_TAGS.split()}
    headings = " ".join(text_of(node) for node in content.root.css("h2, h3")[:40]).lower()
    return (
        _steps(counts)
        | _shares(content)
        | bag("class", _class_words(classes))
        | bag("repeated", _class_words(repeated))
        | bag("url", words_in(address.path))
        | bag("title", words_in(f"{content.title} {content.heading}"))
        | bag("heading", words_in(headings[:4000]))
        | bag("opening", content.words[:80])
        | bag("text", content.words[:1500])
    )


def bag(family: str, words: Iterable[str]) -> Features:
    """Scaled to length one, so that a long page does not drown the other families."""
    distinct = set(words)
    return {f"{family}:{word}": len(distinct) ** -0.5 for word in distinct}


def _counts(address: Address, content: Content) -> dict[str, float]:
    root, lines = content.root, content.lines
    short = [line for line in lines if len(line) < 60]
    opening = [line for line in lines[:OPENING_LINES] if len(line) < 100]
    links = Counter(node.attrs.get("href") or "" for node in root.css("a[href]"))
    folders = Counter(href.rstrip("/").rpartition("/")[0] for href in links if not href.startswith("#"))
    paragraphs = Counter(
        node.parent.mem_id for node in root.css("p")[:MOST_MEASURED] if node.parent and len(node.text()) > 120
    )
    return {
        "length": len(content.text) / 100,
        "long_lines": sum(len(line) > 150 for line in lines),
        "sibling_paragraphs": max(paragraphs.values(), default=0),
        "paragraph_blocks": len(paragraphs),
        "links": len(links),
        "sibling_links": max(folders.values(), default=0),
        "doubled_links": sum(count > 1 for count in links.values()),
        "anchor_links": sum(href.startswith("#") for href in links),
        "linked_headings": len(
            root.css("h2 > a:not([href^='#']), h3 > a:not([href^='#']), h4 > a, a h2, a h3")
        ),
        "linked_images": len(root.css("a img")),
        "inline_links": len(root.css("p > a")),
        "prices": sum(bool(_PRICE.search(line)) for line in short),
        "quantities": sum(bool(_QUANTITY.match(line)) for line in lines),
        "dates": sum(bool(DATE.search(line)) for line in short if "20" in line),
        "opening_dates": sum(bool(DATE.search(line)) for line in opening),
        "opening_bylines": sum(bool(BYLINE.match(line)) for line in opening),
        "questions": sum(line.endswith(("?", "？")) and len(line) < 120 for line in lines),
        "excerpts": sum(line.endswith(("…", "...", "…]")) for line in lines),
        "echoes": sum(count >= REPEATED and len(line) > 3 for line, count in Counter(short).items()),
        "heading_words": len(words_in(content.heading)),
        "depth": address.depth,
        "slug_words": len(words_in(address.name)),
        "slug_digits": sum(map(str.isdigit, address.name)),
    }


def _steps(counts: dict[str, float]) -> Features:
    """A ramp for each doubling, which lets a linear model bend."""
    features: Features = {}
    for name, count in counts.items():
        size = min(math.log2(1 + count), 9)
        features |= {f"count:{name}>{step}": min(size - step, 1) for step in range(math.ceil(size))}
    return features


def _shares(content: Content) -> Features:
    size = len(content.text) or 1
    lengths = {
        name: sum(len(text_of(node)) for node in content.root.css(selector)[:MOST_MEASURED])
        for name, selector in {
            "links": "a",
            "paragraphs": "p",
            "code": "pre",
            "headings": "h2, h3, h4",
        }.items()
    }
    lengths["prose"] = sum(len(line) for line in content.lines if len(line) > 100)
    lengths["labels"] = sum(len(line) for line in content.lines if len(line) < 30)
    return {
        f"share:{name}>{percent}": 1.0
        for name, length in lengths.items()
        for percent in (2, 5, 10, 20, 30, 45, 60, 75, 90)
        if 100 * length > percent * size
    }


def _class_words(classes: Iterable[str]) -> set[str]:
    return {word.lower() for word in set(_CLASS_WORD.findall(" ".join(classes)))}
