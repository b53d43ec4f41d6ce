"""From sample pages to a plan."""

from collections import Counter
from collections.abc import Sequence

from crawler_factory.content_types import content_type_named
from crawler_factory.content_types.records import RecordField, Source, common_fields
from crawler_factory.extract.finders import Finder
from crawler_factory.extract.outline import Outline
from crawler_factory.extract.plan import Plan
from crawler_factory.extract.selectors import select
from crawler_factory.extract.text_model import content_likelihoods
from crawler_factory.extract.text_plan import Sample, plan_text
from crawler_factory.pages.page import Page

MAX_LEARNT_SOURCES = 3


def learn_plan(pages: Sequence[Page], content_type: str) -> Plan:
    shape = content_type_named(content_type).record
    outlines = [Outline(page) for page in pages]
    likelihoods = content_likelihoods(outlines, shape.text_style)
    samples = [Sample(*pair) for pair in zip(outlines, likelihoods, strict=True)]
    roots, drop = plan_text(samples, shape.text_style)

    tab_titles = Counter(outline.tab_title for outline in outlines)
    finders = [Finder(s, tab_titles[s.outline.tab_title] == 1) for s in samples if s.outline.runs]
    fields = {}
    for name, field in (common_fields() | shape.fields).items():
        sources: list[Source] = []
        for source in field.sources:
            if source.kind == "learnt":
                sources += _learnt_sources(source.query, finders)
            # A page of an unseen template needs a title too, so all of the title's sources stay.
            elif source.kind == "meta" or name == "title" or any(_has(page, source) for page in pages):
                sources.append(source)
        if sources:
            distinct = {(source.kind, source.query, source.attribute): source for source in sources}
            fields[name] = RecordField(type=field.type, sources=list(distinct.values()))
    reads_noscript = any(outline.reads_noscript for outline in outlines)
    return Plan(layout=shape.layout, fields=fields, roots=roots, drop=drop, reads_noscript=reads_noscript)


def _learnt_sources(what: str, finders: Sequence[Finder]) -> list[Source]:
    """The selectors found on single pages, those first that would mislead on the fewest others."""
    found = [(finder.outline.page, finder.find(what)) for finder in finders]
    votes: dict[str, tuple[int, int, Source]] = {}
    for _, source in found:
        if source and source.query not in votes:
            matched = [(page, own) for page, own in found if _has(page, source)]
            right = sum(own is not None and _text(page, own) == _text(page, source) for page, own in matched)
            texts = {_text(page, source) for page, _ in matched}
            is_site_name = what == "title" and len(matched) > 2 and len(texts) == 1
            if 2 * right >= len(matched) and not is_site_name:
                votes[source.query] = (len(matched) - right, -right, source)
    chosen: list[Source] = []
    pages = [page for page, own in found if own]
    for *_, source in sorted(votes.values(), key=lambda vote: vote[:2]):
        if any(_has(page, source) for page in pages):
            chosen.append(source)
            pages = [page for page in pages if not _has(page, source)]
    return chosen[:MAX_LEARNT_SOURCES]


def _has(page: Page, source: Source) -> bool:
    if source.kind == "jsonld":
        return page.tree.css_first('script[type*="ld+json"]') is not None
    nodes = select(page, source.query)
    return any(source.attribute is None or source.attribute in node.attributes for node in nodes)


def _text(page: Page, source: Source) -> str:
    nodes = select(page, source.query)
    return " ".join(nodes[0].text().split()) if nodes else ""
