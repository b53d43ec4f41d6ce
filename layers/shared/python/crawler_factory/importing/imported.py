"""A crawler that was made elsewhere, with its secrets taken out."""

import math
import re
from dataclasses import dataclass
from textwrap import dedent
from typing import Any

from crawler_factory.algolia import REDACTED, Wanted
from crawler_factory.core.errors import UsageError
from crawler_factory.urls import normalise, origin_of

Json = dict[str, Any]
CRAWLER_FILE = "crawler.js"
SHORTEST_KEY = 8
DEEPEST = 30


@dataclass
class Imported:
    name: str
    config: Json
    """With no `appId` and no `apiKey`."""
    not_carried: list[str]
    """What could not be carried over, in words."""

    @classmethod
    def of(
        cls, config: Json, source: str, name: str | None = None, not_carried: list[str] | None = None
    ) -> Imported:
        """`source` names where it came from, for errors."""
        must_be_plain(config, source)
        _must_be_whole(config, source)
        key, notes = config.get("apiKey"), list(not_carried or [])
        if isinstance(key, str) and len(key) >= SHORTEST_KEY:
            config = _without(key, config)
            _must_be_whole(config, source)
        options = config.get("requestOptions") or {}
        secret = ["login"] * ("login" in config) + ["requestOptions"] * any(
            each in options for each in ("headers", "proxy")
        )
        notes += [
            f"`{each}` may hold a password, so it was not copied. An adopted crawler keeps its own."
            for each in secret
        ]
        kept = {name: value for name, value in config.items() if name not in ("appId", "apiKey", *secret)}
        for action in kept["actions"]:
            action["recordExtractor"]["source"] = _unindented(action["recordExtractor"]["source"])
        first = (kept.get("indexPrefix") or "") + kept["actions"][0]["indexName"]
        return cls((name or first)[:64], kept, notes)

    @property
    def origins(self) -> list[str]:
        urls = (normalise(url) for key in ("startUrls", "sitemaps") for url in self.config.get(key) or [])
        return list(dict.fromkeys(origin_of(url) for url in urls if url))

    def wanted_in(self, app_id: str) -> Wanted:
        return Wanted("imported", self.name, self.name, {"appId": app_id, "rateLimit": 8} | self.config)


def must_be_plain(value: object, source: str, key: str = "", depth: int = 0) -> None:
    """What JSON can carry to Algolia, and we can write as JavaScript."""
    if depth > DEEPEST:
        raise UsageError(f"In {source}, `{key}` is nested too deeply.")
    if isinstance(value, float) and not math.isfinite(value):
        raise UsageError(f"In {source}, `{key}` is not a finite number.")
    if isinstance(value, dict):
        if value.get("__type") == "function" and not (depth and isinstance(value.get("source"), str)):
            raise UsageError(f"In {source}, the function `{key}` has no `source`.")
        for name, each in value.items():
            must_be_plain(each, source, name, depth + 1)
    elif isinstance(value, list):
        for each in value:
            must_be_plain(each, source, key, depth + 1)


def _without(secret: str, value: Any) -> Any:
    if isinstance(value, dict):
        return {_without(secret, name): _without(secret, each) for name, each in value.items()}
    if isinstance(value, list):
        return [_without(secret, each) for each in value]
    return value.replace(secret, REDACTED) if isinstance(value, str) else value


def _must_be_whole(config: Json, source: str) -> None:
    def is_texts(value: object) -> bool:
        return isinstance(value, list) and all(isinstance(each, str) for each in value)

    actions = config.get("actions")
    if not (isinstance(actions, list) and actions and all(isinstance(each, dict) for each in actions)):
        raise UsageError(f"{source} has no `actions`.")
    for key in (
        "startUrls",
        "sitemaps",
        "extraUrls",
        "exclusionPatterns",
        "discoveryPatterns",
        "ignoreQueryParams",
    ):
        if not is_texts(config.get(key, [])):
            raise UsageError(f"In {source}, `{key}` must be a list of texts.")
    if not isinstance(config.get("indexPrefix") or "", str):
        raise UsageError(f"In {source}, `indexPrefix` must be a text.")
    if not isinstance(config.get("requestOptions") or {}, dict):
        raise UsageError(f"In {source}, `requestOptions` must be an object.")
    settings = config.get("initialIndexSettings") or {}
    if not (isinstance(settings, dict) and all(isinstance(each or {}, dict) for each in settings.values())):
        raise UsageError(f"In {source}, `initialIndexSettings` must have an object under each index's name.")
    if not (config.get("startUrls") or config.get("sitemaps")):
        raise UsageError(f"{source} has neither `startUrls` nor `sitemaps`.")
    for number, action in enumerate(actions, 1):
        extractor = action.get("recordExtractor")
        has_code = isinstance(extractor, dict) and isinstance(extractor.get("source"), str)
        has_index = isinstance(action.get("indexName"), str) and action["indexName"].strip()
        if not (has_index and is_texts(action.get("pathsToMatch")) and has_code):
            raise UsageError(
                f"In {source}, action {number} needs an `indexName`, a list of "
                f"`pathsToMatch` and a `recordExtractor` function."
            )


def _unindented(source: str) -> str:
    """So that writing it into a file and reading it back gives the same. A template literal's lines stay."""
    first, _, rest = source.strip().partition("\n")
    if not rest or any(line.count("`") % 2 for line in source.splitlines()):
        return source.strip()
    return re.sub(r"(?m)^[ \t]+$", "", f"{first}\n{dedent(rest)}")
