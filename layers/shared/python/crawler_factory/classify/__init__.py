"""What kind of content a page is, with the evidence, and what kind of site it is on."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .features import Features
    from .in_site import PageInSite, read_in_site
    from .language_model import LanguageModel, ModelError, configured_model
    from .layout import scaled
    from .pages import classify_pages, read_page
    from .site_model import SiteModel, trained_site_model
    from .site_profile import PageSummary, SiteProfile, Watched
    from .site_type import SiteSigns, judge_site
    from .site_words import folders_of
    from .voting import Reading, judge
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "Features",
    "LanguageModel",
    "ModelError",
    "PageInSite",
    "PageSummary",
    "Reading",
    "SiteModel",
    "SiteProfile",
    "SiteSigns",
    "Watched",
    "classify_pages",
    "configured_model",
    "folders_of",
    "judge",
    "judge_site",
    "read_in_site",
    "read_page",
    "scaled",
    "trained_site_model",
]
