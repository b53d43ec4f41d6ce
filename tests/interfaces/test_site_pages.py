"""A site's own pages in the dashboard."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.built_shop import PRODUCTS, built_shop
from tests.interfaces.screens import needs_chromium
from tests.shop import shop

pytestmark = needs_chromium

HOSTILE = """<script>top.document.title = "taken"</script><img src="/seen.png" onerror="fetch('/seen')">
<link rel="stylesheet" href="/look.css"><iframe src="/seen"></iframe>
<meta http-equiv="refresh" content="0;/seen">"""
THEIRS = """new Crawler({ appId: "OLD", rateLimit: 1, startUrls: ["ORIGIN/"], actions: [{ indexName: "old",
  pathsToMatch: ["ORIGIN/shop/**"], recordExtractor: ({ $ }) => [{ title: $("h1").text() }] }] })"""


@pytest.fixture
def at_site(cli, serve, open_dashboard):
    def at_site(files=None, page="overview"):
        site = serve(files or shop())
        session, screen = cli.discover(site)["session"], open_dashboard()
        screen.page.goto(f"{screen.origin}/?site={session}&page={page}")
        return site, session, screen

    return at_site


def downloaded(screen, button):
    with screen.page.expect_download() as download:
        screen.click(button)
    return download.value.path()


def test_from_the_picture_to_a_page_where_a_field_is_pointed_at_and_then_taken_back(at_site):
    files = shop()
    for number, path in enumerate(path for path in files if path.startswith("/shop/")):
        files[path] = files[path].replace("</h1>", f'</h1><p class="garden">Garden {number}</p>{HOSTILE}')
    site, _, screen = at_site(files)
    site.requests.clear()
    page = screen.page
    screen.is_accessible("The whole site")
    screen.click("shop/", "link")
    screen.click("See these pages", "link")
    screen.fill("Address contains", "honey")
    expect(page.get_by_role("row")).to_have_count(2)
    page.get_by_role("link", name="/shop/honeybush").click()
    screen.is_accessible("In Products, as it matches /shop/*")

    page.frame_locator("iframe").get_by_text(re.compile(r"Garden \d")).click()
    screen.is_accessible("is on 100% of")
    screen.fill("Field name", "garden")
    screen.click("Make a field")
    record = page.locator(".record-card")
    expect(record).to_contain_text(re.compile(r"garden\W*Garden \d"))
    page.get_by_label("Or choose a part by its text").select_option(
        label=page.get_by_role("option", name="A caffeine-free").last.text_content()
    )
    screen.click("Drop from the text")
    screen.shows("version 3")
    assert page.title() != "taken"
    assert not {"/seen", "/seen.png"} & set(site.paths)

    screen.click("Move…")
    page.get_by_label("Move to").select_option(label="Blog")
    screen.click("Save")
    screen.shows("In Blog")
    screen.click("History", "link")
    page.get_by_role("row", name=re.compile(r"^1 ")).get_by_role("button", name="Go back").click()
    screen.is_accessible("Nothing at Algolia changes until you build.")
    page.get_by_role("dialog").get_by_role("button", name="Go back").click()
    screen.shows("version 5")


def test_a_site_is_crawled_checked_searched_compared_and_exported_in_the_dark_on_a_phone(at_site):
    site, _, screen = at_site()
    page = screen.page
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 390, "height": 800})

    def visit(name, text):
        screen.click(name, "link")
        screen.is_accessible(text)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, name

    visit("Crawls", "Crawl the site here")
    screen.click("Crawl the whole site")
    screen.shows("Crawl 1 read")
    assert zipfile.ZipFile(downloaded(screen, "Export")).namelist()
    visit("Check", "Check the site")
    screen.click("Check the site")
    screen.is_accessible("The right page came first for")
    visit("Search", "Search the records")
    screen.fill("Search the records", "campfier")
    expect(page.locator("mark").first).to_have_text("campfire")
    visit("Compare", "Paste a crawler's config")
    page.get_by_label("Paste a crawler's config").fill(THEIRS.replace("ORIGIN", site.origin))
    screen.click("Import and compare")
    screen.is_accessible("Pages with records")
    for name, text in {
        "Categories": "Products",
        "Pages": "/shop/",
        "Records": "Add custom field",
        "History": "Version",
        "Changes": "Check for changes",
        "Overview": "Next: create the crawlers",
    }.items():
        visit(name, text)
    assert "site.toml" in str(zipfile.ZipFile(downloaded(screen, "Download the folder for git")).namelist())

    visit("Algolia", "Algolia plan")
    for label, choice in {"Algolia plan": "premium", "Schedule": "daily"}.items():
        with page.expect_response("**/build-settings"):
            page.get_by_label(label).select_option(choice)
    page.reload()
    expect(page.get_by_label("Algolia plan")).to_have_value("premium")
    assert "every 1 day" in downloaded(screen, f"Download {PRODUCTS}.js").read_text()


def test_an_edit_from_a_second_tab_is_kept_until_it_is_saved_and_a_row_shows_its_type(cli, at_site):
    _, session, screen = at_site(page="categories")
    screen.choose("Blog", "Rename")
    screen.fill("Name", "Journal")
    cli("review", session, "type", "Legal", "support")
    screen.click("Save")
    screen.is_accessible("The blueprint was changed elsewhere")
    screen.click("Save")
    screen.shows("version 3")
    cli("review", session, "rename", "Docs", "Manual")
    screen.choose("Journal", "Exclude")
    screen.click("Save it now")
    expect(screen.page.get_by_label("Select Journal")).not_to_be_checked()
    expect(screen.page.get_by_role("alert")).to_have_count(0)
    assert "Journal" in [each["name"] for each in cli.json("review", session)["categories"]]
    expect(screen.page.get_by_role("listitem").filter(has_text="Legal")).to_contain_text(
        re.compile("support", re.IGNORECASE)
    )


def test_algolia_is_brought_up_to_date_from_the_sites_page(cli, open_dashboard):
    with built_shop(cli) as built:
        screen = open_dashboard()
        screen.page.goto(f"{screen.origin}/?site={built.session}&page=records&category=products&tab=index")
        screen.fill("Words that mean the same, parted by commas", "chai, tea")
        screen.click("Add")
        screen.shows("Added the synonyms chai, tea")
        screen.click("Algolia", "link")
        screen.is_accessible("Algolia is behind this blueprint.")
        screen.click("Create or update the crawlers")
        screen.page.get_by_role("dialog").get_by_role("button", name="Build crawlers").click()
        screen.shows("Built. No crawl has started.")
        assert any(index.synonyms for index in built.algolia.indices.by_name.values())


def test_every_discovery_can_be_found_and_deleted(cli, serve, new_job, open_dashboard):
    session = cli.discover(serve(shop()))["session"]
    for number in range(24):
        new_job(f"site-{number}.example")
    screen = open_dashboard()
    screen.shows("site-23.example")
    screen.fill("Search sites", "127.0.0.1")
    screen.page.get_by_role("button", name="Delete the discovery of http://127").click()
    screen.is_accessible("Crawlers and indices at Algolia stay.")
    screen.click("Delete")
    screen.shows("No site matches.")
    assert "There is no session" in cli("review", session, exits=1).stderr
    assert not list(cli.folder.rglob(f"sessions/{session}"))
