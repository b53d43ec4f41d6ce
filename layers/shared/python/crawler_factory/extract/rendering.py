"""Writes a plan as JavaScript: first what a person may want to edit, then the helpers that it calls.

The helpers are the functions in js/. An extractor gets a copy of each that it needs, with the comment
above it. A blank line ends a helper, so there is none inside one.
"""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from textwrap import indent

from crawler_factory.content import FieldType, RecordField, Source
from crawler_factory.extract.plan import Plan, timestamp_of

HELPER_FILES = [
    Path(__file__).with_name("js") / f"{name}.js" for name in ("sources", "values", "text", "records")
]
LINE_WIDTH = 100

# For each type of field, the helper that gives its value and that helper's first arguments.
READERS: dict[FieldType, tuple[str, ...]] = {
    "text": ("first", "asText"),
    "title": ("first", "asTitle"),
    "name": ("byline",),
    "code": ("first", "asCode"),
    "list": ("distinct", "asText"),
    "lines": ("all", "asText"),
    "date": ("first", "asDate"),
    "price": ("first", "asPrice"),
    "currency": ("first", "asCurrency"),
    "term": ("first", "asTerm"),
    "link": ("first", "asLink"),
}
SOURCE_HELPERS = {"jsonld": "jsonLd", "meta": "meta", "css": "css"}
LANGUAGE_HELPERS = {"path": "languageInPath", "content-language": "contentLanguage"}
RECORD_MAKERS = {"page": "pageRecords", "docsearch": "docSearchRecords"}

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|(?<!\S)// .*')


def render(plan: Plan) -> str:
    dates = [name for name, field in plan.fields.items() if field.type == "date"]
    lines = [
        *(["unwrapNoscript();", ""] if plan.reads_noscript else []),
        f"const lang = {_language(plan)};",
        "",
        "// Each field takes its value from the first source that has one.",
        "const fields = {",
        *(indent(_field(name, field), "  ") for name, field in plan.fields.items()),
        "  lang,",
        "};",
        *(f"fields.{timestamp_of(name)} = timestamp(fields.{name});" for name in dates),
        "",
        "// Where the text is: the first of these that holds any.",
        _wrapped("const roots = [", [_selector(root) for root in plan.roots], "];"),
        "// What to leave out of it.",
        _wrapped("const drop = [", [_selector(selector) for selector in plan.drop], "];"),
        "",
        f"return {RECORD_MAKERS[plan.layout]}(fields, mainText(roots, drop, fields));",
    ]
    main = "\n".join(lines)
    body = "\n\n".join([main, "// ---- Helpers, the same for every site ----", *_helpers_called_by(main)])
    return f"({{ url, $ }}) => {{\n{indent(body, '  ')}\n}}"


def _language(plan: Plan) -> str:
    calls = ["declaredLanguage()", *(f"{LANGUAGE_HELPERS[place]}()" for place in plan.language_fallbacks)]
    return " || ".join([*calls, '""'] if plan.language_fallbacks == ["path"] else calls)


def _field(name: str, field: RecordField) -> str:
    helper, *arguments = READERS[field.type]
    return _wrapped(f"{name}: {helper}(", [*arguments, *map(_source, field.sources)], "),")


def _source(source: Source) -> str:
    if source.kind == "path":
        return f"[{source.query}InPath()].filter(Boolean)"
    query = _selector(source.query) if source.kind == "css" else _string(source.query)
    attribute = f", {_string(source.attribute)}" if source.attribute else ""
    call = f"{SOURCE_HELPERS[source.kind]}({query}{attribute})"
    return f"{call}.slice(0, 1)" if source.first_only else call


def _selector(selector: str) -> str:
    """CSS takes either kind of quote, and single ones need no escapes."""
    return _string(selector if re.search(r"['\\]", selector) else selector.replace('"', "'"))


def _string(text: str) -> str:
    """In ASCII, since ES2017 ends a line at some characters that JSON allows in a string."""
    return json.dumps(text)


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


def _helpers_called_by(code: str) -> list[str]:
    needed = _names_in(code)
    while more := set().union(*(_helper_calls(name) for name in needed)) - needed:
        needed |= more
    return [helper for name, helper in _helpers().items() if name in needed]


def _names_in(code: str) -> set[str]:
    return set(re.findall(r"\b\w+\b(?!:)", _STRING_OR_COMMENT.sub("", code))) & _helpers().keys()


@cache
def _helper_calls(name: str) -> set[str]:
    return _names_in(_helpers()[name])


@cache
def _helpers() -> dict[str, str]:
    chunks = [chunk for path in HELPER_FILES for chunk in path.read_text("utf-8").strip().split("\n\n")]
    return {match[1]: chunk for chunk in chunks if (match := re.search(r"^function (\w+)", chunk, re.M))}
