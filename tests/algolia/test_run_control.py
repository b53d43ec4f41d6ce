"""Run control does only what was asked."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from crawler_factory.algolia.account import VARIABLES
from crawler_factory.algolia.calls import AlgoliaError
from crawler_factory.algolia.deploying import BuildRefusedError
from crawler_factory.algolia.previewing import preview
from crawler_factory.algolia.standing import recorded_standing
from crawler_factory.review.applying import apply
from crawler_factory.review.edits import NameIndex
from crawler_factory.runtime.aws.schedule import tick
from crawler_factory.services.drift.crawlers import crawler_changes
from crawler_factory.testing.stand_in.crawlers import Crawler
from crawler_factory.testing.stand_in.server import Fault
from crawler_factory.urls.scope import site_name
from tests.built_shop import ARTICLES, PRODUCTS, built_shop
from tests.shop import shop
from tests.sites import Reply

THEIRS = "00000000-0000-0000-0000-000000000001"
AT_THREE = "every 1 day at 3:00 am"


@pytest.fixture
def built(cli, monkeypatch):
    monkeypatch.setattr("crawler_factory.algolia.calls.FIRST_PAUSE_SECONDS", 0.001)
    with built_shop(cli) as built:
        yield built


def delete_with_indices(built, *names):
    with built.control() as control:
        return control.delete(names, control.confirmation(names), with_indices=True)


def test_an_index_stays_while_another_crawler_writes_or_may_write_to_it(built):
    theirs = {"appId": "STANDIN", "indexPrefix": "127_0_0_1_", "actions": [{"indexName": "products"}]}
    built.algolia.crawlers.by_id[THEIRS] = Crawler("theirs", theirs)

    built.algolia.faults = [Fault(f"GET /api/1/crawlers/{THEIRS}", 500, times=99)]
    with pytest.raises(AlgoliaError):
        delete_with_indices(built, PRODUCTS)
    assert PRODUCTS in built.crawlers

    built.algolia.faults = []
    (outcome,) = delete_with_indices(built, PRODUCTS)
    assert "theirs also writes" in outcome.message
    built.algolia.faults = [Fault(f"GET /api/1/crawlers/{THEIRS}", 403)]
    (outcome,) = delete_with_indices(built, ARTICLES)
    assert "theirs cannot be read" in outcome.message
    assert (list(built.crawlers), set(built.algolia.indices.by_name)) == (["theirs"], {PRODUCTS, ARTICLES})


def test_an_index_goes_when_all_that_write_to_it_go_together(built):
    built.crawlers[ARTICLES].config["actions"][0]["indexName"] = PRODUCTS
    outcomes = delete_with_indices(built, PRODUCTS, ARTICLES)
    assert [outcome.message for outcome in outcomes] == ["Deleted, with its index."] * 2
    assert built.algolia.indices.by_name == {}


def test_a_pause_holds_until_a_resume_or_a_crawl(built, cli):
    products = built.crawlers[PRODUCTS]
    cli("crawlers", "pause", PRODUCTS)
    assert [each["name"] for each in cli.json("crawlers", "list", "--state", "paused")] == [PRODUCTS]

    products.stats = [{"status": "FAILED", "reason": "http_error", "count": 2}]
    assert "Resume it first" in cli("crawlers", "retry-failed", PRODUCTS, exits=1).stdout
    assert [finding.kind for finding in built.build().findings].count("paused") == 1
    assert (products.state["running"], products.state["reindexing"]) == (False, False)

    with built.control() as control:
        control.act("resume", [PRODUCTS])
        assert control.status(PRODUCTS).state == "idle"
        assert "being crawled" in control.act("retry-failed", [PRODUCTS])[0].message


def test_our_own_schedule_holds_until_a_build_names_another(built):
    products, weekly = built.crawlers[PRODUCTS], built.crawlers[ARTICLES].config["schedule"]
    with built.control() as control:
        control.set_schedule(PRODUCTS, AT_THREE)
    assert not recorded_standing(built.job).behind
    assert preview(built.job).crawlers[0].config.schedule == AT_THREE

    apply(built.job, NameIndex(category="Products", name="teas"), None)
    assert "edited" not in [finding.kind for finding in built.build().findings]
    assert (products.config["schedule"], built.crawlers[ARTICLES].config["schedule"]) == (AT_THREE, weekly)

    for named in ("monthly", None):
        built.build(schedule=named)
        assert "day of the month" in products.config["schedule"]
    with built.control() as control:
        control.set_schedule("teas", AT_THREE)
    built.build(schedule="none")
    assert "schedule" not in products.config


def test_a_schedule_that_algolia_refused_or_that_was_set_there_is_not_ours(built):
    products = built.crawlers[PRODUCTS]
    weekly = products.config["schedule"]
    built.algolia.faults = [Fault("PATCH /api/1/crawlers", 400)]
    with built.control() as control, pytest.raises(AlgoliaError):
        control.set_schedule(PRODUCTS, "now and then")
    built.build()
    assert products.config["schedule"] == weekly
    products.config["schedule"] = AT_THREE
    with pytest.raises(BuildRefusedError, match="edited at Algolia"):
        built.build(schedule="monthly")


def test_a_crawler_on_a_slower_schedule_of_its_own_is_not_stale(built, cli, monkeypatch):
    for name in (*VARIABLES, "CRAWLER_FACTORY_ALGOLIA_URL"):
        monkeypatch.setenv(name, cli.env[name])
    built.build(schedule="daily")
    with built.control() as control:
        control.set_schedule(PRODUCTS, "at 03:00 on Monday")
    for crawler in built.crawlers.values():
        crawler.state["lastReindexEndedAt"] = (datetime.now(UTC) - timedelta(days=5)).isoformat()
    changes, _ = crawler_changes(built.job)
    assert [(change.kind, change.category) for change in changes] == [("crawler_stale", "Blog")]


def test_each_sub_tree_of_a_host_falls_due_whatever_the_first_release_claimed(cli, serve):
    class Launcher:
        started = []

        def discover(self, job):
            self.started.append(job.session.earlier[-1])

    site, later = serve(shop()), datetime.now(UTC) + timedelta(days=9)
    sessions = [cli.discover(site, path=path)["session"] for path in ("/", "/shop/", "/blog/")]
    ports = cli.job(sessions[0]).ports
    claim = json.dumps({"format": 1, "at": later.isoformat()})
    ports.table.add("local/rediscoveries", {site_name(site.origin): claim})
    for _ in range(2):
        tick(ports, Launcher(), later)
    assert sorted(Launcher.started) == sorted(sessions)


def test_a_due_run_that_saw_only_part_of_a_site_exits_3(cli, serve):
    files = shop()
    job = cli.job(cli.discover(serve(files))["session"])
    job.update(finished_at=datetime.now(UTC) - timedelta(days=9))
    files["/post-sitemap.xml"] = Reply(status=400)
    (report,) = cli.lines("rediscover", "--due", exits=3)
    assert not report["complete"]
