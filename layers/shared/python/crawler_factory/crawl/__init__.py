"""Runs the extractors here, and searches the records."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .finishing import finish_crawl
    from .following import Follower
    from .link_rank import level_of
    from .listing import LISTINGS, Entry, Listing, latest_listing
    from .notes import Note, good_pages_in, notes_in, response_of, unpacked
    from .planning import due_crawl_shards, plan_crawl
    from .ranks import Ranks
    from .saved import (
        Changes,
        Crawled,
        CrawlState,
        Record,
        Run,
        batch_names,
        crawl_state,
        pages_in,
        update_state,
    )
    from .searching import Hit, search
    from .shard_rows import begin_shard
    from .shards import crawl_shard
    from .starting import begin_crawl, can_resume
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "LISTINGS",
    "Changes",
    "CrawlState",
    "Crawled",
    "Entry",
    "Follower",
    "Hit",
    "Listing",
    "Note",
    "Ranks",
    "Record",
    "Run",
    "batch_names",
    "begin_crawl",
    "begin_shard",
    "can_resume",
    "crawl_shard",
    "crawl_state",
    "due_crawl_shards",
    "finish_crawl",
    "good_pages_in",
    "latest_listing",
    "level_of",
    "notes_in",
    "pages_in",
    "plan_crawl",
    "response_of",
    "search",
    "unpacked",
    "update_state",
]
