"""Crawls as Algolia's crawler is documented to, going by nothing but a config. It renders no JavaScript."""

import fnmatch
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from crawler_factory.content import Page, canonical_of, links_on, opt_outs
from crawler_factory.core.errors import ExtractorError
from crawler_factory.discovery import SitemapReader, unescape
from crawler_factory.extract import MAX_RECORDS_PER_PAGE
from crawler_factory.fetching import FetchError, Limits, inflated
from crawler_factory.sandbox import UnreadableDocumentError, document_as_xhtml, match_globs, run_extractor
from crawler_factory.urls import FILE_TYPES, normalise, path_of

Json = dict[str, Any]
DEFAULT_MAX_URLS = 1000


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


@dataclass
class Visited:
    status: str
    reason: str
    records: dict[str, list[Json]] = field(default_factory=dict)
    """By index."""
    links: list[str] = field(default_factory=list)


class SimulatedCrawl:
    def __init__(self, config: Json, get: Callable[[str], Answer | None]) -> None:
        """`get` gives None where there was no answer. It names the target of a redirect as `location`."""
        self._config, self._get = config, get
        self.outcomes: Counter[tuple[str, str]] = Counter()

    def run(self) -> Iterator[tuple[str, Visited]]:
        """Whatever a sitemap lists is fetched, even if no action takes it."""
        config = self._config
        given = [*config.get("startUrls", []), *config.get("extraUrls", []), *self._listed()]
        given = list(dict.fromkeys(map(self._without_ignored, given)))
        excluded = _matching(config.get("exclusionPatterns", []), given)
        queue, seen = [url for url in given if url not in excluded], set(given)
        for url in queue:
            if self.outcomes.total() >= config.get("maxUrls", DEFAULT_MAX_URLS):
                break
            visited = self.visit(url)
            self.outcomes[visited.status, visited.reason] += 1
            fresh = [
                link for link in dict.fromkeys(map(self._without_ignored, visited.links)) if link not in seen
            ]
            seen.update(fresh)
            queue += self._wanted_among(fresh)
            yield url, visited

    def visit(self, url: str) -> Visited:
        if (reply := self._get(url)) is None:
            return Visited("FAILED", "network_error")
        if location := reply.headers.get("location") if 300 <= reply.status < 400 else None:
            return Visited("SKIPPED", "http_redirect", links=[normalise(location, url) or url])
        if reply.status >= 300:
            return (
                Visited("SKIPPED", "http_not_found")
                if reply.status == 404
                else Visited("FAILED", "http_error")
            )
        page, file_type = Page(url, reply.body, reply.headers.get("content-type")), "html"
        if "html" not in reply.headers.get("content-type", "html"):
            file_type = FILE_TYPES.get(path_of(url).rpartition(".")[2].lower(), "")
            if not self._actions_for(file_type):
                return Visited("SKIPPED", "unmatched_file_type")
            try:
                page = Page(url, document_as_xhtml(reply.body))
            except UnreadableDocumentError:
                return Visited("FAILED", "unreadable_document")
        if "noindex" in opt_outs(page, reply.headers, "algolia") and not self._config.get("ignoreNoIndex"):
            return Visited("SKIPPED", "noindex", links=links_on(page))
        canonical, ignored = canonical_of(page, reply.headers), self._config.get("ignoreCanonicalTo")
        if canonical and canonical != url and not (ignored is True or _matching(ignored or [], [canonical])):
            return Visited("SKIPPED", "canonical", links=[canonical])
        return self._extracted(page, file_type)

    def _extracted(self, page: Page, file_type: str) -> Visited:
        visited = Visited("DONE", "success", links=links_on(page))
        for action in (action for action in self._actions_for(file_type) if _takes(action, page)):
            try:
                records = run_extractor(action["recordExtractor"]["source"], page.url, page.text)
            except ExtractorError:
                return Visited("FAILED", "extractor_error", links=visited.links)
            if len(records) > MAX_RECORDS_PER_PAGE:
                return Visited("FAILED", "extracted_too_many_records", links=visited.links)
            own = visited.records.setdefault(
                (self._config.get("indexPrefix") or "") + action["indexName"], []
            )
            own += [
                {**record, "objectID": f"{number}-{page.url}"}
                for number, record in enumerate(records, len(own))
            ]
        return visited

    def _actions_for(self, file_type: str) -> list[Json]:
        return [
            each for each in self._config["actions"] if file_type in each.get("fileTypesToMatch", ["html"])
        ]

    def _wanted_among(self, urls: list[str]) -> list[str]:
        config = self._config
        lists = (
            config.get("discoveryPatterns", []),
            *(action["pathsToMatch"] for action in config["actions"]),
        )
        wanted = set().union(*(_matching(each, urls) for each in lists)) - _matching(
            config.get("exclusionPatterns", []), urls
        )
        return [url for url in urls if url in wanted]

    def _without_ignored(self, url: str) -> str:
        address, _, query = url.partition("#")[0].partition("?")
        ignored = self._config.get("ignoreQueryParams", [])
        kept = [
            pair
            for pair in query.split("&")
            if pair and not any(fnmatch.fnmatchcase(pair.partition("=")[0], glob) for glob in ignored)
        ]
        return f"{address}?{'&'.join(kept)}" if kept else address

    def _listed(self) -> list[str]:
        """A feed is not read."""
        sitemaps, pages = list(self._config.get("sitemaps", [])), []
        for sitemap in sitemaps:
            reply = self._get(sitemap)
            try:
                reader = SitemapReader(
                    inflated([reply.body if reply and reply.status == 200 else b""], Limits().sitemap_bytes)
                )
                for entries in () if reader.is_feed else reader:
                    pages += [url for entry in entries.pages if (url := normalise(unescape(entry)))]
                    children = (normalise(unescape(entry)) for entry in entries.sitemaps)
                    sitemaps += [url for url in children if url and url not in sitemaps][
                        : self._config.get("maxUrls", DEFAULT_MAX_URLS) - len(sitemaps)
                    ]
            except FetchError:
                self.outcomes["FAILED", "invalid_sitemap"] += 1
        return pages


def _matching(patterns: list[str], urls: list[str]) -> set[str]:
    if not (patterns and urls):
        return set()
    hits = match_globs([pattern.removeprefix("!") for pattern in patterns], urls)
    return {
        url
        for url, own in zip(urls, hits, strict=True)
        if own and not any(patterns[hit].startswith("!") for hit in own)
    }


def _takes(action: Json, page: Page) -> bool:
    selectors = action.get("selectorsToMatch") or []
    found = (bool(page.tree.css_first(each.removeprefix("!"))) != each.startswith("!") for each in selectors)
    return bool(_matching(action["pathsToMatch"], [page.url])) and (not selectors or any(found))
