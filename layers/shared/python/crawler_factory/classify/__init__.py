"""What kind of content a page is, with the evidence, and what kind of site it is on."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .language_model import LanguageModel, ModelError, configured_model
    from .layers import AGREEMENT_ALLOWANCE
    from .pages import classify_pages, read_page
    from .site_type import SiteSigns, judge_site
    from .voting import Reading, aggregate, judge
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "AGREEMENT_ALLOWANCE",
    "LanguageModel",
    "ModelError",
    "Reading",
    "SiteSigns",
    "aggregate",
    "classify_pages",
    "configured_model",
    "judge",
    "judge_site",
    "read_page",
]
