"""Writes a plan as JavaScript: first what a person may want to edit, then the helpers that it calls.

The helpers are the functions in js/. An extractor gets a copy of each that it needs, with the comment
above it. A blank line ends a helper, so there is none inside one.
"""

import json
import re
from collections.abc import Container, Iterator, Sequence
from functools import cache
from pathlib import Path
from textwrap import indent

from pydantic.alias_generators import to_camel

from crawler_factory.content import FieldType, RecordField, Source
from crawler_factory.extract.labels import common_words
from crawler_factory.extract.plan import Conventions, LinkRanks, Plan, Skips, timestamp_of
lazy from crawler_factory.extract.locales import WITHOUT_SAMPLES, usual_conventions

HELPER_FILES = [
    Path(__file__).with_name("js") / f"{name}.js"
    for name in (
        "sources",
        "json-ld",
        "navigation",
        "documents",
        "values",
        "prices",
        "dates",
        "text",
        "records",
    )
]
LINE_WIDTH = 100

# For each type of field, the helper that gives its value and that helper's first arguments.
READERS: dict[FieldType, tuple[str, ...]] = {
    "text": ("first", "asText"),
    "title": ("pageTitle",),
    "name": ("byline",),
    "code": ("first", "asCode"),
    "list": ("distinct", "asText"),
    "lines": ("all", "asText"),
    "date": ("first", "asDate"),
    "price": ("first", "asPrice"),
    "currency": ("first", "asCurrency"),
    "term": ("first", "asTerm"),
    "link": ("first", "asLink"),
    "levels": ("levels",),
    "table": ("table",),
    "document_title": ("first", "asDocumentTitle"),
}
SOURCE_HELPERS = {
    "jsonld": "jsonLd",
    "meta": "meta",
    "css": "css",
    "label": "labelled",
    "breadcrumbs": "breadcrumbs",
    "menu": "menuSection",
}
SOURCE_HELPERS_OF_A_TYPE = {
    ("price", "css"): "prices",
    ("table", "css"): "rows",
    ("table", "jsonld"): "jsonLdPairs",
}
DOCUMENT_HELPERS = {"links": "textOfLinks", "opening": "firstLines", "name": "fileName"}
LANGUAGE_HELPERS = {"path": "languageInPath", "content-language": "contentLanguage", "text": "languageOfText"}
CONVENTIONS_READ_BY = {
    "asDate": ("months", "day_first", "era", "zero"),
    "numberFrom": ("decimal", "decimals", "zero"),
}
RECORD_MAKERS = {"page": "pageRecords", "docsearch": "docSearchRecords"}

_UNSAFE_IN_A_STRING = re.compile("[\x7f-\xa0\u2028-\u202f\u2066-\u2069\ud800-\udfff]")
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|(?<!\S)// .*')


def render(plan: Plan) -> str:
    return _render(plan, f"{RECORD_MAKERS[plan.layout]}(fields, text)")


def render_markup(plan: Plan) -> str:
    """A function that gives, as `html`, the markup of the text that the extractor takes."""
    fields = {name: field for name, field in plan.fields.items() if name == "title"}
    return _render(
        plan.model_copy(update={"fields": fields}),
        "[{ html: mainMarkup(text, roots, drop, repeated, fields.title) }]",
    )


def _render(plan: Plan, result: str) -> str:
    """`result` is what the function returns."""
    dates = [name for name, field in plan.fields.items() if field.type == "date"]
    # A page that has no text but what was dropped gets that back, unless a person dropped it.
    last_resort = f", [{', '.join(map(_selector, plan.own_text.drop))}]" if plan.own_text.drop else ""
    opening = [
        *(["unwrapNoscript();", ""] if plan.reads_noscript else []),
        f"const lang = {_language(plan)};",
    ]
    lines = [
        "// Each field takes its value from the first source that has one.",
        "const fields = {",
        *(indent(_field(name, field), "  ") for name, field in plan.fields.items()),
        "  lang,",
        "};",
        *(f"fields.{timestamp_of(name)} = timestamp(fields.{name});" for name in dates),
        *(_link_ranks(plan.link_ranks) if plan.link_ranks else ()),
        "",
        "// Where the text is: the first of these that holds any.",
        _wrapped("const roots = [", [_selector(root) for root in plan.all_roots], "];"),
        "// What to leave out of it: elements, and lines that most pages repeat (their first 80 characters).",
        _wrapped("const drop = [", [_selector(selector) for selector in plan.all_drops], "];"),
        _wrapped("const repeated = [", list(map(_string, plan.repeated)), "];"),
        "",
        f"const text = mainText(roots, drop, repeated, fields{last_resort});",
        *(_skips(plan.skips) if plan.skips else ()),
        f"return {result};",
    ]
    helpers = _helpers_called_by("\n".join(opening + lines))
    if "languageOfText" in helpers:
        words = common_words(plan.conventions)
        opening[:0] = _table(
            "const commonWords = {", {code: _string(each) for code, each in words.items()}, "};"
        )
    main = "\n".join([*opening, *_facts_of_the_site(plan, helpers), "", *lines])
    body = "\n\n".join([main, "// ---- Helpers, the same for every site ----", *helpers.values()])
    return f"({{ url, $ }}) => {{\n{indent(body, '  ')}\n}}"


def _facts_of_the_site(plan: Plan, helpers: Container[str]) -> Iterator[str]:
    """Only those that its helpers read."""
    if "conventionsOf" in helpers:
        wanted = {
            name for helper, names in CONVENTIONS_READ_BY.items() if helper in helpers for name in names
        }
        conventions = {tag: _object(each, wanted) for tag, each in _conventions(plan).items()}
        yield "// How this site writes dates and numbers, by language."
        yield from _table("const local = conventionsOf(lang, {", conventions, "});")
    if "asTitle" in helpers or "headingsIn" in helpers:
        names = plan.site_names
        yield (
            "const siteNames = null;"
            if names is None
            else _wrapped("const siteNames = [", list(map(_string, names)), "];")
        )
    if "textOfLinks" in helpers:
        yield from _table(
            "const linkTexts = {", {path: _string(text) for path, text in plan.link_texts.items()}, "};"
        )


def _link_ranks(ranks: LinkRanks) -> list[str]:
    pages = [f"{_string(path)}: {level}" for path, level in ranks.pages.items()]
    return [
        "// How well the site's own links speak of a page, from 0 to 10, as of the last local crawl.",
        _wrapped("const linkRanks = {", pages, "};"),
        f"fields.link_rank = linkRanks[url.pathname + url.search] || {ranks.usual};",
    ]


def _skips(skips: Skips) -> Iterator[str]:
    if skips.untranslated:
        folders = [f"[{_string(folder)}, {_string(code)}]" for folder, code in skips.untranslated]
        yield "// Where a translation is missing, the site shows the original, which has its own address too."
        yield _wrapped("const standIns = [", folders, "];")
        yield _wrapped("const noStandIns = [", list(map(_string, skips.kept)), "];")
        yield "if (standsIn(lang, standIns) && !noStandIns.includes(url.pathname + url.search)) return [];"
    if skips.not_found:
        notices = [f"[{_string(title)}, {_string(opening)}]" for title, opening in skips.not_found]
        yield "// The site answers for a missing page as if it were there, with this title and text."
        yield _wrapped("const notFound = [", notices, "];")
        yield "if (isOneOf(notFound, fields, text)) return [];"


def _conventions(plan: Plan) -> dict[str, Conventions]:
    if plan.conventions:
        return plan.conventions

    return {tag: usual_conventions(tag) for tag in WITHOUT_SAMPLES}


def _object(conventions: Conventions, wanted: set[str]) -> str:
    known = conventions.model_dump(include=wanted, exclude_none=True)
    pairs = [f"{to_camel(name)}: {_string(value)}" for name, value in known.items()]
    return f"{{ {', '.join(pairs)} }}"


def _table(opening: str, entries: dict[str, str], closing: str) -> list[str]:
    return [opening, *(f"  {_string(key)}: {value}," for key, value in entries.items()), closing]


def _language(plan: Plan) -> str:
    calls = ["declaredLanguage()", *(f"{LANGUAGE_HELPERS[place]}()" for place in plan.language_fallbacks)]
    return " || ".join([*calls, '""'] if plan.language_fallbacks[-1:] == ["path"] else calls)


def _field(name: str, field: RecordField) -> str:
    helper, *arguments = READERS[field.type]
    sources = [_source(source, field.type) for source in field.sources]
    return _wrapped(f"{name}: {helper}(", [*arguments, *sources], "),")


def _source(source: Source, field_type: FieldType) -> str:
    match source.kind, source.query:
        case "path", what:
            return f"[{what}InPath()].filter(Boolean)"
        case "document", part:
            return f"{DOCUMENT_HELPERS[part]}()"
        case "constant", value:
            return f"[{_string(value)}]"
        case "jsonld", "BreadcrumbList":
            return "jsonLdBreadcrumbs()"
    helper = SOURCE_HELPERS[source.kind]
    arguments = [
        _selector(source.query) if source.kind in ("css", "breadcrumbs", "menu") else _string(source.query)
    ]
    if source.attribute or source.skip:
        arguments.append(_string(source.attribute or source.skip))
    else:
        helper = SOURCE_HELPERS_OF_A_TYPE.get((field_type, source.kind), helper)
    call = f"{helper}({', '.join(arguments)})"
    return f"{call}.slice(0, 1)" if source.first_only else call


def _selector(selector: str) -> str:
    """CSS takes either kind of quote, and single ones need no escapes."""
    return _string(selector if re.search(r"['\\]", selector) else selector.replace('"', "'"))


def _string(value: object) -> str:
    """ES2017 ends a line at some characters that JSON allows, and others hide code from a reader."""
    return _UNSAFE_IN_A_STRING.sub(
        lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False)
    )


def _wrapped(opening: str, items: Sequence[str], closing: str) -> str:
    one_line = f"{opening}{', '.join(items)}{closing}"
    if len(one_line) <= LINE_WIDTH:
        return one_line
    rows = [" "]
    for item in items:
        if rows[-1].strip() and len(rows[-1]) + len(item) > LINE_WIDTH - 6:
            rows.append(" ")
        rows[-1] += f" {item},"
    return "\n".join([opening, *rows, closing])


def _helpers_called_by(code: str) -> dict[str, str]:
    needed = _names_in(code)
    while more := set().union(*(_helper_calls(name) for name in needed)) - needed:
        needed |= more
    if needed & CONVENTIONS_READ_BY.keys():
        needed.add("conventionsOf")
    return {name: helper for name, helper in _helpers().items() if name in needed}


def _names_in(code: str) -> set[str]:
    return set(re.findall(r"\b\w+\b(?!:)", _STRING_OR_COMMENT.sub("", code))) & _helpers().keys()


@cache
def _helper_calls(name: str) -> set[str]:
    return _names_in(_helpers()[name])


@cache
def _helpers() -> dict[str, str]:
    chunks = [chunk for path in HELPER_FILES for chunk in path.read_text("utf-8").strip().split("\n\n")]
    return {match[1]: chunk for chunk in chunks if (match := re.search(r"^function (\w+)", chunk, re.M))}
