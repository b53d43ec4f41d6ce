"""Reading whole pages, and keeping them so that no step fetches one a second time."""

import re
from dataclasses import dataclass

from isal import isal_zlib

from crawler_factory.addresses.kinds import without_index_file
from crawler_factory.addresses.scope import Scope
from crawler_factory.fetching.errors import Cause, FetchError
from crawler_factory.fetching.fetcher import Fetcher
from crawler_factory.fetching.inflate import peek
from crawler_factory.fetching.response import Response
from crawler_factory.fetching.robots import AGENT
from crawler_factory.models.base import Model
from crawler_factory.models.gap import Gap
from crawler_factory.models.shard import digest
from crawler_factory.pages.generator import is_client_rendered
from crawler_factory.pages.head import canonical_of, opt_outs, refresh_target
from crawler_factory.pages.page import Page
from crawler_factory.state.store import SessionStore

PAGE_ATTEMPTS = 2
_LOOKS_LIKE_HTML = re.compile(rb"<(?:!doctype html|html|head|body|title|h1|p|div|a)[\s>]", re.IGNORECASE)


class Facts(Model):
    """What came of asking for a URL."""

    asked: str
    url: str
    """Where its redirects ended."""
    redirected_from: list[str] = []
    status: int | None = None
    cause: Cause | None = None
    problem: str | None = None
    refused: bool = False
    content_type: str | None = None
    is_html: bool = False
    canonical: str | None = None
    refresh: str | None = None
    """Where it leads, if it is only a redirect stub."""
    noindex: bool = False
    nofollow: bool = False
    cookies: list[str] = []
    client_rendered: bool = False
    """Whether the server sent a shell. The page is then what a browser made of it, unless `unrendered`."""
    unrendered: str | None = None
    """Why no browser filled the shell in."""
    tdm_reserved: bool = False

    @property
    def is_final(self) -> bool:
        """Whether asking again would give the same answer."""
        if self.cause == "status":
            return not self.refused and self.status != 408 and (self.status or 0) < 500
        return self.cause in (None, "robots", "redirect", "private_address", "too_large")

    @property
    def points_elsewhere(self) -> bool:
        """Whether its canonical is another page. One that redirects back here is not."""
        return self.canonical not in (None, self.url, *self.redirected_from)

    def original(self, scope: Scope) -> str | None:
        """The other page of the site that this one is a copy of, by its canonical.

        A canonical on another host, in another spelling, or at the home page is the template's mistake.
        """
        original = scope.admit(self.canonical or "") if self.points_elsewhere else None
        if not original or without_index_file(original) == without_index_file(self.url):
            return None
        homes = {area.root for area in scope.areas}
        is_home = without_index_file(self.url.partition("?")[0]) in homes
        return original if is_home or without_index_file(original) not in homes else None

    def as_gap(self) -> Gap:
        kind = "blocked" if self.refused else "robots" if self.cause == "robots" else "dead_page"
        return Gap(kind=kind, reason=f"A page could not be read: {self.problem}.", url=self.asked)

    @property
    def rendering_gaps(self) -> list[Gap]:
        reason = f"A page is built by its scripts, and only its empty shell was read: {self.unrendered}."
        return [Gap(kind="unrendered", reason=reason, url=self.asked)] if self.unrendered else []


@dataclass
class Visit:
    facts: Facts
    page: Page | None = None
    """Only for live HTML."""


def visit(fetcher: Fetcher, url: str) -> Visit:
    facts = Facts(asked=url, url=url)
    try:
        with fetcher.open(url, fetcher.limits.page_bytes, attempts=PAGE_ATTEMPTS, wanted="page") as response:
            facts.url, facts.status, facts.redirected_from = (
                response.url,
                response.status,
                response.redirected_from,
            )
            facts.content_type, facts.cookies = response.headers.get("content-type"), list(response.cookies)
            if not response.ok:
                raise response.as_error()
            head, chunks = peek(response.chunks, 1024)
            declared = (facts.content_type or "").lower()
            if not ("html" in declared if declared else _LOOKS_LIKE_HTML.search(head)):
                return Visit(facts)
            body = fetcher.credentials.hidden_in(b"".join(chunks))
    except FetchError as error:
        facts.url, facts.status = error.url or facts.url, facts.status or error.status
        facts.cause, facts.problem, facts.refused = error.cause, error.reason, error.is_refusal
        return Visit(facts)
    page = _as_a_reader_sees_it(fetcher, response, body, facts)
    facts.tdm_reserved = response.headers.get("tdm-reservation", "").strip() == "1" or bool(
        page.tree.css_first('meta[name=tdm-reservation i][content="1"]')
    )
    said = opt_outs(page, response.headers, AGENT)
    facts.is_html, facts.noindex, facts.nofollow = True, "noindex" in said, "nofollow" in said
    facts.canonical, facts.refresh = canonical_of(page, response.headers), refresh_target(page)
    return Visit(facts, page)


def _as_a_reader_sees_it(fetcher: Fetcher, response: Response, body: bytes, facts: Facts) -> Page:
    page = Page(response.url, body, facts.content_type)
    facts.client_rendered = is_client_rendered(page)
    if not (facts.client_rendered and fetcher.renders):
        return page
    try:
        html = fetcher.render(response, body).encode(errors="replace")
    except FetchError as error:
        facts.unrendered = error.reason
        return page
    facts.content_type = "text/html; charset=utf-8"
    rendered = Page(response.url, fetcher.credentials.hidden_in(html), facts.content_type)
    if is_client_rendered(rendered):
        facts.unrendered = (
            "it stayed empty in a browser, perhaps because robots.txt closes its scripts or data"
        )
    return rendered


class SavedPages:
    def __init__(self, fetcher: Fetcher, store: SessionStore) -> None:
        self._fetcher = fetcher
        self._store = store

    def visit(self, url: str) -> Visit:
        """The saved visit, or a new one. A failure that may pass is not kept."""
        if saved := self.saved(url):
            return saved
        fresh = visit(self._fetcher, url)
        if fresh.facts.is_final:
            self._save(fresh)
        return fresh

    def saved(self, url: str) -> Visit | None:
        if not (data := self._store.read(f"pages/{digest(url)}")):
            return None
        first_line, _, html = isal_zlib.decompress(data).partition(b"\n")
        facts = Facts.model_validate_json(first_line)
        return Visit(facts, Page(facts.url, html, facts.content_type) if facts.is_html else None)

    def digests(self) -> set[str]:
        """Of the URLs that cost no request."""
        return set(self._store.names("pages"))

    def _save(self, fresh: Visit) -> None:
        html = fresh.page.html if fresh.page else b""
        assert isinstance(html, bytes)
        landed = fresh.facts.model_copy(update={"asked": fresh.facts.url})
        for url, facts in {landed.asked: landed, fresh.facts.asked: fresh.facts}.items():
            self._store.write(
                f"pages/{digest(url)}", isal_zlib.compress(facts.model_dump_json().encode() + b"\n" + html)
            )
