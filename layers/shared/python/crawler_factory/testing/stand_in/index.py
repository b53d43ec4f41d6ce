"""One index. As at Algolia, a large one is indexed when it is written, and no query waits for that."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from crawler_factory.testing.stand_in.queries import Searcher

Json = dict[str, Any]
LARGE = 1000
"""Records. Fewer are indexed by their first query, which is quick and may never come."""


@dataclass
class Index:
    settings: Json = field(default_factory=dict)
    records: dict[str, Json] = field(default_factory=dict)
    synonyms: dict[str, Json] = field(default_factory=dict)
    pending: list[tuple[float, Json]] = field(default_factory=list)
    """Settings that are not published yet, each with its time."""
    updated_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    _indexing: Future[Searcher] | None = None
    _earlier: Searcher | None = None
    """Answers while a large index is being indexed again."""

    def replace(self, records: dict[str, Json]) -> None:
        self.records, self.updated_at = records, datetime.now(UTC)
        self._note_change()

    def set_synonyms(self, synonyms: dict[str, Json]) -> None:
        self.synonyms = synonyms
        self._note_change()

    def publish(self) -> None:
        while self.pending and self.pending[0][0] <= time.time():
            changes = self.pending.pop(0)[1]
            self.settings = {
                key: value for key, value in (self.settings | changes).items() if value is not None
            }
            if changes.keys() != {"userData"}:
                self._note_change()

    def is_indexed(self) -> bool:
        """Asking starts the work, so that a run of writes is indexed once."""
        return len(self.records) < LARGE or self._indexed().done()

    def search(self, name: str, params: Json) -> Json:
        searcher = (None if self.is_indexed() else self._earlier) or self._indexed().result()
        return searcher.answer(params) | {"index": name}

    def _indexed(self) -> Future[Searcher]:
        if not self._indexing:
            synonyms, thread = [each["synonyms"] for each in self.synonyms.values()], ThreadPoolExecutor(1)
            self._indexing = thread.submit(Searcher, self.settings, synonyms, list(self.records.values()))
            thread.shutdown(wait=False)
        return self._indexing

    def _note_change(self) -> None:
        if self._indexing and self._indexing.done():
            self._earlier = self._indexing.result()
        self._indexing = None
