"""The sample shop, and a stand-in for Algolia."""

lazy from .sample_shop.server import sample_site, sample_site_in_a_thread
lazy from .stand_in.server import StandIn

__all__ = ["StandIn", "sample_site", "sample_site_in_a_thread"]
