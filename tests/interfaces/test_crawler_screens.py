"""The list of crawlers and their workspace, against the stand-in."""

from playwright.sync_api import expect

from crawler_factory.algolia.account import VARIABLES
from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.testing.stand_in.server import Fault, StandIn
from tests.built_shop import PRODUCTS, built_shop
from tests.interfaces.screens import needs_chromium

pytestmark = needs_chromium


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
