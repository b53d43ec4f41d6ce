"""Which software made a page, and whether it leaves the rendering to the browser."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from selectolax.lexbor import LexborNode

from crawler_factory.content.page import Page

_SHOWN = ":not(noscript *, svg *)"
APP_MOUNTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #q-app, #svelte, #main-app, app-root, [ng-app], [ng-view]"
)
MOST_TEXT_IN_AN_EMPTY_PLACE = 30
MOST_TEXT_IN_A_SHELL = 200
"""Characters: room for "Loading" and a copyright line."""


@dataclass(frozen=True)
class Generator:
    name: str
    because: str


@dataclass(frozen=True)
class _Fingerprint:
    name: str
    meta: Sequence[str] = ()
    assets: Sequence[str] = ()
    names: Sequence[str] = ()


def generator_of(page: Page) -> Generator | None:
    """The software that names itself in the page, or else the first whose files or classes it has."""
    declared = " ".join(node.attrs.get("content") or "" for node in page.tree.css("meta[name=generator i]"))
    words = set(re.findall(r"[a-z][a-z0-9]*(?:\.[a-z]+)?", declared.lower()))
    for known in _fingerprints():
        if not words.isdisjoint(known.meta):
            return Generator(known.name, f"the generator tag names {known.name}")

    files = page.tree.css("script[src], link[rel~=stylesheet]")
    assets = " ".join(node.attrs.get("src") or node.attrs.get("href") or "" for node in files)
    names = set(" ".join({node.attrs.get("class") or "" for node in page.tree.css("[class]")}).split())
    names.update(node.id or "" for node in page.tree.css("[id]"))
    for known in _fingerprints():
        if asset := next((asset for asset in known.assets if asset in assets), None):
            return Generator(known.name, f"loads {known.name}'s files ({asset})")
        if name := next((name for name in known.names if name in names), None):
            return Generator(known.name, f"has {known.name}'s markup ({name})")
    return None


def is_client_rendered(page: Page) -> bool:
    """Whether the page is an empty shell that a script fills in."""
    if not page.tree.css_first("script") or page.tree.css_first("meta[http-equiv=refresh i]"):
        return False
    mount = page.tree.css_first(f":is({APP_MOUNTS}){_SHOWN}")
    if mount.css_first(f":is(h1, h2, a[href]){_SHOWN}") if mount else page.tree.css_first(f"a[href]{_SHOWN}"):
        return False  # The usual case, settled without a second parse.
    paragraphs = page.tree.css("p:not(noscript *)")[:20]
    if sum(len(_squeezed(node.text())) for node in paragraphs) > 2 * MOST_TEXT_IN_A_SHELL:
        return False
    visible = page.parse()
    visible.strip_tags(["script", "style", "noscript", "template", "svg"])
    text = _squeezed(visible.body.text()) if visible.body else ""
    if len(text) > MOST_TEXT_IN_A_SHELL:
        return False
    if mount := visible.css_first(APP_MOUNTS):
        return not mount.css_first("h1, h2, a[href]")
    return not text and bool(page.tree.css_first("script[src]")) and not visible.css_first("a[href], img")


def has_an_empty_frame(page: Page) -> bool:
    """Whether the server sent the menus, but left the place for the page's own text empty."""
    if not page.tree.css_first("script") or page.tree.css_first("meta[http-equiv=refresh i]"):
        return False
    if any(
        heading.text(strip=True) for heading in page.tree.css("h1:not(header *, nav *), main h2, article h2")
    ):
        return False
    places = page.tree.css(f"main, article, #content, #main, {APP_MOUNTS}")[:10]
    if not places or not all(_is_empty(place) for place in places):
        return False
    # A CMS writes its pages on the server, so its empty page is most likely just that.
    awaits_a_script = any(place.text(strip=True) for place in places) or page.tree.css_first(APP_MOUNTS)
    return bool(awaits_a_script) or generator_of(page) is None


def _is_empty(place: LexborNode) -> bool:
    """But for a word such as "Loading"."""
    return len(_squeezed(place.text())) <= MOST_TEXT_IN_AN_EMPTY_PLACE and not place.css_first(
        "a[href], img, form, iframe, video"
    )


def _squeezed(text: str) -> str:
    return " ".join(text.split())


@cache
def _fingerprints() -> list[_Fingerprint]:
    rows = tomllib.loads(Path(__file__).with_name("generators.toml").read_text("utf-8"))
    return [_Fingerprint(name, **marks) for name, marks in rows.items()]
