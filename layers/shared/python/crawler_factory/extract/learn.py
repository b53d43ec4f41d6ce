"""From sample pages to a plan."""

from collections.abc import Sequence

from crawler_factory.content import (
    DOCUMENT,
    Page,
    RecordField,
    RecordShape,
    alternates,
    common_fields,
    content_type_named,
    record_shape,
    users_record_table,
)
from crawler_factory.extract.chrome_boxes import chrome_boxes
from crawler_factory.extract.conventions import learn_conventions
from crawler_factory.extract.extractor import Extractor
from crawler_factory.extract.known_text import NOTHING_KNOWN, KnownText
from crawler_factory.extract.plan import LanguageFallback, Plan
from crawler_factory.extract.repeats import site_names
from crawler_factory.extract.source_choice import SourceChooser
from crawler_factory.extract.text_model import content_likelihoods
from crawler_factory.extract.text_plan import Sample, plan_text
from crawler_factory.extract.visible_tree import VisibleTree
from crawler_factory.urls import language_root

CONTENT_LANGUAGE = 'meta[http-equiv="content-language" i]'
DECLARED_LANGUAGE = 'html[lang]:not([lang=""]), meta[property="og:locale"]'


def learn_plan(pages: Sequence[Page], shape: RecordShape, languages: Sequence[str], known: KnownText) -> Plan:
    visible_trees = [VisibleTree(page) for page in pages]
    likelihoods = content_likelihoods(visible_trees, shape.text_style)
    samples = [
        Sample(tree, known.corrected(tree, of_tree), shape.text_style)
        for tree, of_tree in zip(visible_trees, likelihoods, strict=True)
    ]
    text = plan_text(samples, shape.text_style)
    fallbacks = _language_fallbacks(pages)
    tags = [_language_tag(page, fallbacks) for page in pages]
    others = dict.fromkeys(
        tag.lower() for tag in (*languages, *(tag for page in pages for tag in alternates(page)))
    )
    sources = SourceChooser([sample for sample in samples if sample.visible_tree.runs], [*tags, *others])
    fields, unfilled = {}, []
    for name, field in _fields_of(shape).items():
        if chosen := sources.choose(name, field):
            fields[name] = RecordField(type=field.type, sources=chosen)
            if pages and not sources.fills(chosen):
                unfilled.append(name)
    drop = list(dict.fromkeys([*text.drop, *sources.breadcrumb_boxes()]))
    return Plan(
        layout=shape.layout,
        fields=fields,
        roots=text.roots,
        drop=[*drop, *chrome_boxes(visible_trees, text.roots, drop, known)],
        repeated=text.repeated,
        reads_noscript=any(visible_tree.reads_noscript for visible_tree in visible_trees),
        language_fallbacks=fallbacks,
        conventions=learn_conventions(zip(tags, visible_trees, strict=True), others) if pages else {},
        site_names=site_names(visible_trees),
        unfilled=unfilled,
    )


def plan_for_documents(shape: RecordShape, languages: Sequence[str], link_texts: dict[str, str]) -> Plan:
    """Documents have no template, so there is nothing to learn from one about the next."""
    return Plan(
        layout=shape.layout,
        fields=shape.fields,
        roots=["body"],
        drop=[],
        language_fallbacks=["text"],
        conventions=learn_conventions([], [tag.lower() for tag in languages]),
        link_texts=link_texts,
    )


def _fields_of(shape: RecordShape) -> dict[str, RecordField]:
    fields = common_fields() | shape.fields
    if shape.layout == "docsearch":  # It has a hierarchy of its own.
        del fields["hierarchicalCategories"]
    return fields


def _language_tag(page: Page, fallbacks: Sequence[LanguageFallback]) -> str:
    """What the extractor will take for the page's language."""
    root, locale = page.tree.css_first("html"), page.tree.css_first('meta[property="og:locale"]')
    in_a_header = page.tree.css_first(CONTENT_LANGUAGE) if "content-language" in fallbacks else None
    places = [
        root and (root.attributes.get("lang") or root.attributes.get("xml:lang")),
        locale and locale.attributes.get("content"),
        (language_root(page.url) or "").rpartition("/")[2],
        in_a_header and (in_a_header.attributes.get("content") or "").partition(",")[0],
    ]
    return next((tag for tag in places if tag), "").strip().replace("_", "-").lower()[:20]


def _language_fallbacks(pages: Sequence[Page]) -> list[LanguageFallback]:
    silent = [page for page in pages if not page.tree.css_first(DECLARED_LANGUAGE)]
    fallbacks: list[LanguageFallback] = []
    if any(language_root(page.url) for page in silent):
        fallbacks.append("path")
    if any(page.tree.css_first(CONTENT_LANGUAGE) for page in silent):
        fallbacks.append("content-language")
    return fallbacks


def learn_extractor(
    pages: Sequence[Page],
    content_type: str,
    like: Extractor | None = None,
    *,
    languages: Sequence[str] = (),
    link_texts: dict[str, str] | None = None,
    known: KnownText = NOTHING_KNOWN,
) -> Extractor:
    """An extractor for pages like these, which may be of one template or of several.

    Its records get the shape that `like` was learnt with, or else the one that the content type has now.
    `languages` are the site's, for the dates and labels of those that no sample is in.
    """
    if like and like.record_table is not None:
        table = like.record_table
    else:
        table = users_record_table(content_type_named(content_type).name)
    shape, languages = (
        record_shape(content_type, table),
        [*languages, *(like.plan.conventions if like else ())],
    )
    if content_type == DOCUMENT:
        plan = plan_for_documents(shape, languages, link_texts or (like.plan.link_texts if like else {}))
    else:
        plan = learn_plan(pages, shape, languages, known)
    return Extractor(content_type=content_type, plan=plan, record_table=table)
