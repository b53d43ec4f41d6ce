"""Crawler configs, the checks before a build, building, and run control."""

lazy from .account import VARIABLES, Account, NoAccountError, account_of, save_account
lazy from .attempts import has_written, last_start
lazy from .build_settings import BuildOptions, BuildSettings, build_settings_for, save_build_settings
lazy from .building import BuildResult, BuiltCrawler, build, last_build, plan_build
lazy from .calls import AlgoliaError, calls_ending_by, wait_until
lazy from .config import APP_ID_PLACEHOLDER, Crawler
lazy from .control import Action, RunControl
lazy from .crawler_api import CrawlerApi, is_crawler_id
lazy from .crawler_tests import Extracted
lazy from .deploying import BuildPlan, BuildRefusedError, Deployment
lazy from .editor import editor_source
lazy from .findings import BuildFinding
lazy from .forecast import Forecast
lazy from .index_settings import settings_with_links
lazy from .ledger import Ledger
lazy from .left_over_indices import delete_left_over
lazy from .listing_links import ListingLinks
lazy from .mirror import sync
lazy from .plans import PLANS, SCHEDULE_HOURS, PlanName, ScheduleName
lazy from .previewing import preview
lazy from .push_result import Push, last_push
lazy from .pushing import Pusher
lazy from .redaction import REDACTED
lazy from .run_state import (
    CrawlerPage,
    CrawlerSettings,
    CrawlerStatus,
    CrawlLog,
    IndexFacts,
    Outcome,
    SortedBy,
    State,
    UrlCount,
)
lazy from .search_api import SearchApi
lazy from .search_box import search_page
lazy from .simulation import Answer, SimulatedCrawl
lazy from .standing import LeftOver, Standing, recorded_standing, standing_of
lazy from .targets import estimated_counts, targets_of
lazy from .wanted import CRAWLER_ACL, Wanted

__all__ = [
    "APP_ID_PLACEHOLDER",
    "CRAWLER_ACL",
    "PLANS",
    "REDACTED",
    "SCHEDULE_HOURS",
    "VARIABLES",
    "Account",
    "Action",
    "AlgoliaError",
    "Answer",
    "BuildFinding",
    "BuildOptions",
    "BuildPlan",
    "BuildRefusedError",
    "BuildResult",
    "BuildSettings",
    "BuiltCrawler",
    "CrawlLog",
    "Crawler",
    "CrawlerApi",
    "CrawlerPage",
    "CrawlerSettings",
    "CrawlerStatus",
    "Deployment",
    "Extracted",
    "Forecast",
    "IndexFacts",
    "Ledger",
    "LeftOver",
    "ListingLinks",
    "NoAccountError",
    "Outcome",
    "PlanName",
    "Push",
    "Pusher",
    "RunControl",
    "ScheduleName",
    "SearchApi",
    "SimulatedCrawl",
    "SortedBy",
    "Standing",
    "State",
    "UrlCount",
    "Wanted",
    "account_of",
    "build",
    "build_settings_for",
    "calls_ending_by",
    "delete_left_over",
    "editor_source",
    "estimated_counts",
    "has_written",
    "is_crawler_id",
    "last_build",
    "last_push",
    "last_start",
    "plan_build",
    "preview",
    "recorded_standing",
    "save_account",
    "save_build_settings",
    "search_page",
    "settings_with_links",
    "standing_of",
    "sync",
    "targets_of",
    "wait_until",
]
