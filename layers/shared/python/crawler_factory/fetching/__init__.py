"""Polite, guarded HTTP: robots.txt, the limiter, the address guard and the browser."""

lazy from .ai_use import has_read_a_reserved_page, why_withheld
lazy from .browser.installed import ELSEWHERE, BrowserIsElsewhere
lazy from .copies import Copies, conditions_for
lazy from .credentials import Credentials, parse_credentials
lazy from .errors import FetchError
lazy from .fetcher import Fetcher
lazy from .guard import Guard
lazy from .inflate import inflated, peek
lazy from .ladder import Level
lazy from .limiter import AT_ONCE, PARTITION, HostState, Limiter
lazy from .limits import MB, Limits
lazy from .reservations import IN_A_PAGE, reservations_of
lazy from .response import Response
lazy from .results import Document, Failure, FetchResult, Html, Redirect, WebPage, is_indexable
lazy from .robots import AGENT, USER_AGENT, Robots, RobotsFile
lazy from .rules import keep_as_earlier_robots, last_saved_robots
lazy from .stops import set_stopped
lazy from .visits import SavedPages, Visit, visit
lazy from .wire import Wire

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
