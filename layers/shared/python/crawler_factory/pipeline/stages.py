"""The stages of a session, in order. `runtime/local/runner.py` and `runtime/aws/execution.py` run them.

To add one, write its steps in a module of their own, export them from that package, and add a row.
Every step saves its progress and is safe to run twice. None of them moves the session on.
"""

from crawler_factory import check, crawl, discovery, review
from crawler_factory.core.session import DONE, Options
from crawler_factory.pipeline.announcing import announce
from crawler_factory.pipeline.stage import Batch, Queue, Single, Stage


def _follows_links(options: Options) -> bool:
    return not options.sitemaps_only


def _makes_a_blueprint(options: Options) -> bool:
    return options.job == "discover"


STAGES = (
    Stage("probe", "First touch", "probe", lambda: Single(discovery.probe_site)),
    Stage("confirm", None, "probe", lambda: Single(discovery.confirm_scope)),
    Stage(
        "sitemaps",
        "Walking",
        "walker",
        lambda: Queue(discovery.due_sitemaps, discovery.walk_shard, counts="URLs"),
        in_processes=True,
    ),
    Stage(
        "survey",
        "Comparing sitemaps with links",
        "walker",
        lambda: Single(discovery.survey_site),
        applies=_follows_links,
    ),
    Stage(
        "links",
        "Following links",
        "walker",
        lambda: Queue(discovery.due_links, discovery.walk_shard, counts="pages read"),
        in_processes=True,
        applies=_follows_links,
    ),
    Stage(
        "merge",
        "Merging",
        "classify",
        lambda: Batch(discovery.plan_merge, discovery.merge_partition, discovery.finish_merge, fetches=False),
        in_processes=True,
    ),
    Stage(
        "sample",
        "Sampling",
        "classify",
        lambda: Batch(discovery.plan_samples, discovery.fetch_samples, discovery.profile_site, at_once=3),
        in_processes=True,
        applies=_makes_a_blueprint,
    ),
    Stage(
        "read",
        "Reading the samples",
        "classify",
        lambda: Batch(discovery.plan_reading, discovery.read_samples, fetches=False),
        in_processes=True,
        applies=_makes_a_blueprint,
    ),
    Stage(
        "classify",
        "Classifying",
        "classify",
        lambda: Single(discovery.classify_site),
        applies=_makes_a_blueprint,
    ),
    Stage(
        "learn",
        "Learning extractors",
        "classify",
        lambda: Batch(discovery.plan_learning, discovery.learn_group, review.write_blueprint),
        applies=_makes_a_blueprint,
    ),
    Stage(
        "check",
        "Checking the records",
        "classify",
        lambda: Single(check.check_samples),
        applies=_makes_a_blueprint,
    ),
    Stage(DONE, None, "classify", lambda: Single(announce)),
)


CRAWL_STAGES = (
    Stage("plan-crawl", None, "classify", lambda: Single(crawl.plan_crawl)),
    Stage(
        "crawl",
        "Crawling",
        "classify",
        lambda: Queue(crawl.due_crawl_shards, crawl.crawl_shard, counts="pages"),
        in_processes=True,
        is_heavy=True,
    ),
    Stage("finish-crawl", None, "classify", lambda: Single(crawl.finish_crawl)),
)
"""These run whenever a crawl is asked for, on a session that has a blueprint."""


def stage_named(name: str) -> Stage:
    return next(stage for stage in (*STAGES, *CRAWL_STAGES) if stage.name == name)
