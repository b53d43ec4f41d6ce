"""A page's address and bytes, parsed on first use."""

from dataclasses import dataclass
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from crawler_factory.content.nesting import too_deep_at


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
        return LexborHTMLParser(self.text[: self._cut_at])

    @property
    def is_cut(self) -> bool:
        """Whether the tree lacks the end of the page, which nests beyond all use."""
        return self._cut_at is not None

    @cached_property
    def _cut_at(self) -> int | None:
        return too_deep_at(self.text)

    def __reduce__(self) -> tuple[type[Page], tuple[str, bytes | str, str | None]]:
        """A parsed tree cannot be pickled, and is cheap to build again."""
        return Page, (self.url, self.html, self.content_type)
