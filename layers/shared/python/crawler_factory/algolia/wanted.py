"""A crawler as it should be at Algolia, whether we made its config or imported it."""

from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]
CRAWLER_ACL = [
    "search",
    "browse",
    "listIndexes",
    "addObject",
    "deleteObject",
    "deleteIndex",
    "settings",
    "editSettings",
]


@dataclass
class Wanted:
    key: str
    name: str
    category: str
    config: Json
    """As the Crawler API takes it, but with no `apiKey`."""
    synonyms: dict[str, list[list[str]]] = field(default_factory=dict)
    url_count: int = 0

    @property
    def indices(self) -> dict[str, Json]:
        """The settings of each, by its real name."""
        prefix, settings = self.config.get("indexPrefix") or "", self.config.get("initialIndexSettings") or {}
        names = dict.fromkeys(action["indexName"] for action in self.config["actions"])
        return {prefix + name: settings.get(name) or settings.get(prefix + name) or {} for name in names}

    @property
    def key_covers(self) -> list[str]:
        """A crawl writes to NAME.tmp, and may keep NAME.bak."""
        return [pattern for name in self.indices for pattern in (name, f"{name}.*")]
