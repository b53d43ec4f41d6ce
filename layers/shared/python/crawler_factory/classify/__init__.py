"""What kind of content a page is, with the evidence, and what kind of site it is on."""

lazy from .features import Features
lazy from .in_site import PageInSite, read_in_site
lazy from .language_model import LanguageModel, ModelError, configured_model
lazy from .layout import scaled
lazy from .pages import classify_pages, read_page
lazy from .site_model import SiteModel, trained_site_model
lazy from .site_profile import PageSummary, SiteProfile, Watched
lazy from .site_type import SiteSigns, judge_site
lazy from .site_words import folders_of
lazy from .voting import Reading, judge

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
