"""Finds where a page nests too deeply to parse: parsing takes time as the square of the depth."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborHTMLParser

DEEPEST = 5000
TAGS_A_STEP = 2500
ALWAYS_PARSED = 15_000
"""Tags. So few take little time however they nest."""

# What looks like a tag inside a comment, a script or an attribute's value is none.
_COMMENT_OR_TAG = re.compile(
    r"""<!--.*?(?:-->|\Z)
      | <(script|style|textarea)[\s>].*?(?:</\1|\Z)
      | <[a-z](?:[^>=]+|=\s*"[^"]*"|=\s*'[^']*'|=)*+""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_TEMPLATE = re.compile(r"(</?)template\b", re.IGNORECASE)
_MARK = "data-end-of-step"


def tag_starts(html: str) -> Iterator[int]:
    """Where each start tag and comment begins."""
    return (found.start() for found in _COMMENT_OR_TAG.finditer(html))


def too_deep_at(html: str) -> int | None:
    """Only a parser knows which tags close themselves or others, so it is given the page a step at a time."""
    if html.count("<") <= ALWAYS_PARSED:
        return None
    start, still_open = 0, list[str]()
    for end in islice(tag_starts(html), TAGS_A_STEP, None, TAGS_A_STEP):
        reopened = "".join(f"<{tag}>" for tag in still_open)
        still_open = _open_after(reopened + html[start:end]) or still_open
        if len(still_open) > DEEPEST:
            return end
        start = end
    return None


def _open_after(html: str) -> list[str]:
    """The elements that are open at its end, outermost first."""
    # A selector cannot look inside a <template>. A <script> may stand anywhere, even in a table.
    marked = _TEMPLATE.sub(r"\1div", html) + f"<script {_MARK}></script>"
    tree = LexborHTMLParser(marked)
    node = tree.css_first(f"script[{_MARK}]")
    tags = []
    while node and (node := node.parent) and node.is_element_node:
        tags.append(node.tag or "")
    return tags[::-1]
