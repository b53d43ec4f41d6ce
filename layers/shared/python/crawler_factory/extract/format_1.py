"""Tells whether JavaScript that was stored in format 1 is what that format's release generated.

This describes that release's output, so it must not follow changes to `render`.
"""

import json
import re
from zlib import crc32

from crawler_factory.content import Source
from crawler_factory.extract.plan import Plan

_HELPERS_HEADING = "// ---- Helpers, the same for every site ----"
_HELPER_CHECKSUMS = """
83d72a48 f7b7fbcc c078b9d1 f5235d21 622aa517 2be026c7 c58bd838 72616e9c 4fce61a0 d445f09e 0d32fe4b
cc963ae1 3504e2ec d7747d02 bbd020bd 67ed9643 abb84ab9 77335dd2 34c5fede 4700a5c0 d7722972 e33e2455
527aa4c6 81ea804d e405f4d5 3525e1a9 b12e14d5 43fe8bf8 6f4158c0 4ec2c0e3 45a278a0 08ce6799 caa86946
eda32d40 68b9e334 b83530e9 cbe9d05b 632a0046 29bcc160 6fc643ce
"""
_READERS = {
    "text": "first(asText,",
    "title": "first(asTitle,",
    "name": "byline(",
    "code": "first(asCode,",
    "list": "distinct(asText,",
    "lines": "all(asText,",
    "date": "first(asDate,",
    "price": "first(asPrice,",
    "currency": "first(asCurrency,",
    "term": "first(asTerm,",
    "link": "first(asLink,",
}
_LANGUAGE_CALLS = {"path": "languageInPath()", "content-language": "contentLanguage()"}
_STRING_OR_LAYOUT = re.compile(r'("(?:[^"\\\n]|\\.)*")|,\s*(?=[)\]])|\s+')


def was_generated(source: str, plan: Plan) -> bool:
    main, _, helpers = source.strip().removesuffix("}").partition(_HELPERS_HEADING)
    checksums = {f"{crc32(''.join(helper.split()).encode()):08x}" for helper in helpers.split("\n\n")[1:]}
    if not checksums or not checksums <= set(_HELPER_CHECKSUMS.split()):
        return False
    return _without_layout(main) == _without_layout(_main_part(plan))


def _without_layout(code: str) -> str:
    """Without white space or trailing commas, which depend on where the lines were wrapped."""
    return _STRING_OR_LAYOUT.sub(r"\1", code)


def _main_part(plan: Plan) -> str:
    language = ["declaredLanguage()", *(_LANGUAGE_CALLS[place] for place in plan.language_fallbacks)]
    if plan.language_fallbacks == ["path"]:
        language.append('""')
    lines = [
        "({ url, $ }) => {",
        "unwrapNoscript();" if plan.reads_noscript else "",
        f"const lang = {' || '.join(language)};",
        "// Each field takes its value from the first source that has one.",
        "const fields = {",
    ]
    for name, field in plan.fields.items():
        lines.append(f"{name}: {_READERS[field.type]} {', '.join(map(_source, field.sources))}),")
    lines.append("lang, };")
    for name, field in plan.fields.items():
        if field.type == "date":
            lines.append(f"fields.{name}_timestamp = timestamp(fields.{name});")
    records = "docSearchRecords" if plan.layout == "docsearch" else "pageRecords"
    lines += [
        "// Where the text is: the first of these that holds any.",
        f"const roots = [{', '.join(map(_selector, plan.roots))}];",
        "// What to leave out of it.",
        f"const drop = [{', '.join(map(_selector, plan.drop))}];",
        f"return {records}(fields, mainText(roots, drop, fields));",
    ]
    return "\n".join(lines)


def _source(source: Source) -> str:
    if source.kind == "path":
        return f"[{source.query}InPath()].filter(Boolean)"
    arguments = [_selector(source.query) if source.kind == "css" else json.dumps(source.query)]
    if source.attribute:
        arguments.append(json.dumps(source.attribute))
    call = f"{'jsonLd' if source.kind == 'jsonld' else source.kind}({', '.join(arguments)})"
    return f"{call}.slice(0, 1)" if source.first_only else call


def _selector(selector: str) -> str:
    return json.dumps(selector if re.search(r"['\\]", selector) else selector.replace('"', "'"))
