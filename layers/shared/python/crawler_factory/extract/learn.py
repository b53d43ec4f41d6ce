"""From sample pages to a plan."""

import re
from collections import Counter
from collections.abc import Sequence

from crawler_factory.content import (
    Page,
    RecordField,
    RecordShape,
    Source,
    common_fields,
    content_type_named,
    record_shape,
    users_record_table,
)
from crawler_factory.extract.extractor import Extractor
from crawler_factory.extract.finders import Finder, opening_of
from crawler_factory.extract.lookups import JSON_LD, shows_more_than_declared
from crawler_factory.extract.plan import LanguageFallback, Plan
from crawler_factory.extract.selectors import select
from crawler_factory.extract.text_model import content_likelihoods
from crawler_factory.extract.text_plan import Sample, plan_text
from crawler_factory.extract.visible_tree import VisibleTree
from crawler_factory.urls import is_version, language_root, path_of

MAX_LEARNT_SOURCES = 3
DATE_IN_PATH = re.compile(r"/(19|20)\d\d(/\d\d/\d\d(?=/|$)|-\d\d-\d\d\b)")  # As in js/sources.js.
META_KEYS = ("name", "property", "itemprop")
DECLARED_LANGUAGE = 'html[lang]:not([lang=""]), meta[property="og:locale"]'


def learn_plan(pages: Sequence[Page], shape: RecordShape) -> Plan:
    visible_trees = [VisibleTree(page) for page in pages]
    likelihoods = content_likelihoods(visible_trees, shape.text_style)
    samples = [Sample(*pair, shape.text_style) for pair in zip(visible_trees, likelihoods, strict=True)]
    roots, drop = plan_text(samples, shape.text_style)

    tab_titles = Counter(visible_tree.tab_title for visible_tree in visible_trees)
    finders = [Finder(s, tab_titles[s.visible_tree.tab_title] == 1) for s in samples if s.visible_tree.runs]
    fields = {}
    for name, field in (common_fields() | shape.fields).items():
        sources = _useful_sources(name, field, pages, finders)
        is_given = any(_has(page, source) for source in sources for page in pages)
        if sources and (is_given or name in common_fields() or not pages):
            fields[name] = RecordField(type=field.type, sources=sources)
    return Plan(
        layout=shape.layout,
        fields=fields,
        roots=roots,
        drop=drop,
        reads_noscript=any(visible_tree.reads_noscript for visible_tree in visible_trees),
        language_fallbacks=_language_fallbacks(pages),
    )


def _useful_sources(
    name: str, field: RecordField, pages: Sequence[Page], finders: Sequence[Finder]
) -> list[Source]:
    sources: list[Source] = []
    for source in field.sources:
        if source.kind == "learnt":
            learnt = _learnt_sources(source.query, finders)
            is_fuller = source.query == "ingredients" and _mostly_fuller(learnt, pages)
            sources = [*learnt, *sources] if is_fuller else [*sources, *learnt]
            continue
        if source.kind == "path":
            useful = any(_has(page, source) and not any(_has(page, s) for s in sources) for page in pages)
        elif source.kind == "jsonld":
            useful = any(page.tree.css_first(JSON_LD) for page in pages)
        else:
            useful = source.kind == "meta" or any(_has(page, source) for page in pages)
        # A page of an unseen template needs a title too, so all of the title's sources stay.
        # With no page to go by, so do all the others.
        if useful or name == "title" or not pages:
            sources.append(source)
    return list({(source.kind, source.query, source.attribute): source for source in sources}.values())


def _mostly_fuller(learnt: Sequence[Source], pages: Sequence[Page]) -> bool:
    return bool(learnt) and 2 * sum(shows_more_than_declared(page, learnt[0]) for page in pages) > len(pages)


def _language_fallbacks(pages: Sequence[Page]) -> list[LanguageFallback]:
    silent = [page for page in pages if not page.tree.css_first(DECLARED_LANGUAGE)]
    fallbacks: list[LanguageFallback] = []
    if any(language_root(page.url) for page in silent):
        fallbacks.append("path")
    if any(page.tree.css_first('meta[http-equiv="content-language" i]') for page in silent):
        fallbacks.append("content-language")
    return fallbacks


def _learnt_sources(what: str, finders: Sequence[Finder]) -> list[Source]:
    """The selectors found on single pages, those first that would mislead on the fewest others."""
    found = [(finder.visible_tree.page, finder.find(what)) for finder in finders]
    votes: dict[str, tuple[int, int, Source]] = {}
    for _, source in found:
        if source and source.query not in votes:
            matched = [(page, own) for page, own in found if _has(page, source)]
            right = sum(own is not None and _text(page, own) == _text(page, source) for page, own in matched)
            texts = {_text(page, source) for page, _ in matched}
            is_site_name = what == "title" and len(matched) > 2 and len(texts) == 1
            if what == "tab_title":
                is_site_name = 2 * len(set(map(opening_of, texts))) <= len(matched)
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
        keys = [key for key in source.query.split(".")[1:] if not key[:1].isupper()]
        scripts = " ".join(script.text() for script in page.tree.css(JSON_LD))
        return bool(scripts) and all(f'"{key}"' in scripts for key in keys)
    if source.kind == "meta":
        names = (tag.attributes.get(key) or "" for tag in page.tree.css("meta[content]") for key in META_KEYS)
        return source.query.lower() in map(str.lower, names)
    if source.kind == "path":
        if source.query == "language":
            return language_root(page.url) is not None
        if source.query == "date":
            return DATE_IN_PATH.search(path_of(page.url)) is not None
        return any(map(is_version, path_of(page.url).split("/")))
    nodes = select(page, source.query)
    return any(source.attribute is None or source.attribute in node.attributes for node in nodes)


def _text(page: Page, source: Source) -> str:
    nodes = select(page, source.query)
    return " ".join(nodes[0].text().split()) if nodes else ""


def learn_extractor(pages: Sequence[Page], content_type: str, like: Extractor | None = None) -> Extractor:
    """An extractor for pages like these, which may be of one template or of several.

    Its records get the shape that `like` was learnt with, or else the one that the content type has now.
    """
    if like and like.record_table is not None:
        table = like.record_table
    else:
        table = users_record_table(content_type_named(content_type).name)
    plan = learn_plan(pages, record_shape(content_type, table))
    return Extractor(content_type=content_type, plan=plan, record_table=table)
