"""Labelled pages, read from a folder with `pages/SET.tar.xz` and `sites/NAME.{json,tar.xz}`."""

import json
import random
import re
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from crawler_factory.classify.evidence import Evidence, gather
from crawler_factory.content.page import Page

# The public sets' labels are coarser than our types. The likeliest meaning comes first.
MEANINGS = {
    "article": ("article", "recipe", "reference"),
    "documentation": ("docs", "support", "reference"),
    "service": ("marketing",),
    "collection": ("listing",),
}
PAGES_PER_SECTION = 15
SITES = {
    "2i2c",
    "communityovercode",
    "curtismethod",
    "fory",
    "jekyll",
    "maplibre",
    "mediawiki",
    "numpy",
    "umami",
    "wordpress",
}
"""The page model never sees the others, so that the site model learns how far to trust it on new sites."""


@dataclass(frozen=True)
class Example:
    source: str
    site: str
    url: str
    accepted: tuple[str, ...]
    evidence: Evidence


def read_examples(data: Path) -> Iterator[Example]:
    for archive in sorted(data.glob("pages/*.tar.xz")):
        yield from _single_pages(archive)
    for labels in sorted(data.glob("sites/*.json")):
        if labels.stem in SITES:
            yield from _site_pages(labels)


def _single_pages(archive: Path) -> Iterator[Example]:
    files = _unpack(archive)
    for row in map(json.loads, files["labels.jsonl"].splitlines()):
        evidence = gather(Page(row["url"], files[f"{row['id']}.html"]))
        accepted = MEANINGS.get(row["page_type"], (row["page_type"],))
        yield Example(
            archive.name.removesuffix(".tar.xz"), _site_of(row["url"]), row["url"], accepted, evidence
        )


def _site_pages(labels: Path) -> Iterator[Example]:
    sections = json.loads(labels.read_text())["sections"]
    files = _unpack(labels.with_suffix(".tar.xz"))
    paths = defaultdict(list)
    for path in sorted(f"/{name}" for name in files if name.endswith(".html")):
        section = next((row for row in sections if re.search(row["path_regex"], path)), None)
        if section and section["content_type"]:
            paths[section["content_type"], section["path_regex"]].append(path)
    for (content_type, _), members in paths.items():
        for path in random.Random(0).sample(members, min(len(members), PAGES_PER_SECTION)):
            # No host name: a whole site must be recognised wherever it is served.
            url = "http://site.test" + path.removesuffix("index.html")
            yield Example("sites", labels.stem, url, (content_type,), gather(Page(url, files[path[1:]])))


def _site_of(url: str) -> str:
    """The name without subdomain or country, so that a brand's sites share a fold."""
    labels = (urlsplit(url).hostname or "").split(".")[:-1]
    return next(
        (label for label in reversed(labels) if label not in ("co", "com", "org", "ac", "gov", "edu")), ""
    )


def _unpack(archive: Path) -> dict[str, bytes]:
    with tarfile.open(archive) as tar:
        return {
            member.name.removeprefix("./"): file.read() for member in tar if (file := tar.extractfile(member))
        }
