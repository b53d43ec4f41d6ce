"""A crawl's shard gets its row when it is first worked on. Each crawl takes over the last one's rows."""

from crawler_factory.core.shard import Shard
from crawler_factory.crawl.saved import CrawlState, crawl_state
from crawler_factory.job import Job
from crawler_factory.storage import SessionStore


def begin_shard(job: Job, shard_id: str) -> None:
    """The row's `depth` is its crawl's number."""
    state = crawl_state(job.store)
    fresh = Shard(id=shard_id, kind="crawl", urls=[job.session.url], depth=state.number)
    if state.stage == "crawl":
        job.store.crawl_shards.change(
            shard_id,
            lambda row: fresh if row.depth < state.number else None,
            fresh.model_copy(update={"depth": 0}),
        )


def shards_begun(store: SessionStore, state: CrawlState) -> dict[str, Shard]:
    return {shard.id: shard for shard in store.crawl_shards.all() if shard.depth == state.number}
