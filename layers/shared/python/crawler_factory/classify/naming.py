"""Names for categories and their indices."""

import re
from collections import Counter

from crawler_factory.addresses.normalise import host_of
from crawler_factory.classify.shares import Share
from crawler_factory.content_types import ContentType
from crawler_factory.models.pattern import names_in
from crawler_factory.models.session import Area

MAX_INDEX_NAME = 64
NEARLY_ALL = 0.8
_PLURAL_OR_MASS_NOUN = re.compile(r"[a-z]{3,}s|blog|wiki|team|staff|press|help|journal|magazine")


def category_name(kind: ContentType, shares: list[Share]) -> str:
    """What the site itself calls it, such as Blog or Speakers, if it is all in a folder with such a name."""
    folders: Counter[str] = Counter()
    for share in shares:
        for name in names_in(share.steps[0]) if len(share.steps) > 1 else ():
            folders[name.lower()] += share.count
    for name, count in folders.most_common(1):
        is_apt = name in kind.signals.url_sections and _PLURAL_OR_MASS_NOUN.fullmatch(name)
        if kind.selected and is_apt and count >= NEARLY_ALL * sum(share.count for share in shares):
            return name.capitalize()
    return kind.label


def index_name(area: Area, label: str) -> str:
    site = _plain(host_of(area.origin).removeprefix("www.") + area.path)
    ending = f"_{_plain(label)[:30]}"
    return site[: MAX_INDEX_NAME - len(ending)] + ending


def _plain(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_")
