"""From a click, or the address bar, until Chromium shows the result."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

from playwright.sync_api import Page, sync_playwright

from benchmarks.features.bench import Bench, serving

OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@dataclass
class Screen:
    page: Page
    origin: str

    def shows(self, text: str) -> None:
        # Playwright's own waits look ever more seldom, which would round the time up.
        self.page.wait_for_function("text => document.body.innerText.includes(text)", arg=text)

    def load(self, query: str, text: str) -> None:
        self.page.goto(f"{self.origin}/?{query}")
        self.shows(text)


@contextmanager
def opened() -> Iterator[Screen]:
    with serving() as origin, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        yield Screen(browser.new_page(), origin)


def run(bench: Bench) -> None:
    with opened() as screen:
        page, names = screen.page, (f"Renamed {number}" for number in count())

        def rename() -> None:
            page.get_by_role("button", name="Actions for").first.click()
            page.get_by_role("menuitem", name="Rename").click()
            page.get_by_label("Name", exact=True).fill(name := next(names))
            page.keyboard.press("Enter")
            screen.shows(name)

        bench.time("sessions", lambda: screen.load("", bench.site.origin))
        bench.time("blueprint", lambda: screen.load(f"session={bench.session}", "Review the categories"))
        bench.time("edit, with its dialog", rename)
