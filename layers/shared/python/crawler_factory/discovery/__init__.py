"""From an address to groups of pages: probe, walk, inventory, grouping."""

lazy from .grouping.assembling import assemble
lazy from .grouping.drafting import Drafts, classify_site
lazy from .grouping.learning import learn_and_try, learn_group, plan_learning, site_chrome
lazy from .grouping.naming import index_name
lazy from .grouping.reading import plan_reading, read_samples
lazy from .grouping.sample_plan import plan_samples
lazy from .grouping.sampling import fetch_samples, profile_site
lazy from .inventory.census import Cluster
lazy from .inventory.merging import finish_merge, merge_partition, plan_merge
lazy from .inventory.site_structure import SiteStructure
lazy from .inventory.stored import Inventory, Stretch
lazy from .outages.detector import WHOLE_SITE, Outage, is_same_page
lazy from .outages.fingerprints import Fingerprint, fingerprint_of
lazy from .outages.recorded import detector_for, forget_copies, forget_pages, outages_of, record_outages
lazy from .probe.first_touch import answer_given, confirm_scope, probe_site, scope_asked_for
lazy from .walk.families import FOUND, TWINS, UNLISTED, family_of, listed_among
lazy from .walk.leases import LeaseLost, ShardLease, failed_shards, give_up, is_held, walk_again
lazy from .walk.parts import read_part, write_part
lazy from .walk.rendering import needs_browser
lazy from .walk.rereading import listed_in
lazy from .walk.seeds import SEEDS, copy_seeds, parse_seeds, read_seed_file, save_seeds
lazy from .walk.shards import due_links, due_sitemaps, walk_shard
lazy from .walk.sitemap_parser import SitemapReader, unescape
lazy from .walk.survey import COMPREHENSIVE, survey_site
lazy from .walk.tools import tool_behind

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
