"""How far a chunk may be relied on, by what can be seen of its page. It says nothing of what is true."""

from crawler_factory.crawl import Entry, Note, Record, level_of
from crawler_factory.fetching import Html

WELL_LINKED = 2
"""The level of the average page."""


def trust_of(entry: Entry, note: Note, about: Record) -> Record:
    points_elsewhere = isinstance(note.result, Html) and note.result.points_elsewhere
    signs = {
        "https": (0.15, entry.page_url.startswith("https://")),
        "canonical": (0.15, not points_elsewhere),
        "date": (0.15, "date" in about),
        "author": (0.15, "author" in about),
        "link rank": (0.2, level_of(entry.rank) >= WELL_LINKED),
        "not a near-copy": (0.2, entry.copy_of is None),
    }
    return {
        "score": round(sum(points for points, holds in signs.values() if holds), 2),
        "reasons": [name for name, (_, holds) in signs.items() if holds],
    }
