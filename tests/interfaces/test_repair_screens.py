"""Approving a repair in the dashboard, and rolling it back."""

import re

from playwright.sync_api import expect

from crawler_factory.testing.stand_in.server import Fault
from tests.built_shop import PRODUCTS, RECIPES, built_shop
from tests.interfaces.screens import needs_chromium
from tests.shop import shop

pytestmark = needs_chromium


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
