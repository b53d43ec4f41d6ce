"""The detection cascade: what kind of content a page, or a sample of pages, is."""

from collections.abc import Sequence

from crawler_factory.cascade.voting import Reading, aggregate, judge
from crawler_factory.models.verdict import Verdict
from crawler_factory.pages.page import Page

__all__ = ["Reading", "aggregate", "classify_pages", "judge", "read_page"]


def classify_pages(pages: Sequence[Page], *, sitemap: str | None = None) -> Verdict:
    """The content type of pages that are thought to be of one kind. `sitemap` is the URL that listed them."""
    return judge([read_page(page, sitemap=sitemap) for page in pages])


def read_page(page: Page, *, sitemap: str | None = None) -> Reading:
    """All that `judge` needs of a page, small enough to keep."""
    # Imported here, so that judging a site's type does not pay for the layers.
    from crawler_factory.cascade.evidence import gather
    from crawler_factory.cascade.layers import cast_votes
    from crawler_factory.cascade.model import trained_model

    return cast_votes(gather(page, sitemap), trained_model())
