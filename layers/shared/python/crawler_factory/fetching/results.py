"""What comes of asking for a URL: a page, a redirect, a document or a failure."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, TypeAdapter

from crawler_factory.core.gap import Gap
from crawler_factory.core.gap_wording import GapKind
from crawler_factory.core.model import Model
from crawler_factory.fetching.errors import Cause
from crawler_factory.urls import Scope, is_readable_document, without_index_file


class _Result(Model):
    asked: str
    url: str
    """Where its HTTP redirects ended."""
    redirected_from: list[str] = []
    status: int | None = None
    content_type: str | None = None
    cookies: list[str] = []

    @property
    def destination(self) -> str:
        """Where a visitor ends up."""
        return self.url

    @property
    def is_final(self) -> bool:
        """Whether asking again would give the same answer."""
        return True

    @property
    def gaps(self) -> list[Gap]:
        return []


class Html(_Result):
    """What a page and a redirect have in common."""

    canonical: str | None = None
    noindex: bool = False
    nofollow: bool = False
    client_rendered: bool = False
    """Whether the server sent a shell. The page is then what a browser made of it, unless `unrendered`."""
    unrendered: str | None = None
    """Why no browser filled the shell in."""
    tdm_reserved: bool = False

    @property
    def gaps(self) -> list[Gap]:
        return [Gap(kind="unrendered", detail=self.unrendered, url=self.asked)] if self.unrendered else []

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


class WebPage(Html):
    kind: Literal["page"] = "page"


class Redirect(Html):
    """A stub that only sends its reader on, with a meta refresh."""

    kind: Literal["redirect"] = "redirect"
    target: str

    @property
    def destination(self) -> str:
        return self.target


class Document(_Result):
    """Anything but HTML, such as a PDF."""

    kind: Literal["document"] = "document"
    is_read: bool = False
    """Whether it was turned into XHTML."""
    unreadable: str | None = None
    """Why that failed."""
    noindex: bool = False

    @property
    def gaps(self) -> list[Gap]:
        return [Gap(kind="document", detail=self.unreadable, url=self.asked)] if self.unreadable else []


class Failure(_Result):
    kind: Literal["failure"] = "failure"
    cause: Cause
    problem: str
    refused: bool = False

    @property
    def is_final(self) -> bool:
        if self.cause == "status":
            return not self.refused and self.status != 408 and (self.status or 0) < 500
        return self.cause in ("robots", "redirect", "private_address", "too_large")

    @property
    def gaps(self) -> list[Gap]:
        kind: GapKind = "dead_page"
        if self.refused:
            kind = "blocked"
        elif self.cause == "robots":
            kind = "robots"
        elif self.cause == "too_large" and is_readable_document(self.asked):
            return [Gap(kind="document", detail=self.problem, url=self.asked)]
        return [Gap(kind=kind, case="page", detail=self.problem, status=self.status, url=self.asked)]


def _read_format_1(stored: Any) -> Any:
    """Format 1 had one shape with the fields of all four."""
    if not isinstance(stored, dict) or "kind" in stored:
        return stored
    model: type[_Result] = Document
    if stored.get("cause"):
        model = Failure
    elif stored.get("is_html"):
        model = Redirect if stored.get("refresh") else WebPage
    fields = stored | {"target": stored.get("refresh")}
    return model.model_validate({name: fields[name] for name in model.model_fields if name in fields})


FetchResult = Annotated[
    WebPage | Redirect | Document | Failure, Field(discriminator="kind"), BeforeValidator(_read_format_1)
]
FETCH_RESULT: TypeAdapter[FetchResult] = TypeAdapter(FetchResult, config={"defer_build": True})


def is_indexable(result: FetchResult) -> bool:
    return isinstance(result, WebPage) and not result.noindex
