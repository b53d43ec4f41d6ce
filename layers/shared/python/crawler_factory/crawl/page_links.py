"""A crawled page's links to the rest of its site, with those of its menus apart."""

import re
import sys
from functools import lru_cache

from crawler_factory.content import Page, base_of
from crawler_factory.urls import Scope, normalise, origin_of, path_of, without_index_file

MOST_LINKS = 2000
LONGEST_TEXT, TEXTS_A_TARGET = 120, 3
_FOLLOWED = "a[href]:not([rel~=nofollow i])"
_MENUS = "nav, aside, footer, body > header, [role=navigation]"
_RELATIVE_PATH = re.compile(r"((?:\.\./)*)([\w.][^:]*)")


class LinkReader:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._homes = scope, {area.root for area in scope.areas}
        self._target = lru_cache(20_000)(self._find_target)  # Most of a page's links are the last page's too.

    def read(self, page: Page) -> tuple[dict[str, list[str]], list[str]]:
        """Those in its text, each with what it says, and those in its menus."""
        base = base_of(page)
        folders = _folders_above(base)
        in_menus = {link.mem_id for menu in page.tree.css(_MENUS)[:30] for link in menu.css("a")}
        if without_index_file(page.url) in self._homes:  # What the menu calls a page is kept this once.
            in_menus = set()
        links: dict[str, list[str]] = {}
        menu: dict[str, None] = {}
        for link in page.tree.css(_FOLLOWED)[:MOST_LINKS]:
            # Pages in different folders then ask the cache for one link in the same words.
            href, up = _with_steps_up((link.attrs["href"] or "").partition("#")[0])
            start = base if up is None else folders[min(up, len(folders) - 1)]
            target = href and self._target(href, start)
            if not target or target == page.url:
                continue
            if link.mem_id in in_menus:
                menu[target] = None
            else:
                text = " ".join(link.text(separator=" ").split())[:LONGEST_TEXT]
                texts = links.setdefault(target, [])
                if text and text not in texts and len(texts) < TEXTS_A_TARGET:
                    texts.append(text)
        return links, [target for target in menu if target not in links]

    def _find_target(self, href: str, base: str) -> str | None:
        return self._scope.admit(normalise(href, base) or "")


def _folders_above(url: str) -> list[str]:
    """The nearest first, and the site's root last."""
    origin, path = origin_of(url), path_of(url)
    return [origin + path[: at + 1] for at in reversed(range(len(path))) if path[at] == "/"]


@lru_cache(20_000)
def _with_steps_up(href: str) -> tuple[str, int | None]:
    """The link as seen from the folder so many above its page's. With None, it depends on the page itself."""
    if href.startswith(("/", "http://", "https://")):
        return href, sys.maxsize
    if relative := _RELATIVE_PATH.fullmatch(href):
        return relative[2], len(relative[1]) // len("../")
    return href, None
