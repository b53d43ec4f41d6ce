"""Whether a site reserves its text against AI use or text and data mining (TDM)."""

import json
from contextlib import suppress

from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.fetcher import Fetcher
from crawler_factory.fetching.results import FetchResult, Html
from crawler_factory.fetching.robots import Robots, RobotsFile
from crawler_factory.urls import origin_of

FILE_BYTES = 512 * 1024
IN_A_PAGE = "a page's tdm-reservation header or meta tag reserves mining rights"


def reservations_of(fetcher: Fetcher, home: FetchResult) -> list[str]:
    origin = origin_of(home.url)
    found = {
        "/ai.txt opts out of AI use": _ai_txt_reserves(_text(fetcher, f"{origin}/ai.txt")),
        "/.well-known/tdmrep.json reserves mining rights": _tdmrep_reserves(
            _text(fetcher, f"{origin}/.well-known/tdmrep.json")
        ),
        IN_A_PAGE: isinstance(home, Html) and home.tdm_reserved,
    }
    return [reservation for reservation, is_made in found.items() if is_made]


def _text(fetcher: Fetcher, url: str) -> str:
    with suppress(FetchError), fetcher.open(url, FILE_BYTES, attempts=1, wanted="notice") as response:
        if response.ok:
            return b"".join(response.chunks).decode("utf-8-sig", "replace")
    return ""


def _ai_txt_reserves(text: str) -> bool:
    """It is written as robots.txt is. A page in its place is a soft 404, whatever that quotes."""
    if text.lstrip().startswith("<"):
        return False
    return bool(Robots(RobotsFile(url="", status=200, text=text)).patterns("disallow"))


def _tdmrep_reserves(text: str) -> bool:
    try:
        rules = json.loads(text)
    except ValueError, RecursionError:
        return False
    listed = rules if isinstance(rules, list) else [rules]
    return any(isinstance(rule, dict) and rule.get("tdm-reservation") in (1, "1") for rule in listed)
