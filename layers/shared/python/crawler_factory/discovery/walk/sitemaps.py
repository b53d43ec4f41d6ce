"""Walks one sitemap file: stores its pages in checkpointed parts, and enqueues the sitemaps that it lists."""

import hashlib
import re
from collections.abc import Iterator

from crawler_factory.core.deadline import Deadline, OutOfTime
from crawler_factory.core.digest import digest
from crawler_factory.core.gap import Gap
from crawler_factory.core.gap_wording import GapKind
from crawler_factory.core.shard import Lead, Part, Shard
from crawler_factory.discovery.walk.entry_filter import EntryFilter, Filtered
from crawler_factory.discovery.walk.leases import ShardLease, enqueue
from crawler_factory.discovery.walk.parts import write_part
from crawler_factory.discovery.walk.sitemap_parser import SitemapReader, unescape
from crawler_factory.fetching import FetchError, Response
from crawler_factory.urls import language_root, normalise, origin_of

PART_ENTRIES = 50_000
"""Also the most that the protocol allows in one file."""
PROTOCOL_BYTES = 52_428_800
READS = 2
SELF_SIMILAR_INDEXES = 100
"""How many indexes of indexes named like themselves a site may have before they count as endless."""
DOUBTFUL_LOOKALIKES = 20


class SitemapWalk:
    def __init__(self, hold: ShardLease, deadline: Deadline) -> None:
        self._hold = hold
        self._job = hold.job
        self._shard = hold.shard
        self._deadline = deadline
        self._url = hold.shard.urls[0]
        self._enqueued: list[str] = []
        self._began = False

    def run(self) -> list[str]:
        """Leaves the shard's new state in the hold, and returns the ids of the shards that it found."""
        if self._shard.suspect and self._job.store.count("self-similar") > SELF_SIMILAR_INDEXES:
            self._shard.state = "absent"
            return []
        for attempt in range(1, READS + 1):
            self._shard.gaps, self._began = [], False
            try:
                self._read()
                self._shard.state = "done"
            except OutOfTime:
                pass
            except FetchError as error:
                # The fetcher retries until a body begins. One that then breaks off is ours to try again.
                if self._began and error.may_pass and attempt < READS:
                    continue
                self._not_read(error)
            break
        return self._enqueued

    def _read(self) -> None:
        fetcher, vouched = self._job.fetcher, self._shard.vouched_for
        limit = fetcher.limits.sitemap_bytes
        with fetcher.open(self._url, limit, obey=not vouched, attempts=3 if vouched else 2) as response:
            if self._is_another_shard(response):
                return
            try:
                reader = SitemapReader(response.chunks)
            except FetchError as error:
                raise error if response.ok else response.as_error() from None
            if not response.ok and response.status != 404:
                raise response.as_error()
            self._began = True
            if not response.ok:
                self._remark("status_404")
            if reader.has_preamble:
                self._remark("preamble")
            self._note_languages(reader.alternates, response.url)
            self._store_parts(reader, response.url)
            if reader.is_text:
                self._remark("plain_text")
            if reader.is_feed and self._shard.parts:
                self._remark("feed")
            if reader.bytes_read > PROTOCOL_BYTES:
                self._remark("too_large")

    def _is_another_shard(self, response: Response) -> bool:
        """Whether it redirects to a sitemap that has its own shard. If not, that address becomes ours."""
        if response.url == self._url or not response.ok:
            return False
        if self._job.store.shards.get(Shard.sitemap_id(response.url)) is None:
            return not self._job.store.claim("landings", {Shard.sitemap_id(response.url): self._shard.id})
        self._enqueued += enqueue(self._job, [Shard.of_sitemap(response.url, self._shard.lead)])
        return True

    def _store_parts(self, reader: SitemapReader, base: str) -> None:
        """A part is named after its entries, so a second reading skips what the first has stored."""
        entry_filter = EntryFilter(self._job.scope, self._job.fetcher.robots, base)
        earlier = {part.name: part for part in self._shard.parts}
        parts: list[Part] = []
        scope_key = " ".join(area.root for area in self._job.session.scope)
        for entries in self._runs(reader, base):
            text = "\n".join(entries)
            if " " in text or text.count("\n") >= len(entries):
                text = "\n".join([entry.strip().replace("\n", "") for entry in entries])
            content = hashlib.sha1(text.encode(errors="surrogatepass"), usedforsecurity=False).hexdigest()
            name = digest(f"{self._shard.id} {scope_key} {content}")
            if name in earlier:
                parts.append(earlier.pop(name))
                continue
            parts.append(self._store_part(name, text, entry_filter))
            # What an earlier reading got further on is kept until this one has got there too.
            self._shard.parts = [*parts, *earlier.values()]
            if len(entries) == PART_ENTRIES:
                self._hold.checkpoint()
                # A file that differs at each reading could never be finished in pieces.
                if self._deadline.passed and not earlier:
                    raise OutOfTime
        self._shard.parts = parts
        if len(parts) > 1 or self._shard.children > PART_ENTRIES:
            self._remark("too_many")

    def _runs(self, reader: SitemapReader, base: str) -> Iterator[list[str]]:
        """The page entries in runs of one length, however the network happened to cut the file."""
        pages: list[str] = []
        children: list[str] = []
        failure = None
        try:
            for entries in reader:
                pages += entries.pages
                children += entries.sitemaps
                while len(pages) > PART_ENTRIES:
                    yield pages[:PART_ENTRIES]
                    del pages[:PART_ENTRIES]
                if len(children) > 10 * PART_ENTRIES:
                    raise FetchError("too_large", f"it lists more than {10 * PART_ENTRIES:,} sitemaps")
        except FetchError as error:
            failure = error
        if not (failure and failure.cause == "too_large"):
            self._enqueue_children([normalise(unescape(child), base) for child in children])
        self._deadline = Deadline()  # Nothing is left to hand on.
        if pages:
            yield pages
        if failure:
            raise failure

    def _store_part(self, name: str, text: str, entry_filter: EntryFilter) -> Part:
        filtered = entry_filter.batch(text, Filtered())
        self._probe_lookalikes(filtered, entry_filter)
        write_part(self._job.store, name, filtered.urls)
        return Part(name=name, urls=len(filtered.urls), gaps=list(filtered.gaps.values()))

    def _probe_lookalikes(self, filtered: Filtered, entry_filter: EntryFilter) -> None:
        sure = [url for url in filtered.lookalikes if "sitemap" in url and ".xml" in url]
        doubtful = sorted(set(filtered.lookalikes) - set(sure))
        for url in doubtful[DOUBTFUL_LOOKALIKES:]:
            entry_filter.keep(url, filtered)
        if probed := sure + doubtful[:DOUBTFUL_LOOKALIKES]:
            self._enqueue_children(list(probed), lookalikes=True)

    def _enqueue_children(self, given: list[str | None], *, lookalikes: bool = False) -> None:
        scope, depth = self._job.scope, self._shard.depth
        urls = [scope.on_site(url) or url for url in given if url]
        if len(urls) < len(given):
            self._shard.gaps.append(Gap(kind="sitemap", case="bad_index", url=self._url, incomplete=True))
        if not urls:
            return
        self_similar = depth >= 6 or _words_in(self._url) in map(_words_in, urls)
        if (
            self_similar
            and self._shard.suspect
            and self._job.store.count("self-similar", 1) > SELF_SIMILAR_INDEXES
        ):
            self._shard.gaps.append(Gap(kind="endless", case="index", url=self._url, incomplete=True))
            return
        self._shard.children = max(self._shard.children, 0 if lookalikes else len(urls))
        lead: Lead = "lookalike" if lookalikes else "indexed"
        children = [
            Shard.of_sitemap(url, lead, depth + 1, self_similar)
            for url in urls
            if not url.endswith("/robots.txt")
        ]
        self._enqueued += enqueue(self._job, children)

    def _note_languages(self, alternates: dict[str, str], base: str) -> None:
        self._shard.languages = sorted(alternates)[:200]
        urls = (normalise(url, base) for url in alternates.values())
        self._shard.language_roots = sorted({root for url in urls if url and (root := language_root(url))})[
            :200
        ]

    def _not_read(self, error: FetchError) -> None:
        shard = self._shard
        kind: GapKind = "blocked" if error.is_refusal else "sitemap"
        if shard.vouched_for or self._began:
            shard.state = "failed"
            case = "partly_read" if self._began else "unread"
            shard.gaps.append(
                Gap(
                    kind=kind,
                    case=case,
                    detail=str(error),
                    status=error.status,
                    url=self._url,
                    incomplete=True,
                )
            )
            return
        shard.state = "absent"
        if shard.lead == "lookalike":
            self._keep_as_page()
        elif not (error.is_absence or error.cause == "robots" or self._is_how_files_are_missing(error)):
            shard.gaps.append(
                Gap(kind=kind, case="unknown", detail=str(error), status=error.status, url=self._url)
            )

    def _is_how_files_are_missing(self, error: FetchError) -> bool:
        """An object store answers 403 for any file that it lacks, as it did for robots.txt."""
        return (
            bool(error.status) and error.status == self._job.fetcher.robots(origin_of(self._url)).file.status
        )

    def _keep_as_page(self) -> None:
        filtered = Filtered()
        EntryFilter(self._job.scope, self._job.fetcher.robots, self._url).keep(self._url, filtered)
        if filtered.urls:
            write_part(self._job.store, self._shard.id, filtered.urls)
            self._shard.parts = [Part(name=self._shard.id, urls=1)]

    def _remark(self, case: str) -> None:
        self._shard.gaps.append(Gap(kind="sitemap_fault", case=case, url=self._url))


def _words_in(url: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", url))
