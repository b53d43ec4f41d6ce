"""What kind of site this is, by the ordered rules in site_types.toml."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from crawler_factory.content import Generator, Page, generator_of, is_client_rendered
from crawler_factory.core.verdict import SiteType

_HOST = re.compile(r"(?:https?:)?//(?:www\.)?([^/:?#]+)")
_SOCIAL = re.compile(r"\b(facebook|instagram|linkedin|twitter|x|youtube|tiktok|pinterest)\.com$")


@dataclass(frozen=True)
class SiteSigns:
    origin: str
    pages: Sequence[Page] = ()
    """The home page first."""
    urls: Sequence[str] = ()
    crawl_delay: float | None = None
    sitemap_depth: int = 0
    sitemap_count: int = 0
    cookies: Sequence[str] = ()
    """Their names."""
    was_rendered: bool = False
    """Whether the home page came as a shell, and is given here as a browser filled it in."""


@dataclass(frozen=True)
class _Rule:
    """A condition that is left out holds. The patterns are regular expressions, to be found anywhere."""

    confidence: float
    name: str = ""
    because: str = ""
    generators: Sequence[str] = ()
    """The site is named after whichever of these made it."""
    unless_generated: bool = False
    host: str = ""
    unless_host: str = ""
    url: str = ""
    cookie: str = ""
    markup: str = ""
    selector: str = ""
    crawl_delay: float | None = None
    min_sitemap_depth: int = 0
    min_sitemap_count: int = 0
    min_linked_sites: int = 0
    client_rendered: bool = False

    def conditions(self, signs: SiteSigns, generator: Generator | None) -> Iterator[bool]:
        yield not self.generators or (generator is not None and generator.name in self.generators)
        yield not (self.unless_generated and generator)
        yield self.crawl_delay in (None, signs.crawl_delay)
        yield signs.sitemap_depth >= self.min_sitemap_depth and signs.sitemap_count >= self.min_sitemap_count
        host = _host_of(signs.origin)
        yield _found(self.host, [host])
        yield not (self.unless_host and _found(self.unless_host, [host]))
        yield _found(self.url, [*signs.urls, *(page.url for page in signs.pages)])
        yield _found(self.cookie, signs.cookies)
        yield _found(self.markup, [page.text for page in signs.pages])
        yield not self.selector or any(page.tree.css_first(self.selector) for page in signs.pages)
        yield not self.min_linked_sites or len(_linked_sites(signs.pages, host)) >= self.min_linked_sites
        yield not self.client_rendered or signs.was_rendered or any(map(is_client_rendered, signs.pages[:1]))


def judge_site(signs: SiteSigns) -> SiteType:
    generator = _commonest_generator(signs.pages)
    rule = next(rule for rule in _rubric() if all(rule.conditions(signs, generator)))
    source = generator if generator and rule.generators else rule
    return SiteType(name=source.name, confidence=rule.confidence, because=source.because)


def _commonest_generator(pages: Sequence[Page]) -> Generator | None:
    """The home page's, in a tie."""
    found = [generator for page in pages if (generator := generator_of(page))]
    counts = Counter(generator.name for generator in found)
    return max(found, key=lambda generator: counts[generator.name], default=None)


def _found(pattern: str, texts: Sequence[str]) -> bool:
    return not pattern or any(map(re.compile(pattern).search, texts))


def _linked_sites(pages: Sequence[Page], own_host: str) -> set[str]:
    hosts = {_host_of(link.attrs.get("href") or "") for page in pages for link in page.tree.css("a[href]")}
    return {
        host
        for host in hosts
        if host and not f".{host}".endswith(f".{own_host}") and not _SOCIAL.search(host)
    }


def _host_of(url: str) -> str:
    return match[1] if (match := _HOST.match(url.lower())) else ""


@cache
def _rubric() -> list[_Rule]:
    rows = tomllib.loads(Path(__file__).with_name("site_types.toml").read_text("utf-8"))["rule"]
    return [_Rule(**row) for row in rows]
