"""From an address to groups of pages: probe, walk, inventory, grouping."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .grouping.assembling import assemble
    from .grouping.judging import classify_section
    from .grouping.learning import learn_and_try, learn_group, plan_groups
    from .grouping.naming import index_name
    from .grouping.sections import plan_sections
    from .inventory.census import Cluster
    from .inventory.merging import finish_merge, merge_partition, plan_merge
    from .inventory.site_structure import SiteStructure
    from .inventory.stored import Inventory, Place, Stretch
    from .outages.detector import WHOLE_SITE, Outage
    from .outages.fingerprints import Fingerprint, fingerprint_of
    from .outages.recorded import detector_for, forget_copies, forget_pages, outages_of, record_outages
    from .probe.first_touch import answer_given, confirm_scope, probe_site, scope_asked_for
    from .walk.families import TWINS, UNLISTED, listed_among
    from .walk.leases import failed_shards, give_up, is_held, walk_again
    from .walk.parts import read_part
    from .walk.rendering import needs_browser
    from .walk.seeds import copy_seeds, parse_seeds, read_seed_file, save_seeds
    from .walk.shards import due_links, due_sitemaps, walk_shard
    from .walk.sitemap_parser import SitemapReader, unescape
    from .walk.survey import COMPREHENSIVE, survey_site
    from .walk.tools import tool_behind
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "COMPREHENSIVE",
    "TWINS",
    "UNLISTED",
    "WHOLE_SITE",
    "Cluster",
    "Fingerprint",
    "Inventory",
    "Outage",
    "Place",
    "SiteStructure",
    "SitemapReader",
    "Stretch",
    "answer_given",
    "assemble",
    "classify_section",
    "confirm_scope",
    "copy_seeds",
    "detector_for",
    "due_links",
    "due_sitemaps",
    "failed_shards",
    "fingerprint_of",
    "finish_merge",
    "forget_copies",
    "forget_pages",
    "give_up",
    "index_name",
    "is_held",
    "learn_and_try",
    "learn_group",
    "listed_among",
    "merge_partition",
    "needs_browser",
    "outages_of",
    "parse_seeds",
    "plan_groups",
    "plan_merge",
    "plan_sections",
    "probe_site",
    "read_part",
    "read_seed_file",
    "record_outages",
    "save_seeds",
    "scope_asked_for",
    "survey_site",
    "tool_behind",
    "unescape",
    "walk_again",
    "walk_shard",
]
