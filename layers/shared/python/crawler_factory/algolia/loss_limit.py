"""How much of an index one crawl or one push may take away before it is held back."""

SMALL_INDEX_PAGES = 20


def most_lost_percent(pages: int) -> int:
    """Tripping this stops updates until someone notices, and a small index halves with one page."""
    return 30 if pages > SMALL_INDEX_PAGES else 80
