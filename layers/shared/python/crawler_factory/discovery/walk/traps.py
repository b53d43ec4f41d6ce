"""Recognises endless URL spaces: calendars, facets, and paths that grow for ever."""

import re
from collections import Counter

from crawler_factory.content import Page
from crawler_factory.core.digest import digest
from crawler_factory.core.gap import Gap
from crawler_factory.discovery.walk.tools import tool_behind
from crawler_factory.storage import SessionStore
from crawler_factory.urls import archive_of, origin_of, path_of, shape_of

REPEATED_SEGMENTS = 4
BARREN_PAGES = 250
"""How many pages of one shape may say nothing new, and lead only to more of their kind."""
BARREN_CALENDAR_PAGES = 50

# Parameters that sort, filter or print a page, or say where to go back to.
_VIEW = re.compile(
    r"[?&](sort(?:_?by)?|order(?:by)?|filter[\w.-]*|replytocom|share|add-to-cart|add_to_wishlist|print(?:able)?"
    r"|(?:outlook-)?ical|returnto|(?:redirect_to|destination|next)(?==(?:/|%2F|http)))=",
    re.IGNORECASE,
)
_CALENDAR = re.compile(
    r"[/=]\d{4}[-/]\d\d?(?:[-/]\d\d?)?/?(?:$|[&?])|[?&][\w-]*(?:year|month|week|day|date)=|/calendar/[-\d/]+$",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]+")


def trap_behind(link: str, on_page: str) -> Gap | None:
    """What the spelling of a link gives away, before anything is fetched."""
    if tool := tool_behind(link):
        return tool
    segments = path_of(link).split("/")
    named = Counter(segment for segment in segments if segment and not segment.isdigit())
    if named and (commonest := named.most_common(1)[0])[1] >= REPEATED_SEGMENTS:
        pattern = f"{origin_of(link)}{f'/**/{commonest[0]}' * REPEATED_SEGMENTS}/**"
        return Gap(kind="endless", case="path", about=commonest[0], url=link, pattern=pattern)
    if view := _VIEW.search(link):
        return Gap(kind="view", about=view[1], url=link, pattern=view[1])
    path, _, query = link.partition("?")
    page_path, _, page_query = on_page.partition("?")
    if path == page_path and page_query and not archive_of(link):
        pairs, page_pairs = set(query.split("&")), set(page_query.split("&"))
        if page_pairs < pairs and len(pairs) >= 3:
            return Gap(kind="endless", case="filters", about=path_of(path), url=link, pattern=f"{path}?*&*&*")
    return None


class BarrenPages:
    """Counts, over all workers, the pages that repeat the words of an earlier page of their shape."""

    def __init__(self, store: SessionStore) -> None:
        self._store = store

    def cut(self, url: str) -> Gap | None:
        shape = shape_of(url)
        limit = BARREN_CALENDAR_PAGES if _CALENDAR.search(url) else BARREN_PAGES
        if "*" in shape and self._store.count(f"barren-{digest(shape)}") >= limit:
            return Gap(kind="endless", case="barren", about=shape, url=url, pattern=shape)
        return None

    def note(self, page: Page, new_links: list[str]) -> None:
        shape = shape_of(page.url)
        feeds_itself = bool(new_links) and all(shape_of(link) == shape for link in new_links)
        if "*" not in shape or not (feeds_itself or _CALENDAR.search(page.url)) or not page.tree.body:
            return
        words = " ".join(sorted(set(_WORD.findall(page.tree.body.text(separator=" ")))))
        if not self._store.claim("wordings", {digest(shape + words): digest(page.url)}):
            self._store.count(f"barren-{digest(shape)}", 1)
