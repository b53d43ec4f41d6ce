"""Finds the pages that add nothing: other spellings, untranslated copies and "not found" pages."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from crawler_factory.content import Page
from crawler_factory.core.gap import Gap
from crawler_factory.discovery import TWINS, Fingerprint, Inventory, fingerprint_of, is_same_page
from crawler_factory.fetching import Visit, WebPage, is_indexable, visit
from crawler_factory.job import Job
from crawler_factory.urls import language_root, origin_of, without_index_file

NO_SUCH_PAGE = "no-such-page-5f1c9e"
LONGEST_NOTICE = 1500
"""Characters of text. A longer page is not compared with the site's "not found" page."""
MOST_FOLDERS = 30
TRIES_WITHOUT_A_COPY = 200
"""Of one kind. Each costs a look-up and perhaps a request, and most sites have no such copies."""
_OWN_ADDRESS = ("url", "url_without_anchor", "objectID")
_ESCAPE = re.compile(r"%[0-9a-f]{2}")

Records = list[dict[str, Any]]


class Redundancy:
    def __init__(self, job: Job, inventory: Inventory) -> None:
        self._job, self._inventory = job, inventory
        self._crawled_families = {file.family for file in inventory.files} - {TWINS}
        self._tries: Counter[str] = Counter()
        self._found: set[str] = set()
        self._made_up_pages: dict[str, Fingerprint | None] = {}
        self._roots = {area.root for area in job.session.scope}

    def reason_to_skip(self, seen: Visit, records: Records, extract: Callable[[Page], Records]) -> Gap | None:
        url = seen.result.asked
        if seen.html and self._is_not_found(seen, records):
            return Gap(kind="dead_page", case="soft", status=404, url=url)
        for case, original in self._originals(url, records):
            if case not in self._found and self._tries[case] >= TRIES_WITHOUT_A_COPY:
                continue
            self._tries[case] += 1
            listed = self._inventory.spelling_of(original, self._crawled_families)
            if listed is None or listed == url:
                continue
            if self._gives(listed, records, extract):
                self._found.add(case)
                return Gap(
                    kind="twin", case="crawled" if case in ("spelling", "query") else "untranslated", url=url
                )
        return None

    def _originals(self, url: str, records: Records) -> Iterator[tuple[str, str]]:
        """Plainer addresses at which the same page may be."""
        address, _, query = url.partition("?")
        if query:
            yield "query", address
        elif (plain := _plainest(address)) != address.removesuffix("/"):
            yield "spelling", plain
        declared = str(records[0].get("lang") or "").lower() if records else ""
        if declared and (root := language_root(url)):
            parent, _, language = root.rpartition("/")
            if language.lower()[:2] != declared[:2]:
                for folder in dict.fromkeys([f"/{declared}", f"/{declared[:2]}", ""]):
                    yield f"{language}{folder}", parent + folder + url.removeprefix(root)

    def _gives(self, listed: str, records: Records, extract: Callable[[Page], Records]) -> bool:
        """Whether the original is crawled too, and has these very records."""
        other = visit(self._job.fetcher, listed, {})
        if not (other.page and is_indexable(other.result)) or other.result.url != listed:
            return False
        if self._inventory.has_original_of(other.result):
            return False
        return _without_addresses(extract(other.page)) == _without_addresses(records)

    def _is_not_found(self, seen: Visit, records: Records) -> bool:
        """Some sites answer 200 for any address. A missing page is then like one that we make up."""
        url = seen.result.url
        if sum(len(str(record.get("content") or "")) for record in records) > LONGEST_NOTICE:
            return False
        area = self._job.scope.area_of(url)
        if not area or without_index_file(url) in (
            area.root,
            without_index_file(self._job.session.home or ""),
        ):
            return False
        folders = without_index_file(url).partition("?")[0].removeprefix(area.root).split("/")[1:-1]
        section = "/".join([area.root, *folders[: 2 if language_root(url) else 1]])
        made_up = self._made_up(section) or self._made_up(area.root)
        page = fingerprint_of(seen) if made_up else None
        return bool(made_up and page and is_same_page(made_up, page))

    def _made_up(self, folder: str) -> Fingerprint | None:
        has_room = len(self._made_up_pages) < MOST_FOLDERS or folder in self._roots
        if folder not in self._made_up_pages and has_room:
            answer = visit(self._job.fetcher, f"{folder}/{NO_SUCH_PAGE}", {})
            # A redirect ends at a real page, which must not be taken for a missing one.
            is_a_page = isinstance(answer.result, WebPage) and answer.result.url == answer.result.asked
            self._made_up_pages[folder] = fingerprint_of(answer) if is_a_page else None
        return self._made_up_pages.get(folder)


def _plainest(address: str) -> str:
    origin = origin_of(address)
    path = re.sub("//+", "/", without_index_file(address.lower()).removeprefix(origin))
    return origin + _ESCAPE.sub(lambda escape: escape[0].upper(), path)


def _without_addresses(records: Records) -> Records:
    return [{name: value for name, value in record.items() if name not in _OWN_ADDRESS} for record in records]
