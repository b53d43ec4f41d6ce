"""Runs the extractors on every page here, and keeps the records."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .check_findings import CheckFinding, Kind
    from .check_report import CheckReport, Mend, Miss, Score, SearchTest, last_check, save_check
    from .facts import CrawlFacts
    from .finishing import finish_crawl
    from .following import Follower
    from .link_rank import level_of
    from .listing import LISTINGS, Entry, Listing, latest_listing
    from .notes import Note, good_pages_in, notes_in, response_of, unpacked
    from .planning import due_crawl_shards, plan_crawl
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
    from .shard_rows import begin_shard, shards_begun
    from .shards import crawl_shard
    from .starting import begin_crawl, can_resume
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "LISTINGS",
    "Changes",
    "CheckFinding",
    "CheckReport",
    "CrawlFacts",
    "CrawlState",
    "Crawled",
    "Entry",
    "Follower",
    "Kind",
    "Listing",
    "Mend",
    "Miss",
    "Note",
    "Record",
    "Run",
    "Score",
    "SearchTest",
    "batch_names",
    "begin_crawl",
    "begin_shard",
    "can_resume",
    "crawl_shard",
    "crawl_state",
    "due_crawl_shards",
    "finish_crawl",
    "good_pages_in",
    "last_check",
    "latest_listing",
    "level_of",
    "notes_in",
    "pages_in",
    "plan_crawl",
    "response_of",
    "save_check",
    "shards_begun",
    "unpacked",
    "update_state",
]
