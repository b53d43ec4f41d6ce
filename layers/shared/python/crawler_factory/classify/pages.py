"""What kind of content a page, or a sample of pages, is."""

from collections.abc import Sequence

from crawler_factory.classify.evidence import gather
from crawler_factory.classify.layers import cast_votes
from crawler_factory.classify.model import trained_model
from crawler_factory.classify.voting import Reading, judge
from crawler_factory.content import Page
from crawler_factory.core.verdict import Verdict


def classify_pages(pages: Sequence[Page], *, sitemap: str | None = None) -> Verdict:
    """The content type of pages that are thought to be of one kind. `sitemap` is the URL that listed them."""
    return judge([read_page(page, sitemap=sitemap) for page in pages])


def read_page(page: Page, *, sitemap: str | None = None) -> Reading:
    """All that `judge` needs of a page, small enough to keep."""
    return cast_votes(gather(page, sitemap), trained_model())
