"""The evidence report: what a site has, what it lacks, and how each finding was reached."""

from crawler_factory.services.report.gather import manifest_of
from crawler_factory.services.report.manifest import Manifest

__all__ = ["Manifest", "manifest_of"]
