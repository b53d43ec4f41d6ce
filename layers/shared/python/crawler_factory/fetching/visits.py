"""Reading whole pages, and keeping them so that no step fetches one a second time."""

import re
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from isal import isal_zlib

from crawler_factory.content import (
    Page,
    canonical_of,
    has_an_empty_frame,
    is_client_rendered,
    opt_outs,
    refresh_target,
)
from crawler_factory.core.digest import digest
from crawler_factory.fetching.ai_use import is_reserved
from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.fetcher import Fetcher
from crawler_factory.fetching.inflate import peek
from crawler_factory.fetching.response import Response
from crawler_factory.fetching.results import (
    FETCH_RESULT,
    Document,
    Failure,
    FetchResult,
    Html,
    Redirect,
    WebPage,
)
from crawler_factory.fetching.robots import AGENT
from crawler_factory.storage import SessionStore
from crawler_factory.urls import is_readable_document
lazy from crawler_factory.sandbox import UnreadableDocumentError, document_as_xhtml

PAGE_ATTEMPTS = 2
MOST_IN_VAIN = 2
"""Empty frames that are rendered on a site where none has filled. Each costs dozens of requests."""
_FILLED, _STAYED_EMPTY = "frames-filled", "frames-stayed-empty"
_LOOKS_LIKE_HTML = re.compile(rb"<(?:!doctype html|html|head|body|title|h1|p|div|a)[\s>]", re.IGNORECASE)


@dataclass
class Visit:
    result: FetchResult
    page: Page | None = None
    """The markup, if the result is HTML or a document that was read."""
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""
    """As the server sent it, but inflated and with the owner's credentials hidden. Saved pages lack it."""

    @property
    def html(self) -> Html | None:
        return self.result if isinstance(self.result, Html) else None

    @property
    def failure(self) -> Failure | None:
        return self.result if isinstance(self.result, Failure) else None

    @property
    def is_client_rendered(self) -> bool:
        return self.html is not None and self.html.client_rendered


def visit(fetcher: Fetcher, url: str, conditions: dict[str, dict[str, str]] | None = None) -> Visit:
    """With `conditions`, by URL, a page that has not changed gives a failure with the status 304."""
    known: dict[str, Any] = {"asked": url, "url": url}
    try:
        with fetcher.open(
            url, fetcher.limits.page_bytes, attempts=PAGE_ATTEMPTS, wanted="page", conditions=conditions
        ) as response:
            known |= {
                "url": response.url,
                "status": response.status,
                "redirected_from": response.redirected_from,
                "content_type": response.headers.get("content-type"),
                "cookies": list(response.cookies),
            }
            if not response.ok:
                if response.status == 304:
                    deque(response.chunks, maxlen=0)  # Frees the connection for the next request.
                raise response.as_error()
            head, chunks = peek(response.chunks, 1024)
            declared = (known["content_type"] or "").lower()
            is_html = "html" in declared if declared else _LOOKS_LIKE_HTML.search(head)
            if is_readable_document(url) and head.startswith(b"%PDF-"):  # Whatever the server calls it.
                is_html = False
            if not (is_html or (is_readable_document(url) and is_readable_document(response.url))):
                return Visit(Document(**known))
            body = b"".join(chunks)
    except FetchError as error:
        known |= {"url": error.url or known["url"], "status": known.get("status") or error.status}
        return Visit(Failure(**known, cause=error.cause, problem=error.reason, refused=error.is_refusal))
    hidden = fetcher.credentials.hidden_in(body)
    if is_html:
        seen = _read_page(fetcher, response, hidden, WebPage(**known))
    else:
        seen = _read_document(fetcher, response, body, Document(**known))
    seen.headers, seen.body = response.headers, hidden
    return seen


def _read_page(fetcher: Fetcher, response: Response, body: bytes, result: WebPage) -> Visit:
    page = _as_a_reader_sees_it(fetcher, response, body, result)
    result.tdm_reserved = is_reserved(response, page)
    said = opt_outs(page, response.headers, AGENT)
    result.noindex, result.nofollow = "noindex" in said, "nofollow" in said
    result.canonical = canonical_of(page, response.headers)
    if target := refresh_target(page):
        return Visit(Redirect(**result.model_dump(exclude={"kind"}), target=target), page)
    return Visit(result, page)


def _read_document(fetcher: Fetcher, response: Response, body: bytes, result: Document) -> Visit:

    result.noindex = "noindex" in opt_outs(Page(result.url, ""), response.headers, AGENT)
    if result.noindex:
        return Visit(result)
    try:
        xhtml = document_as_xhtml(body).encode(errors="replace")
    except UnreadableDocumentError as error:
        result.unreadable = str(error)
        return Visit(result)
    result.is_read, result.content_type = True, "application/xhtml+xml; charset=utf-8"
    return Visit(result, Page(result.url, fetcher.credentials.hidden_in(xhtml), result.content_type))


def _as_a_reader_sees_it(fetcher: Fetcher, response: Response, body: bytes, result: WebPage) -> Page:
    """Notes in `result` how it was rendered."""
    page = Page(response.url, body, result.content_type)
    result.client_rendered = is_client_rendered(page)
    if not result.client_rendered and fetcher.renders and has_an_empty_frame(page):
        return _filled_in(fetcher, response, body, result) or page
    if not (result.client_rendered and fetcher.renders):
        return page
    try:
        rendered = _rendered(fetcher, response, body)
    except FetchError as error:
        result.unrendered = error.reason
        return page
    result.content_type = rendered.content_type
    if is_client_rendered(rendered):
        result.unrendered = (
            "it stayed empty in a browser, perhaps because robots.txt closes its scripts or data"
        )
    return rendered


def _filled_in(fetcher: Fetcher, response: Response, body: bytes, result: WebPage) -> Page | None:
    """None if scripts put nothing into the frame. The page may then simply be empty."""
    if fetcher.store.count(_STAYED_EMPTY) >= MOST_IN_VAIN and not fetcher.store.count(_FILLED):
        return None
    try:
        rendered = _rendered(fetcher, response, body)
    except FetchError as error:
        result.client_rendered, result.unrendered = True, error.reason
        return None
    if has_an_empty_frame(rendered):
        fetcher.store.count(_STAYED_EMPTY, 1)
        return None
    if not fetcher.store.count(_FILLED):
        fetcher.store.count(_FILLED, 1)
    result.client_rendered, result.content_type = True, rendered.content_type
    return rendered


def _rendered(fetcher: Fetcher, response: Response, body: bytes) -> Page:
    html = fetcher.render(response, body).encode(errors="replace")
    return Page(response.url, fetcher.credentials.hidden_in(html), "text/html; charset=utf-8")


class SavedPages:
    def __init__(self, fetcher: Fetcher, store: SessionStore) -> None:
        self._fetcher = fetcher
        self._store = store

    def visit(self, url: str) -> Visit:
        """The saved visit, or a new one. A failure that may pass is not kept."""
        if saved := self.saved(url):
            return saved
        fresh = visit(self._fetcher, url)
        if fresh.result.is_final:
            self.save(fresh)
        return fresh

    def saved(self, url: str) -> Visit | None:
        if not (data := self._store.read(f"pages/{digest(url)}")):
            return None
        first_line, _, html = isal_zlib.decompress(data).partition(b"\n")
        result = FETCH_RESULT.validate_json(first_line)
        has_markup = isinstance(result, Html) or (isinstance(result, Document) and result.is_read)
        return Visit(result, Page(result.url, html, result.content_type) if has_markup else None)

    def digests(self) -> set[str]:
        """Of the URLs that cost no request."""
        return set(self._store.names("pages"))

    def save(self, fresh: Visit) -> None:
        html = fresh.page.html if fresh.page else b""
        assert isinstance(html, bytes)
        landed = fresh.result.model_copy(update={"asked": fresh.result.url})
        for url, result in {landed.asked: landed, fresh.result.asked: fresh.result}.items():
            self._store.write(
                f"pages/{digest(url)}", isal_zlib.compress(result.model_dump_json().encode() + b"\n" + html)
            )
