"""The dashboard in real Chromium, against `serve`. axe looks at every screen."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("CRAWLER_FACTORY_CHROMIUM") or shutil.which("chromium")
AXE = Path(__file__).parents[2] / "dashboard/node_modules/axe-core/axe.min.js"
MARKUP = "<img src=x onerror=alert(1)>"

needs_chromium = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="there is no Chromium on PATH"
)
expect.set_options(timeout=30_000)


class Screen:
    def __init__(self, page, origin):
        self.page, self.origin, self.requests, self.errors = page, origin, [], []
        page.set_default_timeout(60_000)
        page.on("request", lambda request: self.requests.append(request))
        page.on("pageerror", lambda error: self.errors.append(error))
        page.goto(origin)

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).last.click()

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).last.fill(text)

    def shows(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def is_accessible(self, text):
        self.shows(text)
        self.page.evaluate(AXE.read_text())
        found = self.page.evaluate("axe.run()")["violations"]
        assert [
            (each["id"], each["nodes"][0]["html"])
            for each in found
            if each["impact"] in ("serious", "critical")
        ] == []

    def choose(self, owner, item):
        self.click(f"Actions for {owner}")
        self.click(item, "menuitem")

    def confirm(self, name, warning):
        self.click(name)
        dialog = self.page.get_by_role("dialog")
        expect(dialog).to_contain_text(warning)
        dialog.get_by_role("button", name=name, exact=True).click()

    def discover(self, address):
        self.page.goto(f"{self.origin}/?new=site")
        self.fill("Domain", address)
        self.page.get_by_text("More options").click()
        self.fill("Requests a second", "500")
        self.click("Continue")


@pytest.fixture
def browser():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        # No name resolves, so nothing can leave this machine.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*quiet, offline])


@pytest.fixture
def open_dashboard(cli, browser):
    screens = []
    with cli.serving() as start:

        def open_dashboard(**settings):
            screens.append(Screen(browser.new_page(), start(ALLOW_NETWORKS="127.0.0.1/32", **settings)))
            return screens[-1]

        yield open_dashboard
    for screen in screens:
        assert screen.errors == []
        assert {request.url.removeprefix("blob:")[: len(screen.origin)] for request in screen.requests} == {
            screen.origin
        }
