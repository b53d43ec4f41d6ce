"""The wizard, the list of crawlers and the workspace, against the stand-in."""

import base64
import json
import re
from pathlib import Path

from playwright.sync_api import expect

from crawler_factory.algolia.account import VARIABLES
from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.algolia.snippet import snippet_of
from crawler_factory.testing.stand_in.server import Fault, StandIn
from tests.built_shop import PRODUCTS, RECIPES, built_shop
from tests.interfaces.screens import MARKUP, needs_chromium
from tests.shop import shop
from tests.sites import Reply

pytestmark = needs_chromium


def test_from_the_empty_list_to_a_crawl_that_is_paused_and_resumed(serve, open_dashboard):
    files = shop()
    for path in [path for path in files if path.startswith("/shop/")]:
        files[path] = files[path].replace(
            '"description"><p>', '"description"><p>' + MARKUP.replace("<", "&lt;")
        )
    site = serve(files)
    with StandIn([site.origin]) as algolia:
        screen = open_dashboard(ALGOLIA_URL=algolia.url)
        page = screen.page
        screen.is_accessible("No crawlers yet.")
        screen.click("Add new crawler")
        screen.is_accessible("How would you like")
        page.get_by_role("dialog").get_by_role("button", name="Use Crawler Factory").click()
        screen.fill("Domain", "not a domain")
        screen.is_accessible("is not a web address")
        expect(page.get_by_role("button", name="Continue")).to_be_disabled()
        screen.discover(site.origin)
        screen.is_accessible("5, 2 levels deep")
        screen.click("Start discovery")
        screen.shows("Review the categories")
        with page.expect_download() as saved:
            screen.click("Download report")
        assert "Content report" in saved.value.path().read_text()
        page.get_by_title("Why Products").click()
        screen.is_accessible("declares schema.org Product")

        screen.choose("Blog", "Rename")
        screen.fill("Name", "Journal")
        screen.click("Save")
        screen.choose("Legal", "Merge with…")
        page.get_by_label("Merge into").select_option(label="Pages")
        screen.click("Save")
        screen.choose("Journal", "Split…")
        screen.fill("Pages under this path", "/blog/2026")
        screen.fill("Name", "This year")
        screen.click("Save")
        screen.choose("This year", "Exclude")
        expect(page.get_by_label("Select This year")).not_to_be_checked()
        screen.shows("Excluded This year.")
        screen.click("Confirm categories")
        page.get_by_role("textbox", name="Index name").fill("teas")
        screen.click("Save")
        screen.is_accessible("4 of 4 ready")

        screen.click("Fields", "tab")
        screen.click("sku", "checkbox")
        expect(page.get_by_role("checkbox", name="sku")).not_to_be_checked()
        page.reload()
        expect(page.get_by_role("checkbox", name="sku")).not_to_be_checked()
        screen.click("Add custom field")
        screen.fill("Field name", "price")
        screen.shows("There is a field called price already")
        screen.fill("CSS selector", "h1 >")
        screen.click("Save")
        screen.shows("is not a CSS selector")
        screen.click("Cancel")
        screen.is_accessible("Journal")
        screen.click("Test extractor", "tab")
        screen.is_accessible(MARKUP)
        page.get_by_role("textbox", name="Extractor code").fill("() => { throw new Error('oops') }")
        screen.click("Save and test")
        screen.shows("3 of 4 ready")
        screen.click("Restore the learnt code")
        screen.is_accessible("All passing")
        screen.click("Checks", "tab")
        screen.is_accessible("No crawl has been checked")
        screen.click("Search preview", "tab")
        screen.click("Crawl a sample")
        screen.fill("Search the records", "campfire")
        screen.is_accessible("Smoked Souchong")

        screen.click("Get the configs")
        with page.expect_download() as download:
            screen.click("Download teas.js")
        assert Path(download.value.path()).read_text().startswith("new Crawler({")
        screen.click("Connect Algolia")
        labels = ("Application ID", "Admin API key", "Crawler user ID", "Crawler API key")
        for label, value in zip(labels, ["STANDIN", *algolia.account.revealed_keys()], strict=True):
            screen.fill(label, value)
        screen.click("Save")
        screen.click("Build crawlers")
        screen.is_accessible("4 crawlers built")

        algolia.crawlers.may_finish.clear()
        screen.click("Crawl all now")
        row = page.get_by_role("row", name="teas")
        expect(row).to_contain_text("Running")
        screen.choose("teas", "Pause")
        expect(row).to_contain_text("Paused")
        screen.is_accessible("Factory")
        screen.click("teas", "link")
        screen.click("Resume")
        screen.shows("Running")
        algolia.crawlers.may_finish.set()
        expect(page.get_by_role("button", name="Crawl now")).to_be_visible()
        for name, text in {
            "Overview": "Last complete crawl",
            "Configuration": "/shop/*",
            "Editor": "new Crawler",
            "Monitoring": "success",
            "Path Explorer": "/shop/honeybush",
            "Logs": "Ended",
            "Settings": "Re-discover from scratch",
            "URL Inspector": "URL to extract",
        }.items():
            screen.click(name, "link")
            screen.is_accessible(text)
        screen.fill("URL to extract", f"{site.origin}/shop/honeybush")
        screen.click("Inspect")
        screen.shows("apricot jam")
    events = [
        request.post_data_json["event"] for request in screen.requests if request.url.endswith("/telemetry")
    ]
    assert {"crawler_factory.wizard.review_shown", "crawler_factory.list.pause"} <= set(events)


def test_a_long_list_its_failure_and_its_confirmations_by_keyboard(cli, open_dashboard):
    action = {
        "indexName": "i",
        "pathsToMatch": ["*"],
        "recordExtractor": {"__type": "function", "source": "() => []"},
    }
    config = {"appId": "STANDIN", "rateLimit": 1, "startUrls": ["http://127.0.0.1:9/"], "actions": [action]}
    with StandIn(["http://127.0.0.1:9"]) as algolia, CrawlerApi(algolia.account) as api:
        for number in range(500):
            api.create(f"manual-{number:03}", config, lambda: None)
        algolia.faults = [Fault("GET /api/1/crawlers", 400)]
        cli.env |= dict(zip(VARIABLES, ["STANDIN", *algolia.account.revealed_keys()], strict=True))
        screen = open_dashboard(ALGOLIA_URL=algolia.url)
        page, keys = screen.page, screen.page.keyboard
        screen.is_accessible("answered 400")
        algolia.calls.clear()
        screen.click("Retry")
        screen.shows("1–20 of 500")
        assert len(algolia.calls) == 26  # Five pages of names, the indices, and twenty crawlers.
        screen.click("Next")
        screen.shows("21–40 of 500")
        screen.click("Select all on this page", "checkbox")
        screen.click("Stop")
        screen.is_accessible("Stop: 20 crawlers?")
        screen.click("Cancel")
        screen.fill("Search crawlers", "manual-499")
        screen.shows("1–1 of 1")

        menu = page.get_by_role("button", name="Actions for manual-499")
        for confirms in (False, True):
            menu.press("Enter")
            expect(page.get_by_role("menuitem", name="Open")).to_be_focused()
            keys.press("End")
            expect(page.get_by_role("menuitem", name="Delete")).to_be_focused()
            keys.press("Enter")
            expect(page.get_by_label("Type manual-499 to confirm")).to_be_focused()
            if confirms:
                keys.type("manual-499\n")
                break
            expect(page.get_by_role("button", name="Delete")).to_be_disabled()
            for _ in range(5):
                keys.press("Tab")
                assert page.evaluate("Boolean(document.activeElement.closest('[role=dialog]'))")
            keys.press("Escape")
            expect(menu).to_be_focused()
        screen.shows("No crawler matches.")
        assert len(algolia.crawlers.by_id) == 499


def test_each_way_that_a_discovery_stops(serve, open_dashboard):
    screen = open_dashboard(CHROMIUM="/no/browser")
    failing = serve(shop() | {"/robots.txt": Reply(status=500)})
    screen.discover(failing.origin)
    screen.is_accessible("robots.txt answers 500")
    failing.files = shop() | {
        "/post-sitemap.xml": Reply(shop()["/post-sitemap.xml"], delay=3),
        "/manual-sitemap.xml": None,
    }
    screen.click("Retry")
    screen.click("Start discovery")
    screen.is_accessible("Discovering content")
    screen.click("Stop")
    screen.is_accessible("This discovery was stopped")
    screen.click("Close")
    screen.click(f"{failing.origin}/", "link")
    screen.click("Resume")
    screen.is_accessible("A sitemap was not read")
    failing.files = shop()
    screen.click("Retry failed sitemaps")
    screen.shows("No gaps")

    screen.discover(serve({}).origin)
    screen.click("Start discovery")
    screen.is_accessible("We found no pages")

    screen.discover(f"{failing.origin}/no-such-part/")
    screen.page.get_by_role(
        "button", name=re.compile("Start discovery|Choose another|Change the address")
    ).last.click()
    screen.page.get_by_role("button", name=re.compile("Choose another|Change the address")).or_(
        screen.page.get_by_label("Domain")
    ).last.click()
    expect(screen.page.get_by_label("Domain")).to_have_value(re.compile("no-such-part"))

    screen.discover(serve(lambda _: Reply("Forbidden", 403)).origin)
    screen.is_accessible("This site blocks our crawler")
    screen.fill("Seed list: a URL on each line, or CSV", "/products/a\n/products/b\n/products/c")
    screen.click("Use these URLs")
    screen.shows("3 URLs")

    screen.page.goto(f"{screen.origin}/?session=0123abcd")
    screen.is_accessible("There is no session")
    screen.page.route("**/api/**", lambda route: route.abort())
    screen.click("Retry")
    screen.shows("The server did not answer")


def test_the_search_box_shows_a_sites_text_as_text(browser):
    class Crawler:
        name, label = "teas", "</script>Teas"

    hits = {"results": [{"hits": [{"title": MARKUP, "url": "javascript:alert(1)", "content": "Smoky."}]}]}
    page = browser.new_page()
    answer = {"body": json.dumps(hits), "headers": {"access-control-allow-origin": "*"}}
    page.route(re.compile(r"algolia\.net"), lambda route: route.fulfill(**answer))
    page.set_content(snippet_of("APP", "key", [Crawler]))
    page.get_by_label("Search this site").fill("tea")
    expect(page.locator("#site-search div")).to_have_text(f"</script>Teas{MARKUP}Smoky.")
    assert page.locator("img, a[href]").count() == 0


def test_a_new_section_is_found_approved_and_rolled_back(cli, serve, open_dashboard):
    files = shop()
    session = cli.discover(serve(files))["session"]
    post = next(files[path] for path in files if path.startswith("/blog/2"))
    news = {f"/news/story-about-tea-{n}": post for n in range(12)}
    entries = "".join(f"<url><loc>@{path}</loc></url>" for path in news)
    files |= news | {
        "/post-sitemap.xml": files["/post-sitemap.xml"].replace("</urlset>", f"{entries}</urlset>")
    }

    def covers_the_news():
        return "/news/" in str([each["patterns"] for each in cli.json("review", session)["categories"]])

    screen = open_dashboard()
    screen.page.goto(f"{screen.origin}/?site={session}&page=changes")
    screen.click("Check for changes")
    screen.is_accessible("Approve the repair")
    assert not covers_the_news()
    screen.confirm("Approve the repair", "No live crawler will change.")
    screen.shows("The blueprint is now version 2.")
    assert covers_the_news()
    screen.confirm("Roll the repair back", "No live crawler will change.")
    expect(screen.page.get_by_role("button", name="Check for changes")).to_be_enabled()
    expect(screen.page.get_by_text("Roll the repair back")).to_have_count(0)
    assert not covers_the_news()


def test_a_failed_patch_outlasts_a_reload_and_a_rollback_offers_to_stop_its_crawler(cli, open_dashboard):
    with built_shop(cli) as built:
        built.add_recipes()
        cli("rediscover", built.session)
        screen = open_dashboard()
        review = f"{screen.origin}/?site={built.session}&page=changes"
        screen.page.goto(review)
        built.algolia.faults = [Fault("GET /api/1/domains", 400)]
        screen.confirm("Approve the repair", re.compile(f"will be changed or made: .*{RECIPES}"))
        screen.shows("The last build failed")
        screen.page.goto(screen.origin)
        screen.shows("Algolia is behind")
        screen.click(PRODUCTS, "link")
        screen.shows("Algolia is behind this blueprint.")
        screen.page.goto(review)
        screen.is_accessible(f"To create: {RECIPES}.")
        screen.click("Update the crawlers")
        screen.is_accessible("No crawl starts.")
        screen.click("Update the crawlers")
        expect(screen.page.get_by_text("Algolia is behind")).to_have_count(0)
        recipes = built.crawlers[RECIPES]

        screen.confirm("Roll the repair back", f"until you pause or delete them: {RECIPES}")
        screen.is_accessible(f"The crawler {RECIPES} is no longer in the blueprint, but it still runs.")
        expect(screen.page.get_by_role("button", name=f"Pause {RECIPES}")).to_be_in_viewport()
        screen.click(f"Pause {RECIPES}")
        expect(screen.page.get_by_text("no longer in the blueprint")).to_have_count(0)
        assert not recipes.state["running"]

        # It has never crawled, and can still be resumed.
        screen.page.goto(screen.origin)
        screen.choose(RECIPES, "Resume")
        screen.shows("Resumed")
        screen.page.goto(review)
        screen.click(f"Delete {RECIPES}")
        screen.fill(f"Type {RECIPES} to confirm", RECIPES)
        screen.click("Delete")
        screen.shows("Deleted.")
        assert RECIPES not in built.crawlers


def test_a_site_behind_a_password_is_discovered_and_the_password_is_never_shown(serve, open_dashboard):
    files, right = shop(), "Basic " + base64.b64encode(b"ann:s3cret-word").decode()
    locked = Reply(status=401, headers={"WWW-Authenticate": "Basic"})
    site = serve(
        lambda request: files.get(request.path) if request.headers["Authorization"] == right else locked
    )
    screen, answers = open_dashboard(), []
    screen.page.on("response", lambda response: "/api/" in response.url and answers.append(response))
    screen.discover(site.origin)
    screen.click("Change the address or credentials")
    screen.fill("Requests a second", "500")
    screen.fill("User name", "ann")
    screen.fill("Password", "s3cret-word")
    screen.is_accessible("kept as secrets")
    screen.click("Continue")
    screen.click("Start discovery")
    screen.shows("Review the categories")
    assert not any(secret in each.text() for each in answers[-8:] for secret in ("s3cret-word", right))


def test_crawlers_are_sorted_recrawled_together_edited_and_deleted_with_their_index(cli, open_dashboard):
    with built_shop(cli) as built:
        screen = open_dashboard()
        page, names = screen.page, sorted(built.crawlers)
        first = page.get_by_role("table").first.get_by_role("row").nth(1)
        expect(first).to_contain_text(names[0])
        screen.click("Name")
        expect(first).to_contain_text(names[-1])
        screen.click("Select all on this page", "checkbox")
        screen.confirm("Re-crawl", f"Re-crawl: {len(names)} crawlers?")
        expect(page.get_by_role("row", name=PRODUCTS)).not_to_contain_text("Never")

        screen.click(PRODUCTS, "link")
        screen.click("Configuration", "link")
        screen.fill("Requests a second", "7")
        screen.click("Save")
        screen.is_accessible("It holds over later builds.")
        built.build()
        assert built.crawlers[PRODUCTS].config["rateLimit"] == 7
        for name, text in {
            "Suggestions": "Check the whole site",
            "Data Analysis": "price",
            "Indices": "Records",
        }.items():
            screen.click(name, "link")
            screen.is_accessible(text)

        page.goto(screen.origin)
        screen.choose(PRODUCTS, "Delete")
        page.get_by_label("Delete its index too").check()
        screen.fill(f"Type {PRODUCTS} to confirm", PRODUCTS)
        screen.click("Delete")
        screen.shows("Deleted")
        assert set(names) - set(built.algolia.indices.by_name) == {PRODUCTS}


def test_signing_in_keeps_the_screen_and_sends_the_token_until_signing_out(open_dashboard):
    screen = open_dashboard()
    page, provider = screen.page, f"{screen.origin}/provider"
    claims = base64.urlsafe_b64encode(b'{"sub": "7"}').decode().rstrip("=")
    documents = {
        "**/sign-in.json": {"authority": provider, "client_id": "crawlers"},
        "**/openid-configuration": {
            f"{name}_endpoint": f"{provider}/{name}" for name in ("authorization", "token", "end_session")
        },
        "**/provider/token": {"id_token": f"e30.{claims}.", "access_token": "other", "expires_in": 600},
    }
    for pattern, document in documents.items():
        page.route(pattern, lambda route, _, document=document: route.fulfill(json=document))

    def let_in(route):
        back = "/?code=1&" + re.search(r"state=\w+", route.request.url)[0]
        route.fulfill(status=302, headers={"Location": back})

    page.route("**/provider/authorization?*", let_in)
    page.route("**/provider/end_session?*", lambda route: route.fulfill(body="Signed out"))
    page.goto(f"{screen.origin}/?new=site")
    screen.click("Cancel")
    with page.expect_request("**/api/account") as asked:
        page.reload()
    assert asked.value.headers["authorization"] == f"Bearer e30.{claims}."
    screen.click("Sign out")
    screen.shows("Signed out")
    assert "logout_uri=" in page.url
    assert not page.evaluate("Object.keys(sessionStorage).filter(key => key.startsWith('oidc.user'))")
