"""A crawled page's links to the rest of its site, with those of its menus apart."""

from functools import lru_cache

from crawler_factory.content import Page, base_of
from crawler_factory.urls import Scope, normalise, origin_of, without_index_file

MOST_LINKS = 2000
LONGEST_TEXT, TEXTS_A_TARGET = 120, 3
_FOLLOWED = "a[href]:not([rel~=nofollow i])"
_MENUS = "nav, aside, footer, body > header, [role=navigation]"


class LinkReader:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._homes = scope, {area.root for area in scope.areas}
        self._target = lru_cache(20_000)(self._find_target)  # Most of a page's links are the last page's too.

    def read(self, page: Page) -> tuple[dict[str, list[str]], list[str]]:
        """Those in its text, each with what it says, and those in its menus."""
        base = base_of(page)
        origin = origin_of(base)
        in_menus = {link.mem_id for menu in page.tree.css(_MENUS)[:30] for link in menu.css("a")}
        if without_index_file(page.url) in self._homes:  # What the menu calls a page is kept this once.
            in_menus = set()
        links: dict[str, list[str]] = {}
        menu: dict[str, None] = {}
        for link in page.tree.css(_FOLLOWED)[:MOST_LINKS]:
            href = (link.attrs["href"] or "").partition("#")[0]
            target = href and self._target(
                href, origin if href.startswith(("/", "http://", "https://")) else base
            )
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
