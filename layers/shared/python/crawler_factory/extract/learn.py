"""From sample pages to a plan."""

from collections.abc import Sequence

from selectolax.lexbor import SelectolaxError

from crawler_factory.content_types import content_type_named
from crawler_factory.content_types.records import RecordField, Source, common_fields
from crawler_factory.errors import UsageError
from crawler_factory.extract.finders import Finder
from crawler_factory.extract.outline import Outline
from crawler_factory.extract.plan import Plan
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

    finders = [Finder(sample) for sample in samples if sample.outline.runs]
    fields = {}
    for name, field in (common_fields() | shape.fields).items():
        sources: list[Source] = []
        for source in field.sources:
            if source.kind == "learnt":
                sources += _learnt_sources(source.query, finders)
            # A page of an unseen template needs a title too, so all of the title's sources stay.
            elif source.kind != "css" or name == "title" or any(_has(page, source) for page in pages):
                sources.append(source)
        if sources:
            distinct = {(source.kind, source.query, source.attribute): source for source in sources}
            fields[name] = RecordField(type=field.type, sources=list(distinct.values()))
    return Plan(layout=shape.layout, fields=fields, roots=roots, drop=drop)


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
    try:
        nodes = page.tree.css(source.query)
    except SelectolaxError:
        raise UsageError(f"{source.query!r} is not a valid CSS selector.") from None
    return any(source.attribute is None or source.attribute in node.attributes for node in nodes)


def _text(page: Page, source: Source) -> str:
    node = page.tree.css_first(source.query)
    return " ".join(node.text().split()) if node else ""
