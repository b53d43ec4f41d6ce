"""`push`, and the search page over what it pushed."""

import re
from datetime import timedelta

from playwright.sync_api import expect, sync_playwright

from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.crawl import LISTINGS, latest_listing
from crawler_factory.fetching.browser.installed import find_chromium
from crawler_factory.testing.stand_in.server import Fault
from tests.accounts import stand_in_for, writes_to
from tests.browsing import needs_browser
from tests.built_shop import PRODUCTS
from tests.shop import shop
from tests.sites import Reply

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_push_sends_only_changes_whole_and_only_to_indices_of_ours(cli, serve):
    files = shop()
    site = serve(files)
    session = cli.discover(site)["session"]
    for category in ("Blog", "Docs", "Pages", "Legal"):
        cli("review", session, "exclude", category)
    with stand_in_for(cli, site.origin, keys=2) as algolia:
        indices = algolia.indices.by_name
        algolia.indices.open(PRODUCTS)
        assert "not ours" in cli("push", session, "--yes", exits=1).stderr
        del indices[PRODUCTS]
        assert "8 added" in cli("push", session, exits=1).stderr
        assert writes_to(algolia) == []
        cli("push", session, "--yes")
        assert (list(indices), len(indices[PRODUCTS].records)) == ([PRODUCTS], 8)
        writes_to(algolia)
        cli("push", session, "--yes")
        assert writes_to(algolia) == []

        before = dict(indices[PRODUCTS].records)
        files["/shop/honeybush"] = files["/shop/honeybush"].replace("apricot", "quince")
        del files["/shop/silver-needle"]
        cli("crawl", session)
        algolia.faults = [Fault(f"POST /1/indexes/{PRODUCTS}.push", 400, after_acting=True)]
        cli("push", session, "--yes", exits=1)
        assert indices[PRODUCTS].records == before
        [change] = cli.json("push", session, "--yes")["changes"]
        assert [change[name] for name in ("added", "changed", "removed", "unchanged")] == [0, 1, 1, 6]
        assert list(indices) == [PRODUCTS] and "quince" in str(indices[PRODUCTS].records)
        live = cli.json("check", session, "--live")["search"]
        assert (live["where"], live["first"] > 0.9) == ("algolia", True)

        files |= dict.fromkeys([path for path in files if path.startswith("/shop/")][:6])
        cli("crawl", session)
        assert "from 7 records to 1" in cli("push", session, "--yes", exits=1).stderr
        action = {
            "indexName": PRODUCTS,
            "pathsToMatch": ["*"],
            "recordExtractor": {"__type": "function", "source": "1"},
        }
        with CrawlerApi(algolia.account) as api:
            api.create(
                "theirs",
                {"appId": "STANDIN", "rateLimit": 1, "startUrls": [site.origin], "actions": [action]},
                lambda: None,
            )
        cli.env |= dict(
            zip(
                ("ALGOLIA_CRAWLER_USER_ID", "ALGOLIA_CRAWLER_API_KEY"),
                algolia.account.revealed_keys()[1:],
                strict=True,
            )
        )
        assert "The crawler theirs writes" in cli("push", session, "--yes", "--allow-loss", exits=1).stderr


def search_page(cli, session):
    cli("search-box", session, "--to", "box")
    types = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".md": "text/plain"}
    return {
        f"/search/{path.name}": Reply(path.read_bytes(), headers={"Content-Type": types[path.suffix]})
        for path in (cli.folder / "box").iterdir()
    }


@needs_browser
def test_the_search_page_shows_each_kind_with_highlights_and_facets_and_works_by_keyboard(cli, serve):
    files = shop()
    files["/shop/honeybush"] = files["/shop/honeybush"].replace('"brand": "Fernway Teas"', '"brand": "Cape"')
    for path in ("/shop/honeybush", "/docs/schedules"):
        files[path] = files[path].replace("</h1>", f" {MARKUP.replace('<', '&lt;')}</h1>")
    site = serve(files)
    session = cli.discover(site)["session"]
    with stand_in_for(cli, site.origin) as algolia, sync_playwright() as playwright:
        cli("push", session, "--yes")
        files |= search_page(cli, session)
        page, hosts = playwright.chromium.launch(executable_path=find_chromium(None)).new_page(), set()
        page.on("request", lambda request: hosts.add(request.url.split("/")[2].partition(":")[0]))
        files["/search/index.html?q=campfier"] = files["/search/index.html"]
        page.goto(f"{site.origin}/search/index.html?q=campfier")
        first = page.locator(".hit").first
        expect(first).to_contain_text("Smoked Souchong")
        expect(first.locator(".details")).to_contain_text("€")
        expect(first.locator("mark")).to_have_text("campfire")

        box = page.get_by_role("searchbox")
        box.fill("")
        page.get_by_role("checkbox", name="Cape").click()
        expect(page.locator(".product .hit h3")).to_have_text([f"Honeybush {MARKUP}"])
        box.fill("time zones")
        expect(first.locator("h3")).to_have_text(f"Schedules {MARKUP} › Time zones")
        box.press("ArrowDown")
        expect(first.get_by_role("link")).to_be_focused()
        page.keyboard.press("Control+k")
        page.get_by_placeholder("Search docs").fill("schedules")
        expect(page.locator(".DocSearch-Hit").first).to_contain_text(f"Schedules {MARKUP}")
        assert (page.locator("img").count(), hosts) == (0, {"127.0.0.1"})

        manual = algolia.indices.by_name["127_0_0_1_docs"]
        manual.replace(manual.records | {f"{id}-fr": in_french(each) for id, each in manual.records.items()})
        for locale, folder in {"fr-CA": "/fr/docs/", "en-GB": "/docs/", "ja": "/docs/"}.items():
            page = page.context.browser.new_page(locale=locale)
            page.goto(f"{site.origin}/search/index.html")
            page.get_by_role("searchbox").fill("time zones")
            expect(page.locator(".hit a").first).to_have_attribute(
                "href", re.compile(f"^{site.origin}{folder}sched")
            )


def in_french(record):
    url = record["url"].replace("/docs/", "/fr/docs/")
    return record | {"objectID": f"{record['objectID']}-fr", "lang": "fr", "url": url}


def test_a_push_crawls_anew_when_the_last_crawl_is_old_and_repeats_its_losses(cli, serve):
    files = shop()
    site = serve(files)
    session = cli.discover(site)["session"]
    cli("crawl", session)
    files["/shop/honeybush"] = files["/shop/honeybush"].replace("apricot", "quince")
    files["/shop/silver-needle"] = Reply(status=500, headers={"Retry-After": "0"})
    store = cli.job(session).store
    listing = latest_listing(store)
    listing.finished_at -= timedelta(days=1)
    store.save(f"{LISTINGS}/{listing.number}", listing)
    assert "`crawl` brings it up to date" in cli("check", session).stderr
    with stand_in_for(cli, site.origin, keys=2) as algolia:
        cli("push", session, "--yes", exits=3)
        assert "quince" in str(algolia.indices.by_name[PRODUCTS].records)
        assert "Crawl 2 lost 1 page" in cli("push", session, "--yes", exits=3).stderr
