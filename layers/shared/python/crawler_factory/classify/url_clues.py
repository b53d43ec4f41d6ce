"""Layer 2: what a page's address, and the name of its sitemap, say about it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from crawler_factory.classify.clues import LISTING, MARKETING, Clue, Kind, SignalsByType

_URL = re.compile(r"(?:(?:[a-z]+:)?//([^/?#]*))?([^?#]*)(\?[^#]*)?")
_FILE_ENDING = re.compile(r"(?:/(?:index|default))?\.(?:s?html?|php|aspx?|jsp|cfm|md)$")
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][a-z]{2,4})?")
LONGEST_URL = 2000
MOST_WORDS_IN_A_NAME = 4
"""A longer slug is a headline, which may mention anything."""


@dataclass(frozen=True)
class Address:
    host: str
    path: str
    query: str
    segments: list[str]
    """Without the file's ending."""

    @classmethod
    def of(cls, url: str) -> Address:
        match = _URL.match(url[:LONGEST_URL].lower())
        assert match, "every part of the pattern is optional"
        host, path, query = (unquote(part) for part in match.groups(""))
        segments = [part for part in _FILE_ENDING.sub("", path).replace("_", "-").split("/") if part]
        return cls(host.removeprefix("www."), path, query, segments)

    @property
    def name(self) -> str:
        return self.segments[-1] if self.segments else ""

    @property
    def is_headline(self) -> bool:
        return self.name.count("-") >= MOST_WORDS_IN_A_NAME

    @property
    def depth(self) -> int:
        return sum(not _LANGUAGE.fullmatch(segment) for segment in self.segments)


def url_clues(address: Address, signals: SignalsByType) -> Iterator[Clue]:
    yield from _section_clues(address, signals)
    yield from _name_clues(address.name, signals)
    subdomain = address.host.partition(".")[0] if address.host.count(".") > 1 else ""
    for content_type, known in signals.items():
        if subdomain in known.subdomains:
            yield Clue(Kind.SUBDOMAIN, content_type, f"is on the {subdomain} subdomain")
        matches = (pattern.search(address.path + address.query) for pattern in known.url_patterns)
        if match := next(filter(None, matches), None):
            yield Clue(Kind.URL_PATTERN, content_type, f"has an address like {match[0][:40] or '/'}")


def sitemap_clues(sitemap: str, signals: SignalsByType) -> Iterator[Clue]:
    """`post-sitemap.xml`, `sitemap_products_1.xml`, `wp-sitemap-posts-page-1.xml` and the like."""
    file = Address.of(sitemap).path.rpartition("/")[2]
    # WordPress puts "posts" before every post type's name.
    stem = re.sub(r"^wp-sitemap-posts|sitemaps?|\.xml|\.gz|\.txt|\d+", "", file).strip("-_.")
    if content_type := type_called(stem, signals):
        # Sites keep their legal, help and index pages among their plain "pages" too.
        kind = Kind.PAGE_SITEMAP if content_type == MARKETING else Kind.SITEMAP
        yield Clue(kind, content_type, f"is listed in {file}")


def type_called(name: str, signals: SignalsByType) -> str | None:
    """The content type that a CMS means by a name such as `tribe_events` or `product-category`."""
    for word in (name, *reversed(re.split(r"[-_.]+", name))):
        for content_type, known in signals.items():
            if word in known.cms_names or (len(word) > 2 and word in known.url_sections):
                return content_type
    return None


def _section_clues(address: Address, signals: SignalsByType) -> Iterator[Clue]:
    # The outermost section counts most: /docs/events/click is a manual's page about events.
    kind, seen = Kind.URL_SECTION, set()
    for folder in address.segments[:-1]:
        owners = [
            name for name, known in signals.items() if folder in known.url_sections and name not in seen
        ]
        yield from (Clue(kind, owner, f"lives under /{folder}/") for owner in owners)
        if owners:
            kind = Kind.URL_SUBSECTION
            seen.update(owners)


def _name_clues(name: str, signals: SignalsByType) -> Iterator[Clue]:
    if owners := [content_type for content_type, known in signals.items() if name in known.url_names]:
        yield from (Clue(Kind.URL_NAME, owner, f"is called /{name}") for owner in owners)
    elif any(name in known.url_sections for known in signals.values()):
        yield Clue(Kind.URL_INDEX, LISTING, f"is the front page of /{name}/")
    elif len(words := name.split("-")) <= MOST_WORDS_IN_A_NAME:
        ends = {"-".join(end) for size in (1, 2, 3) for end in (words[:size], words[-size:])}
        for content_type, known in signals.items():
            if found := ends & known.url_names:
                yield Clue(Kind.URL_WORD, content_type, f'has "{min(found)}" in its address')
