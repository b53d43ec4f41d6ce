"""The one rule for whether a language model or an agent may read a session's text."""

import re
from collections.abc import Iterator

from crawler_factory.fetching.response import Response
from crawler_factory.models.session import Session
from crawler_factory.state.store import SessionStore

_COUNT = "reserved-pages"
_NAME = re.compile(rb"tdm-reservation", re.IGNORECASE)


def why_withheld(session: Session, *, is_reserved: bool = False) -> str | None:
    """Goes on from "the site". `is_reserved` is for a reservation that the session does not list."""
    if session.options.owner_allows_ai:
        return None
    if session.reservations or is_reserved:
        return "reserves its text from AI use"
    return "is behind credentials" if session.has_credentials else None


def has_read_a_reserved_page(store: SessionStore) -> bool:
    return store.count(_COUNT) > 0


def noting_reservation(response: Response, store: SessionStore) -> Iterator[bytes]:
    """A page's body. A crawl or a test may read a reserved page that was not among the samples."""
    chunks = []
    for chunk in response.chunks:
        chunks.append(chunk)
        yield chunk
    if _is_reserved(response, b"".join(chunks)) and not has_read_a_reserved_page(store):
        store.count(_COUNT, 1)


def _is_reserved(response: Response, body: bytes) -> bool:
    if response.headers.get("tdm-reservation", "").strip() == "1":
        return True
    if not _NAME.search(body):
        return False
    from crawler_factory.pages.page import Page  # A sitemap's walker needs no HTML parser.

    return bool(Page(response.url, body).tree.css_first('meta[name=tdm-reservation i][content="1"]'))
