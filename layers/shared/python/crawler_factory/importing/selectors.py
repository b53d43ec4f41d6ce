"""Writes DocSearch's selectors as the JavaScript that `helpers.docsearch` takes."""

import json
import re

from crawler_factory.core.errors import UsageError

LONGEST_EXPRESSION = 2000
"""Characters of an XPath or a URL's pattern. Taking one apart needs time by the square of its length."""
_STEP = re.compile(r"(//|/)(\*|[\w-]+)((?:\[[^\]]*\])*)")
_TEST = re.compile(r"""contains\(@([\w-]+),\s*(['"])(.*?)\2\)|@([\w-]+)\s*=\s*(['"])(.*?)\5""")
_PRECEDING = re.compile(r"(.+?)//?preceding::(.+)\[1\]")
_ATTRIBUTE = re.compile(r"(.+)/@([\w-]+)")
_LAST_OF = re.compile(r"\((.+)\)\[last\(\)\]")


def property_for(name: str, selector: object) -> tuple[str, bool]:
    """Its value in `recordProps`, and whether it says all that the selector did."""
    given = {"selector": selector} if isinstance(selector, str) else selector
    if not isinstance(given, dict):
        raise UsageError(
            f'The selector for `{name}` must be a text, or an object such as {{"selector": "h1"}}.'
        )
    text, default = str(given.get("selector") or ""), given.get("default_value")
    if given.get("type") == "xpath" and len(text) > LONGEST_EXPRESSION:
        raise UsageError(f"The XPath for `{name}` is over {LONGEST_EXPRESSION:,} characters.")
    css = _as_css(text) if given.get("type") == "xpath" else text
    is_a_level = bool(re.fullmatch("lvl[1-6]|content", name))
    if css is not None and is_a_level:
        return json.dumps(css), True
    if css is not None:
        parts = [
            f"selectors: {json.dumps(css)}",
            *([f"defaultValue: {json.dumps(default)}"] if default else []),
        ]
        return f"{{ {', '.join(parts)} }}", True
    code = None if is_a_level else _as_code(text)
    value = " || ".join(filter(None, [code, json.dumps(default or "")]))
    return '""' if is_a_level else f'{{ selectors: "", defaultValue: {value} }}', code is not None


def _as_css(xpath: str) -> str | None:
    """For paths of child and descendant steps that test only attributes."""
    alternatives = []
    for path in (each.strip().removesuffix("/text()") for each in xpath.split("|")):
        steps = _STEP.findall(path)
        if not steps or "".join(map("".join, steps)) != path:
            return None
        css = ""
        for axis, tag, tests in steps:
            if re.sub(r"[\[\]\s]|\band\b", "", _TEST.sub("", tests)):
                return None
            found = _TEST.findall(tests)
            attributes = "".join(
                f"[{a}*={json.dumps(b)}]" if a else f"[{c}={json.dumps(d)}]" for a, _, b, c, _, d in found
            )
            css += (" > " if axis == "/" else " ") + ("" if tag == "*" and attributes else tag) + attributes
        alternatives.append(css.lstrip(" >"))
    return ", ".join(alternatives)


def _as_code(xpath: str) -> str | None:
    """For three other common shapes: an attribute, the last match, and the heading before one."""
    if (found := _ATTRIBUTE.fullmatch(xpath)) and (css := _as_css(found[1])):
        return f"$({json.dumps(css)}).attr({json.dumps(found[2])})"
    if (found := _LAST_OF.fullmatch(xpath)) and (css := _as_css(found[1])):
        return f"$({json.dumps(css)}).last().text().trim()"
    found = _PRECEDING.fullmatch(xpath)
    if found and (mark := _as_css(found[1].removesuffix("[1]"))) and (wanted := _as_css(f"//{found[2]}")):
        both, own = json.dumps(f"{mark}, {wanted}"), json.dumps(mark)
        before = f"$({both}).slice(0, Math.max(0, $({both}).index($({own}).first())))"
        return f"{before}.filter({json.dumps(wanted)}).last().text().trim()"
    return None
