"""Polite, guarded HTTP: robots.txt, the limiter, the address guard and the browser."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .ai_use import has_read_a_reserved_page, why_withheld
    from .browser.installed import ELSEWHERE, BrowserIsElsewhere
    from .copies import Copies, conditions_for
    from .credentials import Credentials, parse_credentials
    from .errors import FetchError
    from .fetcher import Fetcher
    from .guard import Guard
    from .inflate import inflated, peek
    from .ladder import Level
    from .limiter import AT_ONCE, PARTITION, HostState, Limiter
    from .limits import MB, Limits
    from .reservations import IN_A_PAGE, reservations_of
    from .response import Response
    from .results import Document, Failure, FetchResult, Html, Redirect, WebPage, is_indexable
    from .robots import AGENT, USER_AGENT, Robots, RobotsFile
    from .rules import keep_as_earlier_robots, last_saved_robots
    from .stops import set_stopped
    from .visits import SavedPages, Visit, visit
    from .wire import Wire
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "AGENT",
    "AT_ONCE",
    "ELSEWHERE",
    "IN_A_PAGE",
    "MB",
    "PARTITION",
    "USER_AGENT",
    "BrowserIsElsewhere",
    "Copies",
    "Credentials",
    "Document",
    "Failure",
    "FetchError",
    "FetchResult",
    "Fetcher",
    "Guard",
    "HostState",
    "Html",
    "Level",
    "Limiter",
    "Limits",
    "Redirect",
    "Response",
    "Robots",
    "RobotsFile",
    "SavedPages",
    "Visit",
    "WebPage",
    "Wire",
    "conditions_for",
    "has_read_a_reserved_page",
    "inflated",
    "is_indexable",
    "keep_as_earlier_robots",
    "last_saved_robots",
    "parse_credentials",
    "peek",
    "reservations_of",
    "set_stopped",
    "visit",
    "why_withheld",
]
