"""A large made-up site: gzipped sitemaps behind an index, and a page for every URL."""

import gzip
import random
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from crawler_factory.testing.sample_shop.loopback import Answer, on_loopback

LANGUAGES = ("en", "de", "fr", "es", "ja")
SHAPES = {
    "/products/{slug}-{n}": 40,
    "/c/{section}/{slug}/p{n}.html": 15,
    "/news/{year}/{slug}-{n}/": 17,
    "/{language}/docs/{section}/{slug}-{n}": 10,
    "/users/{n}": 12,
    "/{slug}-{n}": 4,
    "/list?cat={section}&amp;id={n}": 1,
    "/wiki/Caf%c3%a9_{n}": 0.5,
    "/wiki/Köln_{n}": 0.5,
}
_PAGE = re.compile(r"/|.*[-_/p=]\d+(?:/|\.html)?")
DISALLOWED = (
    "/admin /cart /checkout /account /search /*/print$ /*?*sort_by= /collections/*+* /c/*/filter/ /*.json$"
)
NAMESPACES = (
    'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml" '
    'xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"'
)


def made_up_words(count: int, rng: random.Random) -> list[str]:
    syllables = [start + end for start in "bdfghklmnrvw" for end in ("a", "e", "i", "o", "u", "an", "er")]
    return ["".join(rng.choices(syllables, k=rng.randint(2, 4))) for _ in range(count)]


@dataclass
class Site:
    origin: str
    latency: float
    files: dict[str, bytes] = field(default_factory=dict)
    pages: dict[str, bytes] = field(default_factory=dict)
    menu: list[str] = field(default_factory=lambda: ["/about", "/contact"])
    """What every page links to: two pages that no sitemap lists, and thirty that one does."""
    distinct: int = 0
    """How many distinct URLs robots.txt allows: 2% of the entries repeat, and 0.5% are disallowed."""

    def generate(self, entries: int, per_file: int, *, rich: bool, seed: int) -> None:
        self.write_sitemaps(self._paths(entries, random.Random(seed)), entries, per_file, rich=rich)

    def write_sitemaps(self, paths: Iterator[str], entries: int, per_file: int, *, rich: bool) -> None:
        for first in range(0, entries, per_file):
            rows = "".join(self._entry(next(paths), rich) for _ in range(min(per_file, entries - first)))
            xml = f'<?xml version="1.0" encoding="UTF-8"?>\n<urlset {NAMESPACES}>\n{rows}</urlset>\n'
            self.files[f"/sitemap-{first}.xml.gz"] = gzip.compress(xml.encode(), 3)
        children = "".join(f"<sitemap><loc>{self.origin}{name}</loc></sitemap>" for name in self.files)
        self.files["/index.xml"] = f"<sitemapindex {NAMESPACES}>{children}</sitemapindex>".encode()
        rules = "".join(f"Disallow: {rule}\n" for rule in DISALLOWED.split())
        self.files["/robots.txt"] = f"User-agent: *\n{rules}Sitemap: {self.origin}/index.xml\n".encode()

    def _paths(self, entries: int, rng: random.Random) -> Iterator[str]:
        words = made_up_words(5000, rng)
        earlier: list[str] = []
        for n, shape in enumerate(rng.choices(list(SHAPES), list(SHAPES.values()), k=entries)):
            luck = rng.random()
            if luck < 0.02 and earlier:
                yield rng.choice(earlier)
            elif luck > 0.995:
                yield f"/products/{n}/print"
            else:
                slug = "-".join(rng.choices(words, k=2 + n % 5))
                values = {"section": words[n % 40], "year": 2012 + n % 15, "language": LANGUAGES[n % 5]}
                path = shape.format(n=n, slug=slug, **values)
                earlier += [path] * (n % 20 == 0)
                self.distinct += 1
                self.menu += [path] * (len(self.menu) < 32)
                yield path

    def _entry(self, path: str, rich: bool) -> str:
        extra = "<lastmod>2026-05-04T08:00:00+00:00</lastmod>"
        if rich:
            link = '<xhtml:link rel="alternate" hreflang="{0}" href="{1}/{0}{2}"/>'
            extra += "".join(link.format(code, self.origin, path) for code in LANGUAGES)
            extra += f"<image:image><image:loc>{self.origin}/img/{len(path)}.jpg</image:loc></image:image>"
        return f"<url>\n  <loc>{self.origin}{path}</loc>\n  {extra}\n</url>\n"

    def answer(self, path: str) -> Answer:
        time.sleep(self.latency)
        if path in self.files:
            return 200, "application/octet-stream", self.files[path]
        if not (_PAGE.fullmatch(path) or path in self.menu or path in self.pages):
            return 404, "text/plain", b""
        name = path.replace("/", " ").replace("-", " ")
        text = f"<p>All about {name}.</p>" * 20
        menu = "".join(f'<a href="{link}">More</a>' for link in self.menu)
        html = f"<!doctype html><meta charset=utf-8><title>{name}</title><nav>{menu}</nav>"
        html += f"<main><h1>{name}</h1>{text}</main>"
        return 200, "text/html", self.pages.get(path) or html.encode()


@contextmanager
def served(latency: float) -> Iterator[Site]:
    with on_loopback(lambda path: site.answer(path)) as origin:
        yield (site := Site(origin, latency))
