"""Building, run control and the mirror, against the stand-in."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from pydantic import SecretStr

from crawler_factory.algolia import mirror
from crawler_factory.algolia.account import VARIABLES
from crawler_factory.algolia.account_checks import AccountSurvey
from crawler_factory.algolia.build_settings import BuildOptions
from crawler_factory.algolia.building import build, plan_build
from crawler_factory.algolia.calls import AlgoliaError, calls_ending_by, side_by_side, wait_until
from crawler_factory.algolia.control import RunControl
from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.algolia.deploying import BuildRefusedError
from crawler_factory.algolia.ledger import Ledger, MadeForSite
from crawler_factory.algolia.search_api import SearchApi, hosts_of
from crawler_factory.core.deadline import Deadline
from crawler_factory.core.errors import UsageError
from crawler_factory.review.applying import apply
from crawler_factory.review.edits import NameIndex, Select, SetField
from crawler_factory.testing.stand_in.crawlers import Crawler
from crawler_factory.testing.stand_in.server import Fault, StandIn
from tests.shop import shop

PRODUCTS, ARTICLES = "127_0_0_1_products", "127_0_0_1_articles"


@pytest.fixture
def site(serve):
    return serve(shop())


@pytest.fixture
def algolia(site, monkeypatch):
    monkeypatch.setattr("crawler_factory.algolia.calls.FIRST_PAUSE_SECONDS", 0.001)
    with StandIn([site.origin]) as stand_in:
        yield stand_in


@pytest.fixture
def job(cli, site):
    """With two categories selected."""
    with cli.job(cli.discover(site)["session"]) as job:
        for category in ("Docs", "Pages", "Legal"):
            apply(job, Select(category=category, selected=False), None)
        yield job


def names(algolia):
    return sorted(crawler.name for crawler in algolia.crawlers.by_id.values())


def named(algolia, name):
    return next(crawler for crawler in algolia.crawlers.by_id.values() if crawler.name == name)


def finish_crawls(algolia):
    wait_until(
        lambda: not any(each.state["reindexing"] for each in algolia.crawlers.by_id.values()), "crawling"
    )


def test_from_a_site_through_review_and_build_to_the_right_records_in_the_right_indices(cli, site, algolia):
    session, keys = cli.discover(site)["session"], algolia.account.revealed_keys()
    assert "no Algolia account" in cli("build", session, "--yes", exits=1).stderr
    cli.env |= dict(zip(VARIABLES, [algolia.account.app_id, *keys], strict=True))
    cli.env["CRAWLER_FACTORY_ALGOLIA_URL"] = algolia.url
    cli("review", session, "merge", "Legal", "Pages")
    cli("review", session, "index", "Products", "teas")
    assert "Nothing was built" in cli("build", session, exits=1).stderr
    assert names(algolia) == []

    run = cli("build", session, "--yes", "--json")
    result = json.loads(run.stdout)
    proofs = [proof for crawler in result["crawlers"] for proof in crawler["proofs"]]
    assert all(
        p["algolia"]["record_count"] == p["ours"]["record_count"] and not p["differing_fields"]
        for p in proofs
    )
    assert {(each["state"], each["source"]) for each in cli.json("crawlers", "list")} == {("idle", "factory")}
    cli("crawlers", "crawl", *names(algolia))
    finish_crawls(algolia)

    def paths(index):
        records = algolia.indices.by_name[index].records.values()
        return {record["url"].removeprefix(site.origin).partition("#")[0] for record in records}

    for index, folder in {"teas": "/shop/", ARTICLES: "/blog/", "127_0_0_1_docs": "/docs/"}.items():
        assert paths(index) == {path for path in shop() if path.startswith(folder)}
    assert paths("127_0_0_1_pages") == {"/", "/about", "/privacy", "/terms"}
    assert algolia.indices.by_name["teas"].settings["attributeForDistinct"] == "url"
    visitor = SearchApi(algolia.account.app_id, SecretStr(result["search_key"]), algolia.url)
    assert [hit["price"] for hit in visitor.search("teas", "campfire")] == [9.75]
    with pytest.raises(AlgoliaError, match="403"):
        visitor.delete_index("teas")
    assert result["search_key"] in result["snippet"]
    assert (
        cli.json("crawlers", "stats", "teas")[0]["count"]
        == cli.json("crawlers", "logs", "teas")[0]["done"]
        == 8
    )
    stored = b"".join(file.read_bytes() for file in (cli.folder / "home").rglob("*") if file.is_file())
    assert not any(key in run.stdout + run.stderr or key.encode() in stored for key in keys)


def test_building_again_or_twice_at_once_leaves_one_crawler_a_category(job, algolia):
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: build(job, algolia.account), range(2)))
    assert {crawler.action for crawler in build(job, algolia.account).crawlers} == {"keep"}
    apply(job, NameIndex(category="Products", name="teas"), None)
    build(job, algolia.account)
    assert (names(algolia), len(algolia.indices.keys)) == ([ARTICLES, "teas"], 3)
    (key,) = (each for each in algolia.indices.keys.values() if each["acl"] == ["search"])
    assert key["indexes"] == [ARTICLES, PRODUCTS, "teas"]


def test_the_plan_and_the_schedule_hold_until_a_build_names_others(job, algolia):
    algolia.indices.allowance = 50
    for name in "abcdefghij":
        algolia.indices.open(name)
    build(job, algolia.account, BuildOptions(plan="grow", schedule="daily"))
    apply(job, NameIndex(category="Products", name="teas"), None)
    build(job, algolia.account)
    assert named(algolia, "teas").config["schedule"].startswith("every 1 day at")


def test_another_crawler_that_is_yet_to_make_our_index_stops_the_build(job, algolia):
    theirs = {"appId": "STANDIN", "indexPrefix": "127_0_0_1_", "actions": [{"indexName": "products"}]}
    algolia.crawlers.by_id["00000000-0000-0000-0000-000000000001"] = Crawler("theirs", theirs)
    (blocker,) = plan_build(job, algolia.account).blockers
    assert (blocker.kind, blocker.category) == ("name_clash", "Products")
    theirs["appId"] = "ANOTHER"
    assert plan_build(job, algolia.account).blockers == []


def test_a_plan_reads_each_index_for_a_mark_once(job, algolia):
    algolia.indices.open("theirs")
    plan_build(job, algolia.account)
    assert algolia.calls.count("GET /1/indexes/theirs/settings") == 1


def test_a_verified_domain_does_not_cover_its_subdomains(algolia):
    algolia.crawlers.domains["example.com"] = True
    with CrawlerApi(algolia.account) as api:
        survey = AccountSurvey(api, SearchApi.of(algolia.account), MadeForSite(site="example.com"), [])
        survey.check_domains(["https://example.com", "https://www.example.com"])
    (finding,) = survey.findings
    assert (finding.level, "www.example.com" in finding.message) == ("blocker", True)


def test_a_crash_at_any_point_is_made_good(job, site, monkeypatch):
    monkeypatch.setattr("crawler_factory.algolia.calls.FIRST_PAUSE_SECONDS", 0.001)
    save, saves_left = Ledger.save, None

    def save_until_the_crash(self, made):
        nonlocal saves_left
        if (saves_left := saves_left - 1) == -1:
            raise KeyboardInterrupt
        save(self, made)

    monkeypatch.setattr(Ledger, "save", save_until_the_crash)
    for point in range(
        10
    ):  # Every write to Algolia is between two saves, and there are five for each crawler.
        with StandIn([site.origin]) as algolia:
            saves_left = point
            with pytest.raises(KeyboardInterrupt):
                build(job, algolia.account)
            build(job, algolia.account)
            assert names(algolia) == sorted(algolia.indices.by_name) == [ARTICLES, PRODUCTS]


def test_faults_are_retried_without_doubling_or_reported_with_the_reason(job, algolia):
    algolia.faults = [
        Fault("GET /api/1/domains", 429),
        Fault("GET /api/1/crawlers", 200),
        Fault("POST /api/1/crawlers", None, after_acting=True),
        Fault("POST /api/1/crawlers", 502, after_acting=True),
        Fault("PUT /1/indexes", 500),
        Fault("POST /1/keys", 500, after_acting=True),
    ]
    build(job, algolia.account)
    assert not any(fault.times for fault in algolia.faults)
    assert (names(algolia), len(algolia.indices.keys)) == ([ARTICLES, PRODUCTS], 3)
    algolia.faults = [Fault("GET /api", 503, times=99)]
    with pytest.raises(AlgoliaError, match="503: Something went wrong"):
        build(job, algolia.account)
    algolia.faults = []
    with pytest.raises(AlgoliaError, match=r"401.*crawler user ID"):
        build(job, replace(algolia.account, crawler_api_key=SecretStr("wrong")))


def test_what_is_not_ours_or_not_allowed_stops_the_build(job, algolia):
    algolia.crawlers.domains["127.0.0.1"] = False
    algolia.crawlers.by_id["00000000-0000-0000-0000-000000000001"] = Crawler(ARTICLES, {"actions": []})
    for name in (PRODUCTS, *"abcdefghi"):
        algolia.indices.open(name)
    with pytest.raises(BuildRefusedError) as refused:
        build(job, algolia.account)
    assert sorted(each.kind for each in refused.value.blockers) == [
        "domain",
        "index_allowance",
        "name_clash",
        "name_clash",
    ]
    assert all(call.startswith("GET") for call in algolia.calls)


def test_edits_made_at_algolia_are_kept(job, algolia):
    build(job, algolia.account)
    products = named(algolia, PRODUCTS)
    products.config["rateLimit"] = 50
    apply(job, SetField(category="Products", name="sku", on=False), None)
    build(job, algolia.account)
    assert products.config["rateLimit"] == 50
    products.config["actions"][0]["recordExtractor"]["source"] += "// theirs"
    apply(job, SetField(category="Products", name="sku"), None)
    with pytest.raises(BuildRefusedError, match="edited at Algolia"):
        build(job, algolia.account)
    build(job, algolia.account, BuildOptions(overwrite=True))
    assert "theirs" not in str(products.config)


def test_run_control(job, site, algolia):
    build(job, algolia.account)
    with CrawlerApi(algolia.account) as api:
        for number in range(110):
            api.create(f"manual-{number:03}", named(algolia, PRODUCTS).config, lambda: None)
    with RunControl(job.ports, "local", algolia.account) as control:

        def after(action):
            assert control.act(action, [PRODUCTS])[0].ok
            return control.status(PRODUCTS).state

        last = control.page(6, 20)
        assert (last.total, len(last.crawlers), last.crawlers[-1].source) == (112, 12, "manual")
        algolia.crawlers.may_finish.clear()
        assert list(map(after, ["crawl", "pause", "resume", "stop", "crawl"])) == [
            "running",
            "paused",
        ] * 2 + ["running"]
        algolia.crawlers.may_finish.set()
        finish_crawls(algolia)
        assert "No URL has failed" in control.act("retry-failed", [PRODUCTS])[0].message
        site.files = {path: html for path, html in site.files.items() if not path.startswith("/shop/")}
        after("crawl")
        finish_crawls(algolia)
        assert [each.name for each in control.page(state="failed").crawlers] == [PRODUCTS]
        assert [each.ok for each in control.act("crawl", [PRODUCTS, "unknown"])] == [False, False]
        site.files = shop()
        assert after("recrawl") in ("running", "done")
        finish_crawls(algolia)
        control.set_schedule(PRODUCTS, "every 1 day at 3:00 am")
        assert (control.config(PRODUCTS)["schedule"], control.config(PRODUCTS)["apiKey"]) == (
            "every 1 day at 3:00 am",
            "[redacted]",
        )
        with pytest.raises(UsageError, match="delete 2 crawlers"):
            control.delete([PRODUCTS, "manual-000"], "yes")
        outcomes = control.delete([PRODUCTS, "manual-000"], "delete 2 crawlers", with_indices=True)
    assert [each.ok for each in outcomes] == [True, False]
    assert PRODUCTS in algolia.indices.by_name  # The manual crawlers write to it too.
    assert (PRODUCTS in names(algolia), "manual-000" in names(algolia)) == (False, True)


def test_the_mirror_never_raises_and_makes_up_for_a_failure(job, algolia, monkeypatch):
    assert mirror.sync(job.ports, "local").records == 0
    settings = {
        "ALGOLIA_URL": algolia.url,
        "MIRROR_APP_ID": "STANDIN",
        "MIRROR_API_KEY": algolia.account.revealed_keys()[0],
    }
    for name, value in settings.items():
        monkeypatch.setenv(f"CRAWLER_FACTORY_{name}", value)
    algolia.faults = [Fault(f"POST /1/indexes/{mirror.BLUEPRINTS}", 500, times=99)]
    assert mirror.sync(job.ports, "local").problem
    algolia.faults = []
    assert [mirror.sync(job.ports, "local").records for _ in range(2)] == [2, 0]
    (record,) = algolia.indices.by_name[mirror.BLUEPRINTS].records.values()
    assert (record["version"], record["agent_slot"], len(record["categories"])) == (4, None, 6)
    assert (
        len(
            json.dumps(
                mirror.within_limit(record | {"categories": record["categories"] * 99}), separators=(",", ":")
            )
        )
        <= 10_000
    )


def test_a_search_host_that_is_down_is_passed_over(algolia, monkeypatch):
    main, *fallbacks = hosts_of("APP")
    assert (main, sorted(fallbacks)) == (
        "https://APP.algolia.net",
        [f"https://APP-{number}.algolianet.com" for number in (1, 2, 3)],
    )
    algolia.indices.open("teas")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        hosts = [f"http://127.0.0.1:{deaf.getsockname()[1]}"] * 3 + [algolia.url]
        monkeypatch.setattr("crawler_factory.algolia.search_api.hosts_of", lambda _: hosts)
        assert SearchApi(algolia.account.app_id, algolia.account.api_key, None).indices() == {"teas"}


def test_no_call_is_begun_after_the_callers_deadline(algolia):
    with CrawlerApi(algolia.account) as api, calls_ending_by(Deadline(0)):
        for call in (api.crawlers, SearchApi.of(algolia.account).indices):
            with pytest.raises(AlgoliaError, match="too slow"):
                side_by_side(lambda each: each(), [call])
    assert algolia.calls == []
