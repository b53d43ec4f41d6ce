"""The first run in the dashboard: signing in, discovering and building."""

import base64
import re
from pathlib import Path

from playwright.sync_api import expect

from crawler_factory.testing.stand_in.server import StandIn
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
