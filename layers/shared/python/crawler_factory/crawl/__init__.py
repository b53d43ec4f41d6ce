"""Runs the extractors on every page here, and keeps the records."""

lazy from .check_findings import CheckFinding, Kind
lazy from .check_report import CheckReport, Mend, Miss, Score, SearchTest, last_check, save_check
lazy from .facts import CrawlFacts
lazy from .finishing import finish_crawl
lazy from .following import Follower
lazy from .link_rank import level_of
lazy from .listing import LISTINGS, Entry, Listing, latest_listing
lazy from .notes import Note, good_pages_in, notes_in, response_of, unpacked
lazy from .planning import due_crawl_shards, plan_crawl
lazy from .saved import (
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
lazy from .shard_rows import begin_shard, shards_begun
lazy from .shards import crawl_shard
lazy from .starting import begin_crawl, can_resume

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
