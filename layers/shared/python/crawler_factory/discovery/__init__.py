"""From an address to groups of pages: probe, walk, inventory, grouping."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .grouping.assembling import assemble
    from .grouping.drafting import Drafts, classify_site
    from .grouping.learning import learn_and_try, learn_group, plan_learning, site_chrome
    from .grouping.naming import index_name
    from .grouping.reading import plan_reading, read_samples
    from .grouping.sample_plan import plan_samples
    from .grouping.sampling import fetch_samples, profile_site
    from .inventory.census import Cluster
    from .inventory.merging import finish_merge, merge_partition, plan_merge
    from .inventory.site_structure import SiteStructure
    from .inventory.stored import Inventory, Stretch
    from .outages.detector import WHOLE_SITE, Outage, is_same_page
    from .outages.fingerprints import Fingerprint, fingerprint_of
    from .outages.recorded import detector_for, forget_copies, forget_pages, outages_of, record_outages
    from .probe.first_touch import answer_given, confirm_scope, probe_site, scope_asked_for
    from .walk.families import FOUND, TWINS, UNLISTED, family_of, listed_among
    from .walk.leases import LeaseLost, ShardLease, failed_shards, give_up, is_held, walk_again
    from .walk.parts import read_part, write_part
    from .walk.rendering import needs_browser
    from .walk.rereading import listed_in
    from .walk.seeds import SEEDS, copy_seeds, parse_seeds, read_seed_file, save_seeds
    from .walk.shards import due_links, due_sitemaps, walk_shard
    from .walk.sitemap_parser import SitemapReader, unescape
    from .walk.survey import COMPREHENSIVE, survey_site
    from .walk.tools import tool_behind
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "COMPREHENSIVE",
    "FOUND",
    "SEEDS",
    "TWINS",
    "UNLISTED",
    "WHOLE_SITE",
    "Cluster",
    "Drafts",
    "Fingerprint",
    "Inventory",
    "LeaseLost",
    "Outage",
    "ShardLease",
    "SiteStructure",
    "SitemapReader",
    "Stretch",
    "answer_given",
    "assemble",
    "classify_site",
    "confirm_scope",
    "copy_seeds",
    "detector_for",
    "due_links",
    "due_sitemaps",
    "failed_shards",
    "family_of",
    "fetch_samples",
    "fingerprint_of",
    "finish_merge",
    "forget_copies",
    "forget_pages",
    "give_up",
    "index_name",
    "is_held",
    "is_same_page",
    "learn_and_try",
    "learn_group",
    "listed_among",
    "listed_in",
    "merge_partition",
    "needs_browser",
    "outages_of",
    "parse_seeds",
    "plan_learning",
    "plan_merge",
    "plan_reading",
    "plan_samples",
    "probe_site",
    "profile_site",
    "read_part",
    "read_samples",
    "read_seed_file",
    "record_outages",
    "save_seeds",
    "scope_asked_for",
    "site_chrome",
    "survey_site",
    "tool_behind",
    "unescape",
    "walk_again",
    "walk_shard",
    "write_part",
]
