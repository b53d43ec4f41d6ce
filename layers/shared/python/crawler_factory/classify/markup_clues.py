"""Layers 1, 3, 4 and 5: what a page's CMS and its structured data declare it to be."""

import json
import re
from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from crawler_factory.classify.clues import LISTING, MARKETING, UTILITY, Clue, Kind, SignalsByType
from crawler_factory.classify.url_clues import Address, type_called
from crawler_factory.content import Page, generator_of
from crawler_factory.urls import without_index_file

# WordPress and Drupal name the type of a single item in a body class.
_TYPED_CLASS = re.compile(r"(?:single|(?:page-)?node--?type)-(?!format-)(.+)")
_DECLARED_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"([^"]{1,80})"')
ITEMS_IN_A_LIST = 4
"""A page that declares this many things of one type lists them, and is not one itself."""


def cms_clues(page: Page, signals: SignalsByType) -> Iterator[Clue]:
    classes = body_classes(page)
    for name in sorted(classes):
        content_type = type_called(match[1], signals) if (match := _TYPED_CLASS.fullmatch(name)) else None
        if content_type and content_type not in (LISTING, MARKETING):
            yield Clue(Kind.CMS_TYPE, content_type, f'its CMS marks it "{name}"')
            break
    generator = generator_of(page)
    for content_type, known in signals.items():
        if found := classes & known.body_classes:
            yield Clue(Kind.BODY_CLASS, content_type, f'its CMS marks it "{min(found)}"')
        if generator and generator.name.lower() in known.generators:
            yield Clue(Kind.GENERATOR, content_type, generator.because)


def body_classes(page: Page) -> set[str]:
    roots = (node.attrs.get("class") or "" for node in (page.tree.root, page.tree.body) if node)
    classes = set(" ".join(roots).lower().split())
    # Some themes call every page "home".
    return classes - {"home"} if Address.of(without_index_file(page.url)).depth else classes


def open_graph_type(tree: LexborHTMLParser) -> str:
    tag = tree.css_first("meta[property='og:type'], meta[name='og:type']")
    return (tag.attrs.get("content") or "").strip().lower() if tag else ""


def open_graph_clues(og_type: str, signals: SignalsByType) -> Iterator[Clue]:
    for content_type, known in signals.items():
        if og_type in known.og_types:
            yield Clue(Kind.OPEN_GRAPH, content_type, f'Open Graph calls it "{og_type}"')


def json_ld_types(tree: LexborHTMLParser) -> Counter[str]:
    """The types of the things that the page is about, not of their authors, offers and so on."""
    types: Counter[str] = Counter()
    for script in tree.css("script[type*='ld+json']"):
        source = script.text()
        try:
            types.update(_subject_types(json.loads(source, strict=False)))
        except ValueError, RecursionError:
            # A stray comma is common, and the first type is nearly always the subject's.
            types.update(_DECLARED_TYPE.findall(source)[:1])
    return _short_names(types)


def microdata_types(tree: LexborHTMLParser) -> Counter[str]:
    """Microdata and RDFa types, leaving out those that are a property of something else."""
    items = tree.css("[itemtype]:not([itemprop]), [itemtype][itemprop~=mainEntity], [typeof]:not([property])")
    declared = (node.attrs.get("itemtype") or node.attrs.get("typeof") or "" for node in items)
    return _short_names(Counter(" ".join(declared).split()))


def schema_clues(types: Counter[str], sure: Kind, hint: Kind, signals: SignalsByType) -> Iterator[Clue]:
    for content_type, known in signals.items():
        if name := next((name for name in types if name.lower() in known.schema_types), None):
            if types[name] >= ITEMS_IN_A_LIST:
                yield Clue(hint, LISTING, f"declares {types[name]} of schema.org {name}")
            else:
                yield Clue(sure, content_type, f"declares schema.org {name}")
        elif name := next((name for name in types if name.lower() in known.schema_hints), None):
            yield Clue(hint, content_type, f"mentions schema.org {name}")


def stub_clues(tree: LexborHTMLParser, word_count: int) -> Iterator[Clue]:
    if word_count < 60 and tree.css_first("meta[http-equiv=refresh i][content*=url i]"):
        yield Clue(Kind.STUB, UTILITY, "only redirects to another page")


def _subject_types(data: object) -> Iterator[str]:
    if isinstance(data, list):
        for item in data:
            yield from _subject_types(item)
    elif isinstance(data, dict):
        declared = data.get("@type")
        names = declared if isinstance(declared, list) else [declared]
        yield from (name for name in names if isinstance(name, str))
        yield from _subject_types(data.get("@graph"))
        yield from _subject_types(data.get("mainEntity"))


def _short_names(types: Counter[str]) -> Counter[str]:
    short: Counter[str] = Counter()
    for name, count in types.items():
        short[re.split("[/:#]", name.rstrip("/"))[-1]] += count
    return short
