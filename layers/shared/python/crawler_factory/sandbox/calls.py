"""What the sandbox is asked to do."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from crawler_factory.core.errors import CrawlerFactoryError, ExtractorError, RunawayError
from crawler_factory.sandbox.pool import GARBLED, Pool

WORKER = Path(__file__).with_name("worker.py")
BUNDLE = Path(__file__).with_name("bundle") / "sandbox.js"
TIME_LIMIT_SECONDS = 20.0
URLS_PER_CALL = 5_000

_pool = Pool(WORKER, BUNDLE)


def run_extractor(
    source: str, url: str, html: str, *, seconds: float = TIME_LIMIT_SECONDS
) -> list[dict[str, Any]]:
    """The records that a `recordExtractor` function makes of one page."""
    return _records_in(_ask("extract", [source, url, html], realm=source, seconds=seconds))


def run_generated_extractor(source: str, url: str, tidy_html: str) -> list[dict[str, Any]]:
    """The same, several times as fast, for our own code and for HTML as a parser writes it out."""
    return _records_in(_ask("extractTidy", [source, url, tidy_html], realm=None, seconds=TIME_LIMIT_SECONDS))


def _ask(function: str, arguments: list[Any], *, realm: str | None, seconds: float) -> dict[str, Any]:
    """Call a function of js/entry.js. Calls share globals only if they name the same realm."""
    if not BUNDLE.exists():
        raise CrawlerFactoryError("The sandbox's JavaScript is not built. Reinstall, with Node on PATH.")
    return _pool.ask({"function": function, "realm": realm, "seconds": seconds}, arguments)


def _records_in(reply: dict[str, Any]) -> list[dict[str, Any]]:
    if reply.get("runaway"):
        raise RunawayError(f"The extractor {reply['error']}")
    if "error" in reply:
        raise ExtractorError(f"The extractor {reply['error']}")
    records = reply.get("result")
    if not (isinstance(records, list) and all(isinstance(record, dict) for record in records)):
        raise ExtractorError(f"The extractor {GARBLED}")
    return records


def match_globs(patterns: Sequence[str], urls: Sequence[str]) -> list[list[int]]:
    """For each URL, the indexes of the patterns that match it."""
    matches: list[list[int]] = []
    for start in range(0, len(urls), URLS_PER_CALL):
        batch = list(urls[start : start + URLS_PER_CALL])
        reply = _ask("matchGlobs", [list(patterns), batch], realm=None, seconds=TIME_LIMIT_SECONDS)
        if "error" in reply:
            raise ExtractorError(f"Matching the URL patterns {reply['error']}")
        matches += reply["result"]
    return matches
