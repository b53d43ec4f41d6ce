"""Reads a crawl's pages in their order, while workers are still saving later ones."""

from collections.abc import Iterator

from crawler_factory.crawl.planning import shard_ids
from crawler_factory.crawl.saved import Batch, Crawled, crawl_state
from crawler_factory.storage import SessionStore


class Follower:
    def __init__(self, store: SessionStore) -> None:
        self._store = store
        self._shard = self._part = 0

    def new_pages(self) -> Iterator[Crawled]:
        """Those that have been saved since the last call, up to the first that has not."""
        state = crawl_state(self._store)
        for id in shard_ids(state, self._shard):
            shard = self._store.crawl_shards.get(id)
            if not shard or shard.depth != state.number:
                return
            for part in shard.parts[self._part :]:
                self._part += 1
                yield from (self._store.load(part.name, Batch) or Batch(pages=[])).pages
            if shard.state == "pending":
                return
            self._shard, self._part = self._shard + 1, 0
