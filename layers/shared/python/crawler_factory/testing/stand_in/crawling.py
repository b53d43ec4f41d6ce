"""Crawls as Algolia's crawler does, going by nothing but the config. It renders no JavaScript."""

from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any

import httpx

from crawler_factory.content import Page, canonical_of, links_on, opt_outs
from crawler_factory.core.errors import ExtractorError
from crawler_factory.discovery import SitemapReader, unescape
from crawler_factory.extract import MAX_RECORDS_PER_PAGE
from crawler_factory.fetching import FetchError, Limits, inflated
from crawler_factory.sandbox import UnreadableDocumentError, document_as_xhtml, match_globs, run_extractor
from crawler_factory.testing.stand_in.contract import Action, Config
from crawler_factory.urls import FILE_TYPES, normalise, origin_of, path_of


@dataclass
class Outcome:
    status: str
    reason: str
    records: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    """By index."""
    links: list[str] = field(default_factory=list)


def _matches(patterns: list[str], url: str) -> bool:
    (hits,) = match_globs([pattern.removeprefix("!") for pattern in patterns], [url])
    return bool(hits) and not any(patterns[hit].startswith("!") for hit in hits)


class Crawl:
    def __init__(self, config: Config, origins: Container[str], http: httpx.Client) -> None:
        self._config, self._origins, self._http = config, origins, http
        self.records: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self.outcomes: Counter[tuple[str, str]] = Counter()

    def run(self) -> None:
        config = self._config
        queue = list(dict.fromkeys(config.start_urls))
        seen = set(queue)

        def offer(urls: list[str]) -> None:
            fresh = [url for url in dict.fromkeys(urls) if url not in seen]
            seen.update(fresh)
            queue.extend(filter(self._wants, fresh))

        offer([*config.extra_urls, *self._listed()])
        for url in queue:
            if self.outcomes.total() >= config.max_urls:
                break
            outcome = self.visit(url)
            self.outcomes[outcome.status, outcome.reason] += 1
            for index, records in outcome.records.items():
                self.records[index] += records
            offer(outcome.links)

    def visit(self, url: str) -> Outcome:
        if (reply := self._get(url)) is None:
            return Outcome("FAILED", "network_error")
        if reply.is_redirect:
            return Outcome(
                "SKIPPED", "http_redirect", links=[normalise(reply.headers["location"], url) or url]
            )
        if not reply.is_success:
            return Outcome("FAILED", "http_not_found" if reply.status_code == 404 else "http_error")
        page, file_type = Page(url, reply.content, reply.headers.get("content-type")), "html"
        if "html" not in reply.headers.get("content-type", "html"):
            file_type = FILE_TYPES.get(path_of(url).rpartition(".")[2].lower(), "")
            if not any(file_type in action.file_types_to_match for action in self._config.actions):
                return Outcome("SKIPPED", "unmatched_file_type")
            try:
                page = Page(url, document_as_xhtml(reply.content))
            except UnreadableDocumentError:
                return Outcome("FAILED", "unreadable_document")
        outcome = Outcome("DONE", "success", links=links_on(page))
        if "noindex" in opt_outs(page, reply.headers, "algolia"):
            return Outcome("SKIPPED", "noindex", links=outcome.links)
        canonical = canonical_of(page, reply.headers)
        if canonical not in (None, url) and not self._config.ignore_canonical_to:
            return Outcome("SKIPPED", "canonical", links=[canonical or url])
        for action in (
            action
            for action in self._config.actions
            if file_type in action.file_types_to_match and _takes(action, page)
        ):
            try:
                records = run_extractor(action.record_extractor.source, url, page.text)
            except ExtractorError:
                return Outcome("FAILED", "extractor_error")
            if len(records) > MAX_RECORDS_PER_PAGE:
                return Outcome("FAILED", "extracted_too_many_records")
            named = ({**record, "objectID": f"{number}-{url}"} for number, record in enumerate(records))
            outcome.records.setdefault(self._config.index_prefix + action.index_name, []).extend(named)
        return outcome

    def _wants(self, url: str) -> bool:
        config = self._config
        lists = (config.discovery_patterns, *(action.paths_to_match for action in config.actions))
        return not _matches(config.exclusion_patterns, url) and any(_matches(each, url) for each in lists)

    def _listed(self) -> list[str]:
        sitemaps, pages = list(self._config.sitemaps), []
        for sitemap in sitemaps:
            reply = self._get(sitemap)
            try:
                content = reply.content if reply and reply.is_success else b""
                for entries in SitemapReader(inflated([content], Limits().sitemap_bytes)):
                    pages += [url for entry in entries.pages if (url := normalise(unescape(entry)))]
                    children = (normalise(unescape(entry)) for entry in entries.sitemaps)
                    sitemaps += [url for url in children if url and url not in sitemaps]
            except FetchError:
                self.outcomes["FAILED", "invalid_sitemap"] += 1
        return pages

    def _get(self, url: str) -> httpx.Response | None:
        try:
            return self._http.get(url) if origin_of(url) in self._origins else None
        except httpx.HTTPError:
            return None


def _takes(action: Action, page: Page) -> bool:
    found = (
        bool(page.tree.css_first(each.removeprefix("!"))) != each.startswith("!")
        for each in action.selectors_to_match
    )
    return _matches(action.paths_to_match, page.url) and (not action.selectors_to_match or any(found))
