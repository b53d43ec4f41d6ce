"""Families of sitemaps. post-sitemap.xml and post-sitemap2.xml list one kind of page, and say which."""

import re
from collections import Counter

from crawler_factory.core.shard import Part, Shard
from crawler_factory.discovery.walk.parts import packed, read_parts
from crawler_factory.storage import SessionStore
from crawler_factory.urls import is_language

UNLISTED = "(links)"
"""The family of the URLs that no sitemap lists."""
TWINS = "(twins)"
"""URLs that are also listed with or without a trailing slash. They belong to no category."""
FOUND = "(crawl)"
"""URLs that only a crawl has found. A fresh discovery would not have them."""
GENERAL = "sitemap.xml"
MOST_FAMILIES = 30


def family_of(url: str) -> str:
    file = url.partition("?")[0].rstrip("/").rpartition("/")[2].lower()
    words = re.split(r"[-.]|(?<=sitemap)_|_(?=sitemap|\d)", re.sub(r"\b[0-9a-f]{8,}\b", "", file))
    bare = (word.strip("0123456789_") for word in words)
    return (
        "-".join(word for word in bare if word not in ("", "xml", "gz", "txt") and not is_language(word))
        + ".xml"
    )


def families_of(shards: list[Shard]) -> dict[str, list[Shard]]:
    """The smallest first, since a URL listed twice is best described by the more particular sitemap."""
    names = {
        shard.id: family_of(shard.urls[0]) for shard in shards if shard.kind == "sitemap" and shard.url_count
    }
    sizes: Counter[str] = Counter()
    for shard in shards:
        if shard.id in names:
            sizes[names[shard.id]] += shard.url_count
    families: dict[str, list[Shard]] = {name: [] for name, _ in reversed(sizes.most_common(MOST_FAMILIES))}
    for shard in shards:
        if shard.id in names:
            families.setdefault(names[shard.id] if names[shard.id] in families else GENERAL, []).append(shard)
    return families


def parts_by_family(store: SessionStore, shards: list[Shard]) -> dict[str, list[Part]]:
    return {
        family: packed(store, (part for shard in same for part in shard.parts))
        for family, same in families_of(shards).items()
    }


def listed_among(store: SessionStore, shards: list[Shard], urls: set[str]) -> set[str]:
    """Those of `urls` that a sitemap lists."""
    if not urls:
        return set()
    names = (part.name for same in parts_by_family(store, shards).values() for part in same)
    return {url for part in read_parts(store, names) for url in urls.intersection(part)}
