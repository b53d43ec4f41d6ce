"""Re-discovery, on a shop that is changed between two runs."""

import re
from datetime import UTC, datetime, timedelta
from zlib import crc32

import httpx

from crawler_factory.algolia.account import VARIABLES
from crawler_factory.algolia.calls import wait_until
from crawler_factory.blueprint.stored import latest_blueprint
from crawler_factory.core.session import Answer
from crawler_factory.runtime.aws.schedule import tick
from crawler_factory.runtime.local.runner import Unattended, run
from crawler_factory.services import sessions
from crawler_factory.services.drift.due import claim_next_due
from crawler_factory.services.drift.fresh import start_fresh
from crawler_factory.services.drift.record import last_comparison
from crawler_factory.services.operations import carry_out
from crawler_factory.testing.stand_in.server import StandIn
from tests.shop import shop
from tests.sites import Reply, index, page, urlset


def kinds(report):
    return {change["kind"] for change in report["changes"]}


def add_pages(files, sitemap, pages):
    files |= pages
    entries = "".join(f"<url><loc>@{path}</loc></url>" for path in pages)
    files[sitemap] = files.get(sitemap, urlset()).replace("</urlset>", f"{entries}</urlset>")


def test_an_unchanged_site_reports_nothing_costs_few_bytes_and_falls_due_once(cli, serve):
    files, sent = shop(), []

    def answer(request):
        if (body := files.get(request.path)) is None:
            return None
        tag = {"ETag": f'"{crc32(body.encode())}"'}
        if request.path.startswith("/docs/"):
            tag = {"Last-Modified": "Wed, 01 Jan 2020 00:00:00 GMT"}
        if {request.headers.get("If-None-Match"), request.headers.get("If-Modified-Since")} & {*tag.values()}:
            return Reply(b"", 304, tag)
        sent.append(len(body))
        return Reply(body, headers=tag)

    session = cli.discover(serve(answer))["session"]
    first = sum(sent)
    sent.clear()
    report = cli.json("rediscover", session)
    assert (report["session"], report["changes"], report["repair"]) == (session, [], [])
    assert sum(sent) < first / 20

    post = next(path for path in files if path.startswith("/blog/2"))
    add_pages(files, "/post-sitemap.xml", {f"{post}-{n}": files[post] for n in range(2)})
    files["/robots.txt"] += "# A comment\n"
    assert cli.json("rediscover", session)["changes"] == []

    ports, now = cli.job(session).ports, datetime.now(UTC)
    claims = [claim_next_due(ports, "local", now + timedelta(days=days)) for days in (1, 9, 9)]
    assert claims == [None, session, None]
    assert cli.lines("rediscover", "--due") == []
    assert "no repair" in cli("rediscover", session, "--approve", exits=1).stderr


def test_changes_are_reported_repaired_only_after_a_yes_and_rolled_back(cli, serve):
    files = shop()
    site = serve(files)
    with StandIn([site.origin]) as algolia:
        session = cli.discover(site)["session"]
        cli.env |= dict(
            zip(VARIABLES, [algolia.account.app_id, *algolia.account.revealed_keys()], strict=True)
        )
        cli.env["CRAWLER_FACTORY_ALGOLIA_URL"] = algolia.url
        cli("review", session, "index", "Products", "teas")
        cli("build", session, "--yes", "--schedule", "daily")
        crawlers = {crawler.name: crawler for crawler in algolia.crawlers.by_id.values()}
        teas, articles = crawlers["teas"], crawlers["127_0_0_1_articles"]
        teas.config["ignoreQueryParams"] = ["mine"]  # As if in Algolia's editor.
        built = str(teas.config)
        cli("webhook", "set", serve({"/hook": "Thanks"}).origin + "/hook")
        long_ago = {
            "lastReindexStartedAt": "2020-01-01T00:00:00Z",
            "lastReindexEndedAt": "2020-01-01T01:00:00Z",
        }
        articles.state |= long_ago
        crawlers["127_0_0_1_docs"].state |= {"blocked": True, "blockingError": "Too many missing records."}

        post = next(files[path] for path in files if path.startswith("/blog/2"))
        add_pages(files, "/news-sitemap.xml", {f"/news/story-about-tea-{n}": post for n in range(12)})
        files["/sitemap.xml"] = index(
            *(f"/{name}-sitemap.xml" for name in ("product", "post", "page", "news"))
        )
        for path in list(files):
            if path.startswith("/docs/"):
                del files[path]
            elif path.startswith("/shop/"):
                bare = re.sub(r"<script.*?</script>", "", files[path])
                files[path] = bare.replace('<p class="price">', '<p itemprop="price">')
        files["/robots.txt"] += "Disallow: /private\n"

        report = cli.json("rediscover", session)
        assert kinds(report) - {"unmatched"} == {
            *("new_section", "vanished_section", "count", "robots", "field"),
            *("crawler_blocked", "crawler_stale", "crawl_short"),
        }
        assert str(teas.config) == built

        cli("rediscover", session, "--approve")
        repaired = latest_blueprint(cli.job(session).store)
        assert repaired.category("Products").index_name == "teas"
        assert "docs" not in [category.key for category in repaired.categories]
        assert str(teas.config) != built
        assert teas.config["ignoreQueryParams"] == ["mine"]
        assert repaired.category("Products").groups[0].trial.pages[0].record["price"]
        assert "/news/" in str(articles.config["actions"])
        assert teas.config["schedule"].startswith("every 1 day")
        assert all(kind.startswith("crawl") for kind in kinds(cli.json("rediscover", session)))

        cli("rediscover", session, "--rollback")
        assert "/news/" not in str(articles.config["actions"])
        assert latest_blueprint(cli.job(session).store).category("docs").groups
        events = {(each["type"], each["delivered"]) for each in cli.lines("webhook", "log")}
        assert events == {("drift.found", True), ("crawler.failed", True)}


def test_a_partial_or_refused_walk_proposes_no_removal(cli, serve):
    files = shop()
    site = serve(files)
    session = cli.discover(site)["session"]
    for path in [path for path in files if path.startswith("/docs/")]:
        del files[path]
    files["/manual-sitemap.xml"] = Reply("Forbidden", 400)
    add_pages(files, "/page-sitemap.xml", {"/blog/a/b/c/d": page()})
    report = cli.json("rediscover", session, exits=3)
    assert kinds(report) == {"unmatched"}
    assert not [line for line in report["repair"] if line.startswith("-")]
    cli("rediscover", session, "--approve")
    assert any("/docs/" in row["url"] for row in cli.lines("urls", session))

    cli.env["CRAWLER_FACTORY_CHROMIUM"] = str(cli.folder / "no-browser")
    site.files = lambda _: Reply(page(title="Just a moment..."), 403, {"cf-mitigated": "challenge"})
    report = cli.json("rediscover", session, exits=3)
    assert (kinds(report), report["repair"]) == ({"waf"}, [])


def test_the_api_compares_and_repairs(cli, serve):
    files = shop()
    session = cli.discover(serve(files))["session"]
    files["/robots.txt"] += "Disallow: /private\n"
    with cli.serving() as start, httpx.Client(base_url=f"{start()}/api/sessions", trust_env=False) as api:
        assert api.get(f"/{session}/drift").status_code == 404
        assert api.post(f"/{session}/comparisons", json={"fresh_session": session}).status_code == 409
        fresh = api.post(f"/{session}/rediscoveries").json()
        wait_until(lambda: api.get(f"/{fresh['fresh_session']}").json()["status"] == "ready", "discovering")
        assert api.post(f"/{session}/comparisons", json=fresh).status_code == 202
        wait_until(lambda: api.get(f"/{session}/drift").is_success, "comparing")
        assert kinds(api.get(f"/{session}/drift").json()) == {"robots"}
        assert api.post(f"/{session}/drift/approve", json={"fresh_session": "other"}).status_code == 409
        assert api.post(f"/{session}/drift/approve", json=fresh).json()["blueprint_version"] == 2
        assert api.post(f"/{session}/drift/rollback", json={}).json()["blueprint_version"] == 3


def test_a_repair_brings_its_inventory_and_resuming_the_first_walk_does_not_undo_it(cli, serve):
    files = shop()
    posts, files["/post-sitemap.xml"] = files["/post-sitemap.xml"], Reply(status=500)
    session = cli.discover(serve(files), exits=3)["session"]
    files["/post-sitemap.xml"] = posts
    post = next(files[path] for path in files if path.startswith("/blog/2"))
    add_pages(files, "/post-sitemap.xml", {f"/news/story-about-tea-{n}": post for n in range(12)})
    cli("rediscover", session)
    cli("rediscover", session, "--approve")
    assert sum("/news/" in row["url"] for row in cli.lines("urls", session)) == 12
    assert cli.job(session).session.url_count == len(cli.lines("urls", session))
    assert any("/news/" in record["url"] for record in cli.lines("crawl", session))
    for command in ("resume", "replay"):
        assert "undo an approved repair" in cli(command, session, exits=1).stderr
    assert cli.job(session).session.status == "ready"
    cli("rediscover", session, "--rollback")
    assert not any("/news/" in row["url"] for row in cli.lines("urls", session))


def test_the_schedule_starts_a_due_site_once_and_compares_it_when_it_has_ended(cli, serve):
    class Launcher:
        started = []

        def discover(self, job):
            self.started.append(job.session.id)

        def operate(self, job, operation):
            with job:
                carry_out(job, operation, cli.folder)

    files = shop()
    job = cli.job(cli.discover(serve(files))["session"])
    files["/robots.txt"] += "Disallow: /private\n"
    now = datetime.now(UTC)
    for days in (1, 9, 9):
        tick(job.ports, Launcher(), now + timedelta(days=days))
        assert (len(Launcher.started), last_comparison(job)) == (days // 9, None)
    with job.sibling(Launcher.started[0]) as fresh:
        run(fresh, Unattended())
    tick(job.ports, Launcher(), now + timedelta(days=9))
    compared = last_comparison(job)
    assert [change.kind for change in compared.changes] == ["robots"]
    tick(job.ports, Launcher(), now + timedelta(days=9))
    assert (len(Launcher.started), last_comparison(job)) == (1, compared)


def test_a_due_run_goes_again_with_the_same_credentials_seeds_and_scope(cli, serve):
    files = shop() | {"/docs/unlisted": page(title="Unlisted", text="Only the seed list has this. " * 40)}
    site = serve(
        lambda request: files.get(request.path) if request.headers["X-Key"] == "1" else Reply(status=401)
    )
    (cli.folder / "seeds.txt").write_text(f"{site.origin}/docs/unlisted\n")
    found = cli.discover(site, "--header", "X-Key: 1", "--seeds", "seeds.txt", path="/docs/")
    cli.job(found["session"]).update(finished_at=datetime.now(UTC) - timedelta(days=9))
    [report] = cli.lines("rediscover", "--due")
    assert (report["complete"], report["changes"]) == (True, [])
    assert cli.lines("urls", report["fresh_session"]) == cli.lines("urls", found["session"])
    assert cli.lines("rediscover", "--due") == []


def test_an_approval_over_http_patches_the_built_crawler(cli, serve):
    files = shop()
    site = serve(files)
    session = cli.discover(site)["session"]
    with StandIn([site.origin]) as algolia, cli.serving() as start:
        keys = [algolia.account.app_id, *algolia.account.revealed_keys()]
        cli.env |= dict(zip(VARIABLES, keys, strict=True)) | {"CRAWLER_FACTORY_ALGOLIA_URL": algolia.url}
        cli("build", session, "--yes")
        post = next(files[path] for path in files if path.startswith("/blog/2"))
        add_pages(files, "/post-sitemap.xml", {f"/news/story-about-tea-{n}": post for n in range(12)})
        shown = {"fresh_session": cli.json("rediscover", session)["fresh_session"]}
        with httpx.Client(base_url=f"{start()}/api/sessions/{session}", trust_env=False) as api:
            patch = f"/operations/{api.post('/drift/approve', json=shown).json()['operation']['id']}"
            wait_until(lambda: api.get(patch).json()["state"] != "running", "patching")
            assert api.get(patch).json()["error"] is None
        assert any("/news/" in str(each.config["actions"]) for each in algolia.crawlers.by_id.values())


def test_a_scope_narrowed_at_the_preflight_stays_so_and_a_site_that_is_down_is_a_finding(cli, serve, new_job):
    site = serve(shop())
    job = new_job(site.origin, job="discover", waits_for_answer=True)
    run(job, Unattended())
    job.session = job.store.session()
    sessions.answer(job, Answer(subtree="/docs"))
    run(job, Unattended())
    report = cli.json("rediscover", job.session.id)
    assert report["changes"] == []
    assert {row["url"].split("/")[3] for row in cli.lines("urls", report["fresh_session"])} == {"docs"}
    site.files = lambda _: Reply(status=500)
    report = cli.json("rediscover", job.session.id, exits=3)
    assert (kinds(report), report["repair"]) == ({"unreachable"}, [])


def test_resuming_a_rediscovery_finishes_its_comparison(cli, serve):
    files = shop()
    job = cli.job(cli.discover(serve(files))["session"])
    files["/robots.txt"] += "Disallow: /private\n"
    report = cli.json("resume", start_fresh(job).session.id)
    assert (report["session"], kinds(report)) == (job.session.id, {"robots"})
