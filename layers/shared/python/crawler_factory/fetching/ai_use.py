"""The one rule for whether a language model or an agent may read a session's text."""

from collections.abc import Iterator

from crawler_factory.core.session import Session
from crawler_factory.fetching.response import Response
from crawler_factory.storage import SessionStore
lazy from crawler_factory.content import Page

_COUNT = "reserved-pages"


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
    page = _page_if_worth_parsing(response.url, b"".join(chunks))
    if is_reserved(response, page) and not has_read_a_reserved_page(store):
        store.count(_COUNT, 1)


def is_reserved(response: Response, page: Page | None) -> bool:
    if response.headers.get("tdm-reservation", "").strip() == "1":
        return True
    return bool(page and page.tree.css_first('meta[name=tdm-reservation i][content="1"]'))


def _page_if_worth_parsing(url: str, body: bytes) -> Page | None:
    if b"tdm-reservation" not in body.lower():
        return None

    return Page(url, body)
