"""The inventory as people and their programs read it: each URL with its category and its sources."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple
from urllib.parse import quote

from crawler_factory.blueprint import Router, latest_blueprint, routes_after_leaving_out
from crawler_factory.core.model import Model
from crawler_factory.core.session import Source
from crawler_factory.discovery import FOUND, TWINS, UNLISTED, Inventory, Stretch
from crawler_factory.job import Job
from crawler_factory.urls import documents_among

CURSOR = r"^[0-9]{1,6}-[0-9]{1,12}$"
START = "0-0"
URLS_LOOKED_AT = 30_000
"""For one page of a filtered list, so that a rare category does not make for a slow answer."""
SEARCHED_FOR_ONE = 20
"""So many URLs are searched for a text in the time that one is given its category."""


class MenuEntry(Model):
    label: str
    place: str
    position: int


class Label(Model):
    """All that is said of a URL. Most URLs share theirs with many others."""

    category: str | None = None
    content_type: str | None = None
    confidence: float | None = None
    document: bool
    found_by: list[Source]
    menu: MenuEntry | None = None


class UrlRow(Label):
    url: str


class UrlPage(Model):
    urls: list[UrlRow]
    next: str | None
    """The cursor to go on from. A filtered page may be short, or empty, and still have one."""


class _Rarity(NamedTuple):
    """What sets a URL apart from the others of its group."""

    is_document: bool
    sources: tuple[Source, ...]
    in_menu_as: str | None


_Key = tuple[bool, str | None, _Rarity | None]
"""Whether a sitemap lists the URL, its group, and its rarity."""


class UrlRows:
    """Works a stretch at a time, and makes each label once: there may be ten million rows."""

    def __init__(self, job: Job) -> None:
        self._store, self._inventory = job.store, Inventory.of(job)
        self._blueprint = latest_blueprint(job.store) if job.session.blueprint_version else None
        self._router = Router(routes_after_leaving_out(self._blueprint) if self._blueprint else [])
        self._owners = self._blueprint.owners() if self._blueprint else {}
        self._menu = {link.url: link for link in reversed(self._inventory.menu)}
        self._found_by = lru_cache(1)(self._inventory.found_by)
        self._label = cache(self._new_label)

    def page(self, cursor: str, limit: int, category: str | None = None, containing: str = "") -> UrlPage:
        """`cursor` matches CURSOR. Capitals do not count in `containing`."""
        wanted = (
            (self._blueprint or latest_blueprint(self._store)).category(category).name if category else None
        )
        file, byte = map(int, cursor.split("-"))
        rows = list[UrlRow]()
        needle, effort = quote(containing.strip(), safe="/:?&=%").lower(), 0
        for stretch in self._inventory.stretches((file, byte)):
            if effort >= URLS_LOOKED_AT:
                return UrlPage(urls=rows, next="-".join(map(str, stretch.start)))
            matching = stretch._replace(urls=[url for url in stretch.urls if needle in url.lower()])
            effort += len(matching.urls) + len(stretch.urls) * bool(needle) // SEARCHED_FOR_ONE
            for url, key in zip(matching.urls, self._keys(matching) if matching.urls else [], strict=True):
                if wanted not in (None, self._label(key).category):
                    continue
                if len(rows) == limit:
                    before = sum(len(each) + 1 for each in stretch.urls[: stretch.urls.index(url)])
                    return UrlPage(urls=rows, next=f"{stretch.start[0]}-{stretch.start[1] + before}")
                rows.append(UrlRow(url=url, **dict(self._label(key))))
        return UrlPage(urls=rows, next=None)

    def text(self, before: str, after: Callable[[Label], str]) -> Iterator[str]:
        """Every URL between `before` and `after` its label. No format has to escape a normalised URL."""
        ending = cache(lambda key: f"{after(self._label(key))}\n{before}")
        for stretch in self._inventory.stretches():
            pieces = chain.from_iterable(zip(stretch.urls, map(ending, self._keys(stretch)), strict=True))
            yield before + "".join(pieces).removesuffix(before)

    def _keys(self, stretch: Stretch) -> list[_Key]:
        urls, family = stretch.urls, stretch.file.family
        groups: list[str | None] = [None] * len(urls)
        if family != TWINS:
            groups = self._router.groups_of(urls, family)
        documents, found_by = documents_among(urls), self._found_by(stretch.file.partition)
        for place, url in enumerate(urls) if documents else ():
            if url in documents:
                groups[place] = self._router.group_among(url, self._owners)
        rarities = {
            url: _Rarity(
                url in documents,
                tuple(source for source, same in found_by.items() if url in same),
                url if url in self._menu else None,
            )
            for rare in (documents, self._menu.keys(), *found_by.values())
            if rare
            for url in urls
            if url in rare
        }
        return list(
            zip([family not in (UNLISTED, FOUND)] * len(urls), groups, map(rarities.get, urls), strict=True)
        )

    def _new_label(self, key: _Key) -> Label:
        is_listed, group, rarity = key
        is_document, sources, in_menu_as = rarity or (False, (), None)
        label = Label(document=is_document, found_by=["sitemaps", *sources] if is_listed else [*sources])
        if group in self._owners:
            category, owner = self._owners[group]
            label.category, label.content_type = category.name, category.content_type
            label.confidence = owner.verdict.confidence
        if in_menu_as:
            label.menu = MenuEntry(**self._menu[in_menu_as].model_dump(exclude={"url"}))
        return label
