"""Pushing from the dashboard."""

from playwright.sync_api import expect

from crawler_factory.crawl import begin_crawl
from crawler_factory.pipeline import CRAWL
from crawler_factory.review.applying import apply
from crawler_factory.review.edits import Select
from crawler_factory.runtime.local.runner import Unattended, run_track
from tests.accounts import stand_in_for
from tests.built_shop import PRODUCTS
from tests.interfaces.screens import needs_chromium
from tests.shop import shop


@needs_chromium
def test_a_private_site_is_pushed_once_allowed_and_a_left_over_index_is_deleted(cli, serve, open_dashboard):
    site = serve(shop())
    session = cli.discover(site, "--basic-auth", "ann:hunter2")["session"]
    with stand_in_for(cli, site.origin) as algolia, cli.job(session) as job:
        for category in ("Blog", "Docs", "Pages", "Legal"):
            apply(job, Select(category=category, selected=False), None)
        begin_crawl(job)
        run_track(job, CRAWL, Unattended())
        screen = open_dashboard()
        screen.page.goto(f"{screen.origin}/?site={session}&page=algolia")
        screen.click("Push our crawl instead")
        expect(screen.page.get_by_role("button", name="Push", exact=True)).to_be_disabled()
        screen.page.get_by_label("Let anyone with the search key").click()
        screen.click("Push")
        expect(screen.page.get_by_text("Pushed.", exact=True)).to_be_visible()
        assert len(algolia.indices.by_name[PRODUCTS].records) == 8

        apply(job, Select(category="Products", selected=False), None)
        apply(job, Select(category="Legal", selected=True), None)
        screen.page.reload()
        screen.is_accessible(f"The index {PRODUCTS} is no longer in the blueprint")
        screen.click(f"Delete {PRODUCTS}")
        screen.page.get_by_role("dialog").get_by_role("textbox").fill(PRODUCTS)
        screen.click("Delete")
        expect(screen.page.get_by_text(f"The index {PRODUCTS} is no longer")).to_be_hidden()
        assert PRODUCTS not in algolia.indices.by_name
