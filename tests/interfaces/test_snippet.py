"""The search box that a build prints, in Chromium."""

import json
import re

from playwright.sync_api import expect

from crawler_factory.algolia.snippet import snippet_of
from tests.interfaces.screens import MARKUP, needs_chromium

pytestmark = needs_chromium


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
