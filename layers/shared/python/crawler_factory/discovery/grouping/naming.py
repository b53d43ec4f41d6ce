"""Names for categories and their indices."""

import re
from collections import Counter

from crawler_factory.content import ContentType
from crawler_factory.core.session import Area
from crawler_factory.discovery.grouping.subclusters import Subcluster
from crawler_factory.urls import host_of, names_in

MAX_INDEX_NAME = 64
NEARLY_ALL = 0.8
_PLURAL_OR_MASS_NOUN = re.compile(r"[a-z]{3,}s|blog|wiki|team|staff|press|help|journal|magazine")


def category_name(kind: ContentType, subclusters: list[Subcluster]) -> str:
    """What the site itself calls it, such as Blog or Speakers, if it is all in a folder with such a name."""
    folders: Counter[str] = Counter()
    for subcluster in subclusters:
        for name in names_in(subcluster.steps[0]) if len(subcluster.steps) > 1 else ():
            folders[name.lower()] += subcluster.count
    for name, count in folders.most_common(1):
        is_apt = name in kind.signals.url_sections and _PLURAL_OR_MASS_NOUN.fullmatch(name)
        if (
            kind.selected
            and is_apt
            and count >= NEARLY_ALL * sum(subcluster.count for subcluster in subclusters)
        ):
            return name.capitalize()
    return kind.label


def index_name(area: Area, label: str) -> str:
    site = _plain(host_of(area.origin).removeprefix("www.") + area.path)
    ending = f"_{_plain(label)[:30]}"
    return site[: MAX_INDEX_NAME - len(ending)] + ending


def _plain(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_")
