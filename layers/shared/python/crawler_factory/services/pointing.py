"""One page beside its records, and a selector for the element that a person points at."""

from contextlib import suppress
from typing import Any

from crawler_factory.blueprint import (
    Blueprint,
    Group,
    Router,
    globs_of,
    latest_blueprint,
    routes_after_leaving_out,
    short_glob,
)
from crawler_factory.content import Page, base_of, bounded, text_of
from crawler_factory.core.digest import digest
from crawler_factory.core.errors import Advice, ExtractorError, NotFoundError, UsageError
from crawler_factory.core.model import Model
from crawler_factory.core.verdict import Vote
from crawler_factory.extract import VisibleTree, as_plain_text, select, selectors_for
from crawler_factory.fetching import FetchError
from crawler_factory.job import Job
from crawler_factory.urls import normalise

RECORDS_SHOWN, MOST_PARTS, SAMPLES_TRIED, SELECTORS_TRIED = 10, 300, 8, 12
MOST_SHEETS, LARGEST_SHEET = 6, 600_000
_NEVER_SHOWN = [
    "script",
    "noscript",
    "template",
    "iframe",
    "frame",
    "object",
    "embed",
    "link",
    "meta",
    "base",
    "audio",
    "video",
]
_KEPT_ATTRIBUTES = {
    "class",
    "id",
    "style",
    "alt",
    "lang",
    "dir",
    "hidden",
    "width",
    "height",
    "colspan",
    "rowspan",
    "type",
    "value",
    "role",
    "viewBox",
    "d",
}
_POLICY = (
    '<!doctype html><meta http-equiv="Content-Security-Policy" '
    """content="default-src 'none'; style-src 'unsafe-inline'">"""
)


class Part(Model):
    element: int
    text: str


class PageView(Model):
    url: str
    category: str | None = None
    """Its key."""
    pattern: str | None = None
    votes: list[Vote] = []
    """Those on its group."""
    records: list[dict[str, Any]] = []
    record_count: int = 0
    problem: str | None = None
    html: str = ""
    """With no script and no address. Each element that can be pointed at has a `data-element`."""
    parts: list[Part] = []
    """The same, for choosing without a mouse."""


class Value(Model):
    url: str
    value: str | None


class Proposal(Model):
    selector: str
    attribute: str | None
    values: list[Value]
    """On this page, and then on its group's samples."""
    fill_rate: float
    parent: int | None
    """The element around it."""


def view_of(job: Job, typed: str) -> PageView:
    blueprint, url = latest_blueprint(job.store), _admitted(job, typed)
    seen = job.pages.visit(url)
    view, router = PageView(url=url), Router(routes_after_leaving_out(blueprint))
    route = router.by_page(seen.page) if seen.page else next(iter(router.choices(url)), None)
    if route and (owner := blueprint.owners().get(route.group)):
        view.category, view.votes = owner[0].key, owner[1].verdict.votes
        view.pattern = short_glob(globs_of([route.pattern])[0], route.pattern.origin)
        try:
            records = owner[1].extractor.run(seen.page) if seen.page else []
            view.records, view.record_count = list(map(as_plain_text, records[:RECORDS_SHOWN])), len(records)
        except ExtractorError as error:
            view.problem = str(error)
    if seen.page:
        view.html, view.parts = _for_a_frame(seen.page)
    else:
        view.problem = next((gap.reason for gap in seen.result.gaps), "It is not a web page.")
    return view


def styles_of(job: Job, typed: str) -> str:
    """The page's style sheets on its own site. They are fetched through the guard, once."""
    page, sheets = _page(job, typed), []
    links = (
        normalise(link.attrs["href"] or "", base_of(page))
        for link in page.tree.css("link[rel~=stylesheet i][href]")
    )
    for url in [url for url in links if url and job.scope.on_site(url)][:MOST_SHEETS]:
        if (sheet := job.store.read(name := f"copies/style-{digest(url)}")) is None:
            sheet = b""
            with (
                suppress(FetchError),
                job.fetcher.open(url, LARGEST_SHEET, attempts=1, wanted="notice") as response,
            ):
                sheet = b"".join(response.chunks) if response.ok else b""
            job.store.write(name, sheet := job.fetcher.credentials.hidden_in(sheet))
        sheets.append(sheet.decode(errors="replace"))
    return "\n".join(sheets)


def propose(job: Job, typed: str, number: int) -> Proposal:
    """Of the selectors that lead to it, the most lasting one that most samples have."""
    page = bounded(_page(job, typed))
    tree = VisibleTree(page)
    element = tree.elements[number] if number < len(tree.elements) else None
    if element is None or not (selectors := selectors_for(element, tree, SELECTORS_TRIED)):
        raise UsageError(
            "No lasting selector leads to that element.", Advice("Point at another, or at the one around it.")
        )
    group = _group_of(latest_blueprint(job.store), page)
    visits = (job.pages.saved(url) for url in (group.samples if group else []) if url != page.url)
    pages = [page, *[seen.page for seen in visits if seen and seen.page][:SAMPLES_TRIED]]
    attribute = "src" if element.tag == "img" else None

    def values_of(selector: str) -> list[Value]:
        firsts = (next(iter(select(each, selector)), None) for each in pages)
        texts = (
            "" if node is None else node.attrs.get(attribute) if attribute else text_of(node)
            for node in firsts
        )
        return [
            Value(url=each.url, value=(text or "")[:200] or None)
            for each, text in zip(pages, texts, strict=True)
        ]

    selector, values = max(
        ((each, values_of(each)) for each in selectors),
        key=lambda pair: sum(bool(it.value) for it in pair[1]),
    )
    fill_rate = sum(bool(each.value) for each in values) / len(values)
    return Proposal(
        selector=selector,
        attribute=attribute,
        values=values,
        fill_rate=fill_rate,
        parent=element.parent.index or None if element.parent else None,
    )


def _admitted(job: Job, typed: str) -> str:
    if url := job.scope.admit(normalise(typed, job.session.scope[0].root + "/") or ""):
        return url
    raise UsageError(f"{typed[:200]} is not a page of this site.")


def _page(job: Job, typed: str) -> Page:
    if page := job.pages.visit(_admitted(job, typed)).page:
        return page
    raise NotFoundError("That page could not be read.", Advice("Choose another."))


def _group_of(blueprint: Blueprint, page: Page) -> Group | None:
    route, owners = Router(blueprint.routes).by_page(page), blueprint.owners()
    return owners[route.group][1] if route and route.group in owners else None


def _for_a_frame(page: Page) -> tuple[str, list[Part]]:
    """The frame's sandbox and its policy each keep it harmless too."""
    copy = Page(page.url, bounded(page).text)
    tree = VisibleTree(copy)
    holders = dict.fromkeys(run.element for run in tree.runs)
    parts = [Part(element=each.index, text=tree.text_of(each)[:80]) for each in list(holders)[:MOST_PARTS]]
    for node in copy.tree.css("*"):
        for name in node.attributes.keys() - _KEPT_ATTRIBUTES:
            with suppress(KeyError):
                del node.attrs[name]
    for element in tree.elements:
        element.node.attrs["data-element"] = str(element.index)
    copy.tree.strip_tags(_NEVER_SHOWN)
    return _POLICY + (copy.tree.html or ""), parts
