"""Compares the text that an extractor takes from pages with what it took before the site changed."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from crawler_factory.content import Page
from crawler_factory.core.errors import ExtractorError
from crawler_factory.extract import Extractor, SortedLines

LOST_SHARE = 0.3
TAKEN_IN_CHARACTERS = 20


class Strayed(NamedTuple):
    """In characters, of the lines that the page had before and still has. So an edit to it counts for
    nothing.
    """

    kept_before: int
    lost: int
    taken_in: int

    @property
    def has_lost_text(self) -> bool:
        return self.lost > LOST_SHARE * self.kept_before

    @property
    def has_taken_in_chrome(self) -> bool:
        return self.taken_in >= TAKEN_IN_CHARACTERS


def sorted_lines(extractor: Extractor, pages: Iterable[Page]) -> dict[str, SortedLines]:
    """By URL. An extractor that fails on one page may spend its whole time limit on each, so that ends it."""
    lines = {}
    for page in pages:
        try:
            lines[page.url] = SortedLines.of(page, extractor.run(page))
        except ExtractorError:
            break
    return lines


def strayed(
    extractor: Extractor, pages: Sequence[Page], earlier: Mapping[str, SortedLines]
) -> dict[str, Strayed]:
    """By URL, for the pages that were read before too."""
    return {
        url: Strayed(
            kept_before=_size(earlier[url].kept),
            lost=_size(earlier[url].kept & now.left_out),
            taken_in=_size(earlier[url].left_out & now.kept),
        )
        for url, now in sorted_lines(extractor, (page for page in pages if page.url in earlier)).items()
    }


def _size(lines: Iterable[str]) -> int:
    return sum(map(len, lines))
