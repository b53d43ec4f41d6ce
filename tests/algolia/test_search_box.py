import json
import re
from html import escape
from types import SimpleNamespace

from playwright.sync_api import expect, sync_playwright

from crawler_factory.algolia.snippet import snippet_of
from crawler_factory.fetching.browser.installed import find_chromium
from tests.browsing import needs_browser

TEXT = "<img src=x onerror=run()> &amp; more"
NO_HOSTS = "--host-resolver-rules=MAP * ~NOTFOUND"


@needs_browser
def test_docsearch_records_are_unescaped_once_and_others_not_at_all():
    hits = [
        {
            "url": "/a",
            "hierarchy": {"lvl0": "API", "lvl1": "Set&lt;T&gt;", "lvl2": None},
            "content": escape(TEXT),
        },
        {"url": "/b", "title": "&lt;b&gt;", "content": TEXT},
    ]
    answer = {
        "body": json.dumps({"results": [{"hits": hits}]}),
        "headers": {"access-control-allow-origin": "*"},
    }
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium(None), args=[NO_HOSTS]).new_page()
        page.route(re.compile(""), lambda route: route.fulfill(**answer))
        page.set_content(snippet_of("APP", "key", [SimpleNamespace(name="docs", label="Docs")]))
        page.get_by_label("Search this site").fill("set")
        expect(page.locator("li a")).to_have_text(["API > Set<T>", "&lt;b&gt;"], timeout=60_000)
        expect(page.locator("li p")).to_have_text([TEXT, TEXT])
        assert page.locator("img, b").count() == 0
