"""A page's address and bytes, parsed on first use."""

import re
from dataclasses import dataclass
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

DEEPEST = 5000
_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:a|p|li|d[td]|t[drh]|option|br|hr|img|input|link|meta|source|wbr|col|area|path)\b)[a-z]",
    re.IGNORECASE,
)


@dataclass
class Page:
    url: str
    html: bytes | str
    content_type: str | None = None
    """The Content-Type header, which may name the character set."""

    @cached_property
    def text(self) -> str:
        return self.html if isinstance(self.html, str) else html_to_unicode(self.content_type, self.html)[1]

    @cached_property
    def tree(self) -> LexborHTMLParser:
        """The HTML5 tree, as Cheerio builds it too. Readers share it, so none may change it."""
        return self.parse()

    def parse(self) -> LexborHTMLParser:
        """A tree of the caller's own."""
        return LexborHTMLParser(_before_deep_nesting(self.text))

    def __reduce__(self) -> tuple[type["Page"], tuple[str, bytes | str, str | None]]:
        """A parsed tree cannot be pickled, and is cheap to build again."""
        return Page, (self.url, self.html, self.content_type)


def _before_deep_nesting(text: str) -> str:
    """Parsing takes time as the square of the depth, so a page is cut at a depth beyond all use."""
    depth = 0
    for tag in _NESTING_TAG.finditer(text) if text.count("<") > 3 * DEEPEST else ():
        depth = max(0, depth - 1) if tag[1] else depth + 1
        if depth > DEEPEST:
            return text[: tag.start()]
    return text
