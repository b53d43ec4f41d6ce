"""The sample shop, and a stand-in for Algolia."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .sample_shop.server import sample_site, sample_site_in_a_thread
    from .stand_in.server import StandIn
else:
    __getattr__ = lazy_exports(__name__)

__all__ = ["StandIn", "sample_site", "sample_site_in_a_thread"]
