"""Whole sites whose shape makes their categories hard to tell."""

import json
import random
import time
from collections import Counter

from crawler_factory.crawl.saved import batch_names, crawl_state, pages_in
from tests.shop import crawlers_taking, shop
from tests.sites import index, page, urlset

WORDS = [
    "river",
    "stone",
    "garden",
    "window",
    "copper",
    "lantern",
    "harbour",
    "meadow",
    "winter",
    "paper",
    "signal",
    "orchard",
    "ladder",
    "candle",
]


def prose(seed):
    return " ".join(random.Random(seed).choices(WORDS, k=160))


def declared(kind, **more):
    return f'<script type="application/ld+json">{json.dumps({"@type": kind, **more})}</script>'


def post(name, head=""):
    data = declared("BlogPosting", datePublished="2026-03-01", author="Ines Calder")
    text = f"By Ines Calder, <time>2026-03-01</time></p><p>{prose(name)}"
    return page(title=name, text=text, head=data + head, body='class="single single-post"')


def product(name):
    data = declared("Product", name=name, offers={"@type": "Offer", "price": 5, "priceCurrency": "EUR"})
    text = f"€5 <button>Add to cart</button></p><p>{prose(name)}"
    return page(title=name, text=text, head=data, body='class="single single-product"')


def slugs(count, seed):
    return [f"/{'-'.join(random.Random(f'{seed}{n}').sample(WORDS, 3))}-{seed}{n}" for n in range(count)]


def types_by_path(cli, site, session):
    return {row["url"].removeprefix(site.origin): row["content_type"] for row in cli.lines("urls", session)}


def test_posts_and_products_at_root_level_slugs_are_told_apart_by_sitemap_and_by_selector(cli, serve):
    posts, products = {s: post(s) for s in slugs(90, "a")}, {s: product(s) for s in slugs(60, "b")}
    maps = {"/post-sitemap.xml": urlset(*posts), "/product-sitemap.xml": urlset(*products)}
    site = serve({**posts, **products, **maps, "/sitemap.xml": index(*maps)})
    session = cli.discover(site)["session"]
    assert types_by_path(cli, site, session) == dict.fromkeys(posts, "article") | dict.fromkeys(
        products, "product"
    )
    configs = [crawler["config"] for crawler in cli.json("build", session, "--dry-run")]
    assert [[action["selectorsToMatch"] for action in config["actions"]] for config in configs] == [
        [["!body.single-product"]],
        [["body.single-product"]],
    ]
    assert [config["sitemaps"] for config in configs] == [[site.origin + path] for path in maps]


def test_with_one_sitemap_the_pages_themselves_decide(cli, serve):
    pages = {s: post(s) for s in slugs(90, "a")} | {s: product(s) for s in slugs(60, "b")}
    site = serve(pages | {"/sitemap.xml": urlset(*pages)})
    blueprint = cli.discover(site)
    assert {each["content_type"] for each in blueprint["categories"]} == {"article", "product"}
    records = cli.lines("crawl", blueprint["session"])
    assert Counter("price" in record for record in records) == {True: 60, False: 90}


def test_tomorrows_lone_page_is_a_plain_page_whatever_todays_are(cli, serve):
    files = shop()
    files["/cookie-notice"] = files["/privacy"]
    files["/page-sitemap.xml"] = files["/page-sitemap.xml"].replace("/privacy", "/cookie-notice")
    site = serve(files)
    crawlers = cli.json("build", cli.discover(site)["session"], "--dry-run")
    taking = crawlers_taking(crawlers, [f"{site.origin}/cookie-notice", f"{site.origin}/our-story"])
    assert taking == [["127_0_0_1_legal"], ["127_0_0_1_pages"]]


def test_languages_and_versions_are_facets_of_one_category(cli, serve):
    manual = {path.removeprefix("/docs"): html for path, html in shop().items() if path.startswith("/docs/")}
    pages = {
        f"{lang}/docs/{v}{path}": html
        for path, html in manual.items()
        for lang in ("", "/fr")
        for v in ("v1", "v2")
    }
    site = serve(pages | {"/sitemap.xml": urlset(*pages)})
    blueprint = cli.discover(site)
    assert [(each["name"], each["url_count"]) for each in blueprint["categories"]] == [("Docs", 20)]
    assert (blueprint["languages"], blueprint["versions"]) == (["fr"], ["v1", "v2"])
    assert blueprint["categories"][0]["patterns"] == [f"{site.origin}{{,/fr}}/docs/**"]


def test_twins_are_dropped_and_near_duplicates_reported(cli, serve):
    posts = {f"/news{slug}": post(slug) for slug in slugs(5, "a")}
    first, second, *_ = posts
    posts[second] = posts[first].replace("<h1>", "<h1>Again: ")
    printed = {f"/print{path}": post(path, f'<link rel="canonical" href="{path}">') for path in posts}
    pages = posts | printed | {f"{first}/": posts[first]}
    site = serve(pages | {"/sitemap.xml": urlset(*pages)})
    blueprint = cli.discover(site)
    counts = [(each["name"], each["url_count"], each["selected"]) for each in blueprint["categories"]]
    assert counts == [("News", 5, True), ("Utility pages", 5, False)]
    assert {"twin", "slash_twin", "near_duplicate"} <= {gap["kind"] for gap in blueprint["gaps"]}
    assert types_by_path(cli, site, blueprint["session"])[f"{first}/"] is None
    assert sorted(
        r["url"].removeprefix(site.origin) for r in cli.lines("crawl", blueprint["session"])
    ) == sorted(posts)


def test_canonicals_that_lead_nowhere_cost_no_page(cli, serve):
    posts = {
        f"/news{slug}": post(slug, f'<link rel="canonical" href="/old{slug}">') for slug in slugs(5, "a")
    }
    session = cli.discover(serve(posts | {"/sitemap.xml": urlset(*posts)}))["session"]
    assert len(cli.lines("crawl", session)) == 5
    assert cli.json("build", session, "--dry-run")[0]["config"]["ignoreCanonicalTo"] is True


def test_a_new_content_type_needs_only_a_data_file(cli, serve):
    (cli.folder / "types.toml").write_text(
        '[podcast]\nlabel = "Podcasts"\n'
        '[podcast.signals]\nurl_sections = ["listen"]\nschema_types = ["PodcastEpisode"]\n'
        '[podcast.record]\nfacets = ["host"]\nfields.host.sources = ["css:.host"]\n'
    )
    cli.env["CRAWLER_FACTORY_CONTENT_TYPES"] = "types.toml"
    episodes = {
        f"/listen{slug}": page(
            title=slug, text=f'<b class="host">Tomas</b> {prose(slug)}', head=declared("PodcastEpisode")
        )
        for slug in slugs(6, "e")
    }
    blueprint = cli.discover(serve(episodes | {"/sitemap.xml": urlset(*episodes)}))
    assert [(each["name"], each["content_type"]) for each in blueprint["categories"]] == [
        ("Podcasts", "podcast")
    ]
    assert {record["host"] for record in cli.lines("crawl", blueprint["session"])} == {"Tomas"}
    (settings,) = cli.json("build", blueprint["session"], "--dry-run")[0]["config"][
        "initialIndexSettings"
    ].values()
    assert any("host" in facet for facet in settings["attributesForFaceting"])


def test_a_killed_crawl_goes_on_and_prints_every_record_once(cli, serve):
    posts = {f"/news{slug}": post(slug) for slug in slugs(200, "a")}
    site = serve(posts | {"/sitemap.xml": urlset(*posts)})
    session = cli.discover(site)["session"]
    store = cli.job(session).store
    with (
        (cli.folder / "out").open("w") as out,
        cli.start("crawl", session, "--rate", 50, stdout=out) as crawl,
    ):
        while not batch_names(store, crawl_state(store)) and crawl.poll() is None:
            time.sleep(0.005)
        crawl.kill()
    saved = {each.url for batch in batch_names(store, crawl_state(store)) for each in pages_in(store, batch)}
    site.requests.clear()
    assert sorted(
        record["url"].removeprefix(site.origin) for record in cli.lines("crawl", session)
    ) == sorted(posts)
    assert saved
    assert not saved & {site.origin + path for path in site.paths}


def test_a_manuals_indexes_are_listings_but_its_pages_about_indexes_are_not(cli, serve):
    manual = {path: html for path, html in shop().items() if path.startswith("/docs/")}
    manual["/docs/create-index"] = manual["/docs/schedules"].replace("Schedules", "Create index")
    entries = "".join(f'<a href="/docs/schedules#{word}{n}">{word}</a> ' for word in WORDS for n in (1, 2))
    manual["/docs/keyword-index"] = page(title="Index", text=entries)
    site = serve(manual | {"/sitemap.xml": urlset(*manual)})
    types = types_by_path(cli, site, cli.discover(site)["session"])
    assert (types["/docs/create-index"], types["/docs/keyword-index"]) == ("docs", "listing")
