"""Reads the entries of a sitemap, a sitemap index, a feed or a list of URLs, as a stream.

Real files are seldom well-formed. A strict XML parser stops at the first bare ampersand, and lxml's
recovering mode corrupts URLs without a word. So this scans for the few tags that matter. It never
reads a DTD, which leaves nothing for entity expansion or external entities to work on.
"""

import codecs
import re
from collections.abc import Iterator
from html.entities import html5
from typing import NamedTuple

from w3lib.encoding import html_body_declared_encoding, read_bom

from crawler_factory.fetching import MB, FetchError, peek

HEAD_BYTES = 64 * 1024
"""How far into a file its root element may be."""
BATCH_CHARACTERS = 256 * 1024
RECORD_CHARACTERS = 4 * MB

_ROOT = re.compile(
    r"<!--.*?-->|<([\w.-]{1,40}:)?(urlset|sitemapindex|rss|feed|RDF)(?=[\s>/])[^<>]*>",
    re.DOTALL | re.IGNORECASE,
)
_HTML_PAGE = re.compile(r"<(?:!doctype html|html|body)[\s>]", re.IGNORECASE)
_URL_LINE = re.compile(r"\s*(?:#.*\s*)*https?://[^\s<>]+[^\n<>]*(?:\n|\Z)", re.IGNORECASE)
_COMMENT_OR_CDATA = re.compile(r"<!--.*?(?:(-->)|\Z)|<!\[CDATA\[(.*?)(?:(\]\]>)|\Z)", re.DOTALL)
_ENTITY = re.compile(r"&(?:#(\d{1,7})|#[xX]([0-9a-fA-F]{1,6})|(\w{2,32}));")
_TAG_NAME = re.compile(r"</?[\w:]+")
_OWN_ENTITY = re.compile(r"<!ENTITY\s+([^\s%]+)")
_NAMES = re.compile(r"&([^\s&;]+);")
_HREFLANG = re.compile(r"""<[\w:]*link\s(?=[^<>]*?hreflang=["']([\w-]+))[^<>]*?href=["']([^"'<>]+)""")
_FEED_RECORD = re.compile(r"<(?:\w+:)?(?:item|entry)[\s>]")
_FEED_LINK = re.compile(
    r"""<link>([^<]+)</|<(?:\w+:)?link\s(?![^<>]*rel=["'](?!alternate))[^<>]*?href=["']([^"'<>]+)"""
)


class Entries(NamedTuple):
    """Raw text, still to be passed through `unescape`."""

    pages: list[str]
    sitemaps: list[str]


def unescape(text: str) -> str:
    """Only entities that end in a semicolon: `&copy=1` is a query parameter."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    if entity[3]:
        return html5.get(f"{entity[3]};", entity[0])
    code = int(entity[1]) if entity[1] else int(entity[2], 16)
    return chr(code) if code < 0xD800 or 0xE000 <= code <= 0x10FFFF else entity[0]


class SitemapReader:
    """Raises FetchError: when made, if it is no sitemap, and after the last whole entry of a damaged one."""

    def __init__(self, chunks: Iterator[bytes], batch_characters: int = BATCH_CHARACTERS) -> None:
        head, self._chunks = peek(chunks, HEAD_BYTES)
        self._batch_characters = batch_characters
        self._decoder = codecs.getincrementaldecoder(_encoding_of(head))("surrogateescape")
        text = head[:HEAD_BYTES].decode(_encoding_of(head), "replace").lstrip("\ufeff")
        root = next((found for found in _ROOT.finditer(text) if found[2]), None)
        before = text[: root.start()] if root else ""
        # An error page may come before the XML, but a page that merely shows a sitemap is still open.
        if root and (not _HTML_PAGE.search(before) or "</html>" in before.lower()):
            self._format: _Xml | _Lines = _Xml(root[1] or "", root[2], empty=root[0].endswith("/>"))
        elif _URL_LINE.match(text):
            self._format = _Lines()
        else:
            raise FetchError("not_a_sitemap", "it is not a sitemap")
        self.is_text = isinstance(self._format, _Lines)
        self.is_feed = isinstance(self._format, _Xml) and self._format.is_feed
        self.bytes_read = 0
        self._own_entities = set(_OWN_ENTITY.findall(before))
        self.has_preamble = bool(re.sub(r"<[?!][^>]*>", "", before).strip()) and "<!" not in before
        self.alternates = {
            code: unescape(url) for code, url in _HREFLANG.findall(text) if code != "x-default"
        }

    def __iter__(self) -> Iterator[Entries]:
        if not self._own_entities:
            yield from self._batches()
            return
        dropped = 0
        for entries in self._batches():
            known = Entries(
                *(
                    [loc for loc in locs if self._own_entities.isdisjoint(_NAMES.findall(loc))]
                    for locs in entries
                )
            )
            dropped += sum(map(len, entries)) - sum(map(len, known))
            yield known
        if dropped:
            raise FetchError(
                "not_a_sitemap", "some entries use entities of its own, which are never expanded"
            )

    def _batches(self) -> Iterator[Entries]:
        pieces: list[str] = []
        fresh = 0
        try:
            for chunk in self._chunks:
                pieces.append(self._decoder.decode(chunk))
                fresh += len(chunk)
                self.bytes_read += len(chunk)
                if fresh >= self._batch_characters:
                    entries, rest = self._format.take("".join(pieces), last=False)
                    pieces, fresh = [rest], 0
                    yield entries
                    if len(rest) > RECORD_CHARACTERS:
                        raise FetchError("too_large", f"one entry is over {RECORD_CHARACTERS // MB} MB long")
        except (FetchError, UnicodeError) as error:
            yield self._format.take("".join(pieces), last=False)[0]
            raise (
                error if isinstance(error, FetchError) else FetchError("broken", "its text is corrupt")
            ) from None
        yield self._format.take("".join(pieces), last=True)[0]
        if not self._format.closed:
            raise FetchError("broken", "it is cut short")


def _encoding_of(head: bytes) -> str:
    if b"\0" in head[:2]:  # As XML tells UTF-16 without a mark.
        return "utf-16-le" if head[0] else "utf-16-be"
    declared = html_body_declared_encoding(head[:200]) or "utf-8"
    # A declaration that can be read as ASCII is wrong to say UTF-16, as .NET's often does.
    return read_bom(head)[0] or ("utf-8" if declared.startswith(("utf-16", "utf-32")) else declared)


class _Lines:
    closed = True

    def take(self, text: str, *, last: bool) -> tuple[Entries, str]:
        end = len(text) if last else max(text.rfind("\n"), text.rfind("\r")) + 1
        lines = (line.strip("\ufeff \t") for line in re.split(r"[\r\n]", text[:end].replace("&", "&amp;")))
        return Entries([line for line in lines if line and not line.startswith("#")], []), text[end:]


class _Xml:
    def __init__(self, prefix: str, root: str, *, empty: bool) -> None:
        self.closed = empty
        self._lower_tags = root != root.lower() and root != "RDF"
        if self._lower_tags:
            prefix, root = prefix.lower(), root.lower()
        self._root = root
        self.is_feed = root not in ("urlset", "sitemapindex")
        self._root_end = f"</{prefix}{root}"
        # The root's prefix or none. Any other is an extension's, such as image:loc.
        own = f"(?:{re.escape(prefix)})?" if prefix else ""
        records = ("item", "entry") if self.is_feed else ("url", "sitemap")
        self._record_ends = [f"</{each}{record}>" for record in records for each in {prefix, ""}]
        self._sitemap_start = f"<{prefix}sitemap"
        self._loc = re.compile(rf"<{own}loc(?:\s[^<>]*+)?+>([^<]++)</{own}loc[\s>]")
        self._bare = re.compile(rf"<{own}(?:url|sitemap)>\s*+(https?://[^<]++)</")
        self._sitemap = re.compile(
            rf"<{own}sitemap[\s>](?:(?!<{own}(?:url|sitemap)[\s>]).)*?</{own}sitemap\s*>", re.DOTALL
        )
        self._unprefixed_image = re.compile(r"<image[\s>](?:(?!<image[\s>]).)*?</image>", re.DOTALL)

    def take(self, text: str, *, last: bool) -> tuple[Entries, str]:
        """The entries of the whole records in `text`, and the rest of it."""
        unfinished = ""
        if "!" in text:
            text, unfinished = _without_comments_and_cdata(text)
        if self._lower_tags:
            text = _TAG_NAME.sub(lambda tag: tag[0].lower(), text)
        end = len(text) if last else self._after_last_record(text)
        if last:
            self.closed = self.closed or self._root_end in text
        whole, rest = text[:end], text[end:] + unfinished
        if self.is_feed:
            links = (_FEED_LINK.search(record) for record in _FEED_RECORD.split(whole)[1:])
            return Entries([link[1] or link[2] for link in links if link], []), rest
        sitemaps: list[str] = []
        if self._root == "sitemapindex" and "url>" not in whole:
            return Entries([], self._locs(whole)), rest
        if self._root == "sitemapindex" or self._sitemap_start in whole:
            sitemaps = self._locs("".join(self._sitemap.findall(whole)))
            whole = self._sitemap.sub("", whole)
        if "</image>" in whole:
            whole = self._unprefixed_image.sub("", whole)
        return Entries(self._locs(whole), sitemaps), rest

    def _locs(self, text: str) -> list[str]:
        locs: list[str] = self._loc.findall(text)
        # Counting is quicker than a second search, for the rare record that has its URL in no loc.
        return locs if len(locs) == text.count("url>") // 2 > 0 else locs + self._bare.findall(text)

    def _after_last_record(self, text: str) -> int:
        end = 0
        for tag in self._record_ends:
            if (start := text.rfind(tag, end)) >= 0:
                end = start + len(tag)
        return end


def _without_comments_and_cdata(text: str) -> tuple[str, str]:
    """The text with comments gone and CDATA escaped like any other, and a last one that is still open."""
    unfinished = ""

    def resolve(found: re.Match[str]) -> str:
        nonlocal unfinished
        if not (found[1] or found[3]):
            unfinished = found[0]
        return found[2].replace("&", "&amp;").replace("<", "&lt;") if found[3] else ""

    return _COMMENT_OR_CDATA.sub(resolve, text), unfinished
