"""Crawler configs, the checks before a build, building, and run control."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .account import VARIABLES, Account, NoAccountError, account_of, save_account
    from .attempts import has_written, last_start
    from .build_settings import BuildOptions, BuildSettings, build_settings_for, save_build_settings
    from .building import BuildResult, BuiltCrawler, build, last_build, plan_build
    from .calls import AlgoliaError, calls_ending_by, wait_until
    from .config import APP_ID_PLACEHOLDER, Crawler
    from .control import Action, RunControl
    from .crawler_api import CrawlerApi, is_crawler_id
    from .crawler_tests import Extracted
    from .deploying import BuildPlan, BuildRefusedError, Deployment
    from .editor import editor_source
    from .findings import BuildFinding
    from .forecast import Forecast
    from .index_settings import settings_with_links
    from .ledger import Ledger
    from .left_over_indices import delete_left_over
    from .listing_links import ListingLinks
    from .mirror import sync
    from .plans import PLANS, SCHEDULE_HOURS, PlanName, ScheduleName
    from .previewing import preview
    from .push_result import Push, last_push
    from .pushing import Pusher
    from .redaction import REDACTED
    from .run_state import (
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
    from .search_api import SearchApi
    from .search_box import search_page
    from .simulation import Answer, SimulatedCrawl
    from .standing import LeftOver, Standing, recorded_standing, standing_of
    from .targets import estimated_counts, targets_of
    from .wanted import CRAWLER_ACL, Wanted
else:
    __getattr__ = lazy_exports(__name__)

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
