"""Follows a field's element through a redesign, by the value that it showed on the same pages before."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawler_factory.content import Page, RecordField, Source, bounded
from crawler_factory.core.errors import UsageError
from crawler_factory.extract import BYTES_PER_WORD, VisibleTree, select, selectors_for

AGREEING = 0.6
ELEMENTS_TRIED, SELECTORS_TRIED = 3, 4


class Pair(NamedTuple):
    before: Page
    now: VisibleTree


def pairs_of(earlier: Sequence[Page], pages: Sequence[Page]) -> list[Pair]:
    before = {page.url: page for page in earlier}
    return [Pair(before[page.url], VisibleTree(bounded(page))) for page in pages if page.url in before]


def followed(field: RecordField, pairs: Sequence[Pair]) -> RecordField:
    """With a new selector in place of each that no longer finds its value."""
    sources = [_followed(source, pairs, is_a_list=field.type == "list") for source in field.sources]
    return field.model_copy(update={"sources": sources})


def _followed(source: Source, pairs: Sequence[Pair], *, is_a_list: bool) -> Source:
    if source.kind not in ("css", "breadcrumbs", "menu"):
        return source
    read = slice(None if is_a_list else 1)
    shown = [(pair.now, nodes[read]) for pair in pairs if (nodes := _select(pair.before, source.query))]
    if not shown or any(_select(tree.page, source.query) for tree, _ in shown):
        return source
    candidates = dict.fromkeys(
        selector for tree, old in shown for selector in _selectors(tree, old[0], source)
    )
    votes = Counter(
        selector
        for selector in candidates
        for tree, old in shown
        if _are_like(select(tree.page, selector)[read], old, source)
    )
    # Where the page had no such element, whatever a selector finds is something else.
    votes.subtract(
        selector
        for selector in candidates
        for pair in pairs
        if not _select(pair.before, source.query) and select(pair.now.page, selector)
    )
    for selector, count in votes.most_common(1):
        if count >= AGREEING * len(shown):
            return source.model_copy(update={"query": selector})
    return source


def _selectors(tree: VisibleTree, old: LexborNode, source: Source) -> list[str]:
    size = len(_value(old, source).encode()) / BYTES_PER_WORD
    small = (each for each in tree.elements if source.attribute or tree.words[each] <= 2 * size + 1)
    alike = [each for each in small if _are_like([each.node], [old], source)]
    # Of boxes with the same text, the innermost is the likeliest to hold nothing else on another page.
    alike.sort(key=lambda each: (each.tag != old.tag, -each.depth))
    return [name for each in alike[:ELEMENTS_TRIED] for name in selectors_for(each, tree, SELECTORS_TRIED)]


def _are_like(nodes: list[LexborNode], old: list[LexborNode], source: Source) -> bool:
    now, before = ({_value(node, source) for node in each} - {""} for each in (nodes, old))
    return bool(before) and now == before


def _value(node: LexborNode, source: Source) -> str:
    return " ".join((node.attrs.get(source.attribute) or "" if source.attribute else node.text()).split())


def _select(page: Page, selector: str) -> list[LexborNode]:
    try:
        return select(page, selector)
    except UsageError:  # A person's selector may be one that only Cheerio knows.
        return []
