"""The real state machines and handlers, on a good day."""

import json

from crawler_factory.algolia.account import save_account
from crawler_factory.blueprint.stored import latest_blueprint
from crawler_factory.core.session import Answer
from crawler_factory.crawl import begin_crawl
from crawler_factory.discovery.inventory.stored import Inventory
from crawler_factory.runtime.aws.execution import EVENTS_A_CALL
from crawler_factory.search.searching import search
from crawler_factory.services import operations, sessions
from crawler_factory.testing.stand_in.server import StandIn
from tests.browsing import browsers_only, needs_browser, shell
from tests.runtime.aws.cloud import Killed
from tests.shop import shop
from tests.sites import index, page, urlset

SMALL = {"/": page("/a"), "/a": page(), "/sitemap.xml": urlset("/", "/a")}


def test_a_site_gives_the_local_runners_blueprint_and_then_its_crawlers(
    cloud, cli, serve, monkeypatch, capsys
):
    site = serve(shop())
    job = cloud.session_for(site)
    assert cloud.run(job) == "SUCCEEDED"
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines() if line.startswith('{"_aws')]
    assert sum(sum(line.get("Fetches", [])) for line in lines) == len(site.requests)
    assert not any(site.origin in payload for payload in cloud.payloads)
    blueprint = latest_blueprint(job.store)
    local = latest_blueprint(cli.job(cli.discover(site)["session"]).store)
    own = {"session", "findings"}  # The findings' name is a digest, of the session's id too.
    assert blueprint.model_dump(exclude=own) == local.model_dump(exclude=own)

    with StandIn([site.origin]) as algolia:
        monkeypatch.setenv("CRAWLER_FACTORY_ALGOLIA_URL", algolia.url)
        save_account(cloud.ports, "acme", algolia.account)
        asked = operations.ask_for(job, operations.BuildRequest(blueprint_version=blueprint.version))
        assert cloud.run(job, "Operations", operation=asked.id) == "SUCCEEDED"
        assert operations.operation_named(job, asked.id) == asked.model_copy(update={"state": "done"})
        assert len(algolia.crawlers.by_id) == sum(each.selected for each in blueprint.categories) > 1


def test_an_operation_whose_function_dies_is_marked_failed(cloud, serve):
    def die(call):
        if "failure" not in call.event:
            raise Killed

    job, cloud.before = cloud.session_for(serve(SMALL)), die
    asked = operations.ask_for(job, operations.BuildRequest(blueprint_version=1))
    assert cloud.run(job, "Operations", operation=asked.id) == "FAILED"
    assert "kept failing (Killed)" in operations.operation_named(job, asked.id).error


def test_a_session_waits_for_its_answer_and_two_executions_then_make_one_blueprint(cloud, serve):
    job = cloud.session_for(serve(SMALL), waits_for_answer=True)
    assert (cloud.run(job), job.session.status) == ("SUCCEEDED", "waiting")
    sessions.answer(job, Answer())
    cloud.start(job)
    cloud.run(job)
    assert {each["status"] for each in cloud.executions()} == {"SUCCEEDED"}
    assert (job.session.status, job.session.url_count, job.session.blueprint_version) == ("ready", 2, 1)


def test_a_long_session_goes_on_in_new_executions(cloud, serve, monkeypatch):
    monkeypatch.setattr("crawler_factory.runtime.aws.execution.EVENTS_AN_EXECUTION", 30)
    monkeypatch.setattr("crawler_factory.runtime.aws.execution.TASKS_AT_A_TIME", 1)
    job = cloud.session_for(serve(shop()))
    cloud.run(job)
    assert job.session.status == "ready"
    assert {each["status"] for each in cloud.executions()} == {"SUCCEEDED"}
    events = list(map(json.loads, cloud.payloads))
    # Also in the middle of a stage of tasks, none of which is then done twice.
    assert max(each.get("events", 0) for each in events) <= 30 + 2 * EVENTS_A_CALL
    tasks = [(each["stage"], each["index"]) for each in events if "index" in each]
    assert len(tasks) == len(set(tasks)) > 6


def test_a_refusal_fails_the_session_with_its_message(cloud, serve):
    site = serve(SMALL, address="127.0.0.2")
    job = cloud.session_for(site)
    assert (cloud.run(job), job.session.status) == ("FAILED", "failed")
    assert "private address" in job.session.error
    assert site.requests == []


@needs_browser
def test_a_site_that_only_lets_browsers_in_is_handed_to_the_browser(cloud, serve):
    job = cloud.session_for(serve(browsers_only(SMALL)), job="map")
    cloud.run(job)
    assert (job.session.status, job.session.transport, job.session.url_count) == ("mapped", "browser", 2)
    assert set(cloud.invocations) <= {"probe", "browser", "browser (queue)", "classify"}


@needs_browser
def test_links_that_only_a_script_shows_are_found(cloud, serve, monkeypatch):
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_NAME", "browser")  # For Chromium's flags there.
    home = shell(f"""root.innerHTML = '<h1>Trees</h1><p>{"Oak. " * 99}</p><a href="/a">a</a>'""")
    job = cloud.session_for(serve({"/": home, "/a": page()}))
    cloud.run(job)
    assert (job.session.status, job.session.url_count, job.session.gaps) == ("ready", 2, [])


@needs_browser
def test_a_wall_met_in_the_walk_moves_the_session_to_the_browser(cloud, serve):
    maps = {f"/{name}.xml": urlset(f"/{name}") for name in "abc"}
    walled = set()
    site = serve(browsers_only({"/": page(), "/sitemap.xml": index(*maps)} | maps, walled.__contains__))
    cloud.before = lambda call: call.shard and walled.update(maps)
    job = cloud.session_for(site, job="map", sitemaps_only=True)
    cloud.run(job)
    assert (job.session.transport, job.session.url_count, Inventory.of(job).gaps) == ("browser", 3, [])
    assert cloud.invocations["walker (queue)"] and cloud.invocations["browser (queue)"]


@needs_browser
def test_shells_met_among_the_samples_are_rendered_and_so_are_those_of_a_trial_crawl(cloud, serve, tmp_path):
    tree = shell(f"""root.innerHTML = '<h1>Oak</h1><p>{"Acorn. " * 99}</p>'""")
    trees = {f"/trees/oak-{name}": tree for name in "abc"}
    job = cloud.session_for(serve({"/": page(), "/sitemap.xml": urlset(*trees)} | trees), sitemaps_only=True)
    cloud.run(job)
    blueprint = latest_blueprint(job.store)
    assert ([each.client_rendered for each in blueprint.categories], blueprint.gaps) == ([True], [])
    begin_crawl(job)
    assert cloud.run(job, track="crawl") == "SUCCEEDED"
    assert len(search(job, "acorn", tmp_path)) == 3
