import os
import pty
import signal
import time
from collections import Counter
from functools import partial

from tests.shop import TYPES, crawlers_taking, evaluated, shop
from tests.sites import Reply, page


def test_a_domain_becomes_categories_records_and_crawlers(cli, serve):
    cli.is_cold = True
    site = serve(shop())
    blueprint = cli.discover(site)
    session = blueprint["session"]
    assert {each["content_type"]: each["url_count"] for each in blueprint["categories"]} == TYPES
    assert [each["name"] for each in blueprint["categories"] if not each["selected"]] == ["Listings"]
    assert (blueprint["url_count"], blueprint["gaps"]) == (25, [])
    assert all(group["held_out"] for each in blueprint["categories"] for group in each["groups"])
    assert "/cart" not in site.paths
    assert max(Counter(site.paths).values()) == 1

    rows = cli.lines("urls", session)
    assert Counter(row["content_type"] for row in rows) == TYPES

    records = {record["url"].removeprefix(site.origin): record for record in cli.lines("crawl", session)}
    tea = records["/shop/spring-sencha"]
    assert (tea["title"], tea["price"], tea["currency"], tea["sku"]) == ("Spring Sencha", 12, "EUR", "FT-102")
    assert records["/blog/2026/how-long-does-tea-keep"]["author"] == "Ines Calder"
    assert records["/docs/schedules#time-zones"]["hierarchy"]["lvl2"] == "Time zones"
    assert "/shop" not in records
    assert not any("Free delivery" in (record["content"] or "") for record in records.values())

    crawlers = cli.json("build", session, "--dry-run")
    indices = {
        each["name"]: [each["index_name"]] if each["selected"] else [] for each in blueprint["categories"]
    }
    assert crawlers_taking(crawlers, [row["url"] for row in rows]) == [
        indices[row["category"]] for row in rows
    ]
    tomorrow = [f"{site.origin}/blog/2031/a-new-post/", f"{site.origin}/shop/new-tea"]
    assert crawlers_taking(crawlers, tomorrow) == [indices["Blog"], indices["Products"]]


def test_the_editor_files_hold_the_same_configs_and_edits_are_never_overwritten(cli, serve):
    session = cli.discover(serve(shop()))["session"]
    files = [cli.folder / name for name in cli("build", session, "--dry-run").stdout.split()]
    for file, crawler in zip(files, cli.json("build", session, "--dry-run"), strict=True):
        for action in crawler["config"]["actions"]:
            action["recordExtractor"] = "function"
        assert evaluated(file.read_text()) == crawler["config"] | {"apiKey": "KEEP_THE_CRAWLERS_OWN_KEY"}
    files[0].write_text("// mine")
    assert "exists and differs" in cli("build", session, "--dry-run", exits=1).stderr
    assert files[0].read_text() == "// mine"


def test_the_demo_shows_evidence_and_what_to_run_next(cli):
    shown = cli("demo").stdout
    for expected in (
        "Products",
        "/shop/*",
        "green",
        "declares schema.org Product",
        "FT-10",
        "--dry-run",
        "stand-in",
        "finds Smoked Souchong",
    ):
        assert expected in shown


def test_a_site_with_no_sitemap_gives_the_same_categories(cli, serve):
    site = serve({path: text for path, text in shop().items() if not path.endswith((".xml", ".txt"))})
    blueprint = cli.discover(site)
    assert {each["content_type"]: each["url_count"] for each in blueprint["categories"]} == TYPES
    config = cli.json("build", blueprint["session"], "--dry-run")[0]["config"]
    assert config["startUrls"][0] == f"{site.origin}/"
    assert config["discoveryPatterns"] == [f"{site.origin}/**"]


def test_a_path_limits_the_job(cli, serve):
    blueprint = cli.discover(serve(shop()), path="/docs/getting-started/../")
    assert [(each["content_type"], each["url_count"]) for each in blueprint["categories"]] == [("docs", 5)]


def test_crawl_stops_at_its_limit(cli, serve):
    site = serve(shop())
    session = cli.discover(site)["session"]
    site.requests.clear()
    assert len({record["url"].partition("#")[0] for record in cli.lines("crawl", session, "--limit", 3)}) == 3
    assert len([path for path in site.paths if "no-such-page" not in path]) == 3


def answer_on_a_terminal(cli, site, typed, exits=0):
    keyboard, terminal = pty.openpty()
    try:
        os.write(keyboard, typed.encode())
        return cli("discover", site.origin, "--rate", 1000, stdin=terminal, exits=exits)
    finally:
        os.close(keyboard)
        os.close(terminal)


def test_the_preflight_question_takes_a_subtree(cli, serve):
    run = answer_on_a_terminal(cli, serve(shop()), "https://elsewhere.example/\n/blog\n")
    assert "Sitemaps   5, 2 levels deep" in run.stderr
    assert "is not a path inside" in run.stderr
    assert "/blog/: Custom, 7 URLs" in run.stdout


def test_the_preflight_question_takes_cancel(cli, serve):
    site = serve(shop())
    answer_on_a_terminal(cli, site, "cancel\n", exits=1)
    assert cli.json("sessions")[0]["status"] == "cancelled"
    assert not any(path.startswith("/shop") for path in site.paths)


def test_ctrl_c_says_how_to_resume_and_resume_prints_the_result(cli, serve):
    files = shop()
    files["/post-sitemap.xml"] = [Reply(delay=20), files["/post-sitemap.xml"]]
    site = serve(files)
    # Tests that were started in the background ignore Ctrl-C, and their children would too.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with cli.start("discover", site.origin, "--rate", 1000, preexec_fn=heed) as process:
        for _ in range(2000):
            if "/post-sitemap.xml" in site.paths:
                break
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        _, said = process.communicate(timeout=15)
    (session,) = cli.json("sessions")
    assert (process.returncode, session["status"]) == (130, "interrupted")
    assert f"crawler-factory resume {session['session']}" in said
    assert "Traceback" not in said
    blueprint = cli.json("resume", session["session"])
    assert blueprint["url_count"] == 25
    site.requests.clear()
    assert cli.json("resume", session["session"]) == blueprint
    assert site.requests == []


def test_sessions_are_listed_newest_first(cli, serve):
    assert cli.json("sessions") == []
    first, second = serve({"/": page()}), serve({"/": page()})
    cli.map(first)
    cli.map(second)
    listed = [(row["url"], row["status"], row["url_count"]) for row in cli.json("sessions")]
    assert listed == [(f"{second.origin}/", "mapped", 1), (f"{first.origin}/", "mapped", 1)]


def test_a_sites_text_cannot_steer_the_terminal(cli, serve):
    site = serve({"/": page(title="Tea \x1b[2J [bold]shop", text="We sell tea.")})
    shown = cli("discover", site.origin, "--rate", 1000).stdout
    assert "\x1b" not in shown
    assert "[bold]shop" in shown


def test_a_limited_crawl_shows_every_category(cli, serve):
    lines = cli("crawl", cli.discover(serve(shop()))["session"], "--limit", 13).stdout.splitlines()
    assert Counter(line.split("\t")[1] for line in lines) == {
        "Products": 3,
        "Blog": 3,
        "Docs": 3,
        "Pages": 2,
        "Legal": 2,
    }


def test_crawl_keeps_to_its_own_rate(cli, serve):
    site = serve(shop())
    session = cli.discover(site)["session"]
    site.requests.clear()
    cli("crawl", session, "--limit", 5, "--rate", 5)
    assert site.requests[-1].at - site.requests[0].at > 0.6


def test_credentials_come_from_options_or_the_environment(cli, serve):
    site = serve({"/": page()})
    cli.map(site, "--basic-auth", "me:pw", "--header", "X-Pass: two words")
    assert {(r.headers["Authorization"], r.headers["X-Pass"]) for r in site.requests} == {
        ("Basic bWU6cHc=", "two words")
    }
    cli.env["CRAWLER_FACTORY_HEADER"] = "X-Pass: from outside"
    cli.map(site)
    assert site.requests[-1].headers["X-Pass"] == "from outside"
