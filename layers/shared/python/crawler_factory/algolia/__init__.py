"""Crawler configs, the checks before a build, building, and run control."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .account import VARIABLES, Account, NoAccountError, account_of, save_account
    from .attempts import last_start
    from .build_settings import build_settings_for
    from .building import (
        BuildPlan,
        BuildRefusedError,
        BuildResult,
        BuiltCrawler,
        build,
        last_build,
        plan_build,
    )
    from .calls import AlgoliaError, calls_ending_by, wait_until
    from .config import APP_ID_PLACEHOLDER, Crawler
    from .control import Action, RunControl
    from .crawler_api import is_crawler_id
    from .crawler_tests import Extracted
    from .editor import editor_source
    from .findings import Finding
    from .forecast import Forecast
    from .ledger import Ledger
    from .mirror import sync
    from .plans import SCHEDULE_HOURS
    from .previewing import preview
    from .run_state import CrawlerPage, CrawlerStatus, CrawlLog, Outcome, State, UrlCount
    from .search_api import SearchApi
    from .standing import LeftOver, Standing, recorded_standing, standing_of
    from .targets import estimated_counts
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "APP_ID_PLACEHOLDER",
    "SCHEDULE_HOURS",
    "VARIABLES",
    "Account",
    "Action",
    "AlgoliaError",
    "BuildPlan",
    "BuildRefusedError",
    "BuildResult",
    "BuiltCrawler",
    "CrawlLog",
    "Crawler",
    "CrawlerPage",
    "CrawlerStatus",
    "Extracted",
    "Finding",
    "Forecast",
    "Ledger",
    "LeftOver",
    "NoAccountError",
    "Outcome",
    "RunControl",
    "SearchApi",
    "Standing",
    "State",
    "UrlCount",
    "account_of",
    "build",
    "build_settings_for",
    "calls_ending_by",
    "editor_source",
    "estimated_counts",
    "is_crawler_id",
    "last_build",
    "last_start",
    "plan_build",
    "preview",
    "recorded_standing",
    "save_account",
    "standing_of",
    "sync",
    "wait_until",
]
