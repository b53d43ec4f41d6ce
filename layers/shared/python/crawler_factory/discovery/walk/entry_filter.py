"""Turns a sitemap's raw entries into inventory URLs, a batch at a time.

Nearly every entry is already spelt as we would spell it, is in scope, and is touched by no robots.txt
rule. One pattern passes those in bulk. Only the odd ones are parsed and judged singly, and `admit`
alone decides about them: the pattern may send any entry that way, but must pass none that it would change.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from typing import Literal
from urllib.parse import quote, unquote

from crawler_factory.core.gap import Gap
from crawler_factory.core.gap_wording import GapKind
from crawler_factory.core.session import Area
from crawler_factory.discovery.walk.sitemap_parser import unescape
from crawler_factory.fetching import FetchError, Robots
from crawler_factory.urls import (
    ASSET_ENDINGS,
    MAX_URL_LENGTH,
    TRACKING,
    Scope,
    is_asset,
    normalise,
    origin_of,
)

_PLAIN_MARKS = "-_~/+,:@=()"
_ESCAPE = r"%(?:[89A-F][0-9A-F]|20)"
_WORD = rf"A-Za-z0-9{re.escape(_PLAIN_MARKS)}"
_PATH = rf"[{_WORD}]*+(?:(?:{_ESCAPE}|(?<!/)\.(?!(?i:xml|{ASSET_ENDINGS})[\n?]))[{_WORD}]*+)*+"
_PAIR = rf"(?!{TRACKING}[=&\n])(?:[{_WORD}]++|\.(?!xml)|{_ESCAPE})++"
_QUERY = rf"(?:\?{_PAIR}(?:&{_PAIR})*+)?+"
_OTHER_ENTITY = re.compile(r"&(?!amp;)[#\w]+;")
_NOT_ASCII = re.compile(r"(?:%[89a-fA-F][0-9a-fA-F])+|[\xa1-\u1fff\u3001-\ud7ff]+")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_NAMED_LIKE_A_SITEMAP = re.compile(
    r"\.xml(?:\.gz)?(?:\?|$)|/sitemap[^/]*\.(?:gz|txt)$|/sitemaps?[/?_-](?!.*\.html)"
)
_STRAY_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")
_PREFIX_CHARACTERS = 60

_MAX_GAPS = 12


@dataclass
class Filtered:
    source: Literal["entries", "seeds"] = "entries"
    urls: list[str] = field(default_factory=list)
    lookalikes: list[str] = field(default_factory=list)
    """Entries that may be further sitemaps. Only their content can tell."""
    gaps: dict[tuple[str, str], Gap] = field(default_factory=dict)

    def note(self, kind: GapKind, url: str, about: str = "", count: int = 1) -> None:
        about = about if len(self.gaps) < _MAX_GAPS or (kind, about) in self.gaps else "among others"
        if gap := self.gaps.get((kind, about)):
            gap.count += count
        else:
            self.gaps[kind, about] = Gap(
                kind=kind,
                case=self.source,
                about=about,
                url=url[:300],
                count=count,
            )


class EntryFilter:
    def __init__(self, scope: Scope, robots_of: Callable[[str], Robots], base: str) -> None:
        self._scope = scope
        self._robots_of = robots_of
        self._base = base

    def batch(self, text: str, out: Filtered) -> Filtered:
        """`text` has an entry a line, escaped as in XML."""
        if "&" in text and _OTHER_ENTITY.search(text):
            text = "\n".join([unescape(line).replace("\n", "") for line in text.split("\n")])
        elif "&" in text:
            text = text.replace("&amp;", "&")
        text = self._on_real_origin(f"\n{text}\n", out)
        area = self._scope.area_of(text[1 : text.index("\n", 1)]) or self._scope.areas[0]
        odd = self._pass_plain(text, area, out)
        # Wikis and WordPress spell most non-English URLs in one of two ways that can be mended in bulk.
        own = [entry.strip() for entry in odd if entry.startswith(f"{area.root}/")]
        respelt = _NOT_ASCII.sub(_as_escapes, "\n".join(["", *own, ""]))
        others = [entry for entry in odd if not entry.startswith(f"{area.root}/")]
        for entry in others + self._pass_plain(respelt, area, out):
            self.admit(entry, out)
        return out

    def _pass_plain(self, text: str, area: Area, out: Filtered) -> list[str]:
        """Returns the odd lines. `text` starts and ends with a line break."""
        try:
            odd_line, needles = _plain_pattern(area.origin, area.path, self._robots_of(area.origin))
        except FetchError:
            return text.split("\n")
        pieces = odd_line.split(text)
        plain, odd = "".join(pieces[::2]), pieces[1::2]
        for needle in ("/sitemap", *needles):
            plain = _move_lines_with(needle, plain, odd)
        urls = plain.split("\n")[1:-1]
        if max(map(len, urls), default=0) > MAX_URL_LENGTH:
            return odd + urls
        out.urls += urls
        return odd

    def admit(self, entry: str, out: Filtered) -> None:
        if not entry.strip():
            return None
        given = normalise(_CONTROL.sub("", entry), self._base)
        if given is None:
            return out.note("malformed", entry.encode(errors="replace").decode())
        url = self._scope.on_site(given)
        if _NAMED_LIKE_A_SITEMAP.search(given) and (url or "sitemap" in given):
            return out.lookalikes.append(url or given)
        if url is None:
            return out.note("off_site", given, origin_of(given))
        if out.source == "entries" and "://" not in entry:
            out.note("relative", given)
        if url != given:
            out.note("twin_origin", given, origin_of(given))
        self.keep(url, out)

    def keep(self, url: str, out: Filtered) -> None:
        """The last checks, for a normalised URL on its real origin."""
        if not self._scope.area_of(url) or is_asset(url):
            return
        try:
            allowed = self._robots_of(origin_of(url)).allows(url)
        except FetchError:  # RFC 9309: an unreadable robots.txt closes its origin.
            allowed = False
        if allowed:
            out.urls.append(url)
        else:
            out.note("robots", url)

    def _on_real_origin(self, text: str, out: Filtered) -> str:
        """A sitemap that names the http or www twin does so in every entry, so that is mended in bulk."""
        first = normalise(text[1 : text.index("\n", 1)])
        real = first and self._scope.on_site(first)
        if first and real and real != first and (count := text.count(f"\n{origin_of(first)}/")):
            out.note("twin_origin", first, origin_of(first), count)
            return text.replace(f"\n{origin_of(first)}/", f"\n{origin_of(real)}/")
        return text


def _as_escapes(found: re.Match[str]) -> str:
    text = found[0]
    return text.upper() if text[0] == "%" else "%" + text.encode().hex("%").upper()


@lru_cache(maxsize=16)
def _plain_pattern(origin: str, path: str, robots: Robots) -> tuple[re.Pattern[str], list[str]]:
    """A pattern for the lines that are not plain, and text that makes a plain line odd wherever it is."""
    prefixes, needles = set(), set()
    for rule in robots.patterns("disallow"):
        first, *later = (_as_in_plain_urls(piece) for piece in rule.removesuffix("$").split("*"))
        if any(later):
            needles.add(max(later, key=len))
        else:
            exact = not later and rule == f"{first}$"
            prefixes.add((f"{first}\n" if exact else first)[:_PREFIX_CHARACTERS])
    not_disallowed = f"(?!{_any_prefix(prefixes)})" if prefixes else ""
    plain = rf"{re.escape(origin)}{not_disallowed}{re.escape(path)}/{_PATH}{_QUERY}\n"
    return re.compile(rf"\n(?!{plain})([^\n]*+)(?=\n)"), sorted(needles)


def _as_in_plain_urls(piece: str) -> str:
    """Protego compares after escaping in its own way. Past a stray byte or percent sign, nothing is sure."""
    sure = unquote(_STRAY_PERCENT.split(piece)[0]).partition("\ufffd")[0]
    return quote(sure, safe=_PLAIN_MARKS + ".?&")


def _any_prefix(prefixes: Iterable[str]) -> str:
    """A pattern shaped as a trie, so that thousands of rules cost little more than a few."""
    ordered = sorted(prefixes)
    if not ordered[0]:
        return ""
    branches = [
        re.escape(letter) + _any_prefix(prefix[1:] for prefix in same)
        for letter, same in groupby(ordered, lambda prefix: prefix[0])
    ]
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


def _move_lines_with(needle: str, text: str, odd: list[str]) -> str:
    # Looking for one character is far quicker than for several, and usually settles it.
    if not all(character in text for character in set(needle) if not character.isalnum()):
        return text
    kept, end = [], 0
    while (found := text.find(needle, end)) >= 0:
        start = text.rindex("\n", 0, found)
        kept.append(text[end:start])
        end = text.index("\n", found)
        odd.append(text[start + 1 : end])
    return "".join([*kept, text[end:]])
