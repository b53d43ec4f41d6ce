"""The sample shop, discovered and built against the stand-in, for tests of what follows a build."""

import json
from contextlib import contextmanager
from dataclasses import dataclass

from crawler_factory.algolia.account import VARIABLES
from crawler_factory.algolia.build_settings import BuildOptions
from crawler_factory.algolia.building import build
from crawler_factory.algolia.control import RunControl
from crawler_factory.job.job import Job
from crawler_factory.review.applying import apply
from crawler_factory.review.edits import Select
from crawler_factory.testing.stand_in.server import StandIn
from tests.shop import shop
from tests.sites import Site, page, urlset

PRODUCTS, ARTICLES, RECIPES = "127_0_0_1_products", "127_0_0_1_articles", "127_0_0_1_recipes"


@dataclass
class BuiltShop:
    site: Site
    algolia: StandIn
    job: Job

    @property
    def session(self):
        return self.job.session.id

    @property
    def crawlers(self):
        return {crawler.name: crawler for crawler in self.algolia.crawlers.by_id.values()}

    def build(self, blueprint_version=None, **options):
        return build(self.job, self.algolia.account, BuildOptions(**options), blueprint_version)

    def control(self):
        return RunControl(self.job.ports, "local", self.algolia.account)

    def add_recipes(self):
        """A new kind of content, for which a repair makes a new crawler."""
        files, recipes = self.site.files, {}
        for place, fruit in enumerate(("peach", "lemon", "plum", "cherry", "mango", "lime"), 2):
            name, needs = f"Iced {fruit} tea", [f"{place} ripe {fruit}s", f"{place * 100} ml of tea"]
            data = {"@context": "https://schema.org", "@type": "Recipe", "name": name}
            script = json.dumps(data | {"recipeIngredient": needs})
            recipes[f"/recipes/iced-{fruit}-tea"] = page(
                title=name,
                text=f"Slice the {fruit}, pour the tea over it and chill the jug for {place} hours. " * place,
                head=f'<script type="application/ld+json">{script}</script>',
            )
        files |= recipes | {"/recipe-sitemap.xml": urlset(*recipes)}
        listed = "<sitemap><loc>@/recipe-sitemap.xml</loc></sitemap></sitemapindex>"
        files["/sitemap.xml"] = files["/sitemap.xml"].replace("</sitemapindex>", listed)


@contextmanager
def built_shop(cli):
    """With crawlers for its products and articles. The command line is given the account."""
    with Site(shop()) as site, StandIn([site.origin]) as algolia:
        keys = [algolia.account.app_id, *algolia.account.revealed_keys()]
        cli.env |= dict(zip(VARIABLES, keys, strict=True)) | {"CRAWLER_FACTORY_ALGOLIA_URL": algolia.url}
        with cli.job(cli.discover(site)["session"]) as job:
            for category in ("Docs", "Pages", "Legal"):
                apply(job, Select(category=category, selected=False), None)
            built = BuiltShop(site, algolia, job)
            built.build()
            yield built
