"""What can be seen before building is either mended in the config or said."""

import pytest

from crawler_factory.algolia import pattern_check, previewing
from crawler_factory.algolia.build_settings import BuildOptions
from crawler_factory.algolia.plans import PLANS, Plan
from crawler_factory.review.applying import apply
from crawler_factory.review.edits import SetExtractor, SetField
from crawler_factory.sandbox.calls import match_globs
from tests.discovery.test_links import calendar
from tests.shop import crawlers_taking, shop
from tests.sites import Reply, index, moved, page, urlset, words_for

TEAS = [path for path in shop() if path.startswith("/shop/")]


def preview(job, *options):
    """Without the warning that no crawl was checked, which holds for every site here."""
    seen = previewing.preview(job, *options)
    (unchecked,) = (each for each in seen.findings if each.kind == "unchecked")
    seen.findings.remove(unchecked)
    return seen


@pytest.fixture
def look(cli, serve):
    def look(changes, base=None, **options):
        site = serve((shop() if base is None else base) | changes if isinstance(changes, dict) else changes)
        job = cli.job(cli.discover(site, **options)["session"])
        return site, job, preview(job)

    return look


def kinds(seen):
    return {finding.kind: finding.level for finding in seen.findings}


def with_head(paths, head):
    return {path: shop()[path].replace("</title>", "</title>" + head(path)) for path in paths}


def test_a_sound_site_has_no_findings_and_its_crawlers_share_it(look, monkeypatch):
    site, job, seen = look({})
    assert seen.findings == []
    configs = [crawler.config.as_json() for crawler in seen.crawlers]
    assert sum(config["rateLimit"] for config in configs) <= 8
    assert len({config["schedule"] for config in configs}) == 5
    assert configs[0]["sitemaps"] == [f"{site.origin}/product-sitemap.xml"]
    assert (seen.forecast.crawls[0].records, seen.forecast.indices) == (8, 6)
    monkeypatch.setitem(PLANS, "free", Plan(indices=5, total_bytes=1000))
    assert kinds(preview(job)) == {"indices": "blocker", "size": "blocker"}
    apply(job, SetField(category="Blog", name="series", selector=".nowhere"), None)
    menu = "({ url, $ }) => [{ url: url.href, title: $('h1').text(), content: $('header').text() }]"
    apply(job, SetExtractor(category="Products", source=menu), None)
    assert kinds(preview(job, BuildOptions(plan="grow"))) == {
        "empty_field": "warning",
        "navigation": "warning",
    }


def test_a_schedule_shorter_than_the_crawl_is_refused(look):
    files = {f"/{n}.xml": urlset(*(f"/shop/tea-{n}-{m}" for m in range(50_000))) for n in range(2)}
    files |= {"/sitemap.xml": index(*files), "/robots.txt": "User-agent: *\nCrawl-delay: 0.001"}
    tea = shop()[TEAS[0]]

    def answer(request):
        if "/tea-" in request.path:
            return tea.replace("</h1>", f"</h1><p>{words_for(request.path)}</p>")
        return files.get(request.path)

    _, job, _ = look(answer)
    job.session.options.rate = 1
    assert "schedule" not in kinds(preview(job))
    assert kinds(preview(job, BuildOptions(schedule="daily")))["schedule"] == "blocker"


def test_the_patterns_are_checked_on_a_bounded_spread_of_a_large_inventory(look, monkeypatch):
    site, job, _ = look({})
    assert len(pattern_check.spread_of(job)) == job.session.url_count
    monkeypatch.setattr(pattern_check, "FROM_THE_INVENTORY", 3)
    monkeypatch.setattr(pattern_check, "FROM_THE_CLUSTERS", 10)
    paths = [url.removeprefix(site.origin) for url in pattern_check.spread_of(job)]
    assert len(paths) <= 13
    assert {path.split("/")[1] for path in paths} > {"shop", "blog", "docs"}


def test_a_sitemap_on_another_host_is_made_up_for(cli, serve):
    site = serve({path: html for path, html in shop().items() if "." not in path})
    store = serve({"/teas.xml": urlset(*(site.origin + path for path in TEAS))}, address="127.0.0.2")
    site.files["/robots.txt"] = f"Sitemap: {store.origin}/teas.xml"
    cli.env["CRAWLER_FACTORY_ALLOW_NETWORKS"] = "127.0.0.2/32"
    seen = preview(cli.job(cli.discover(site)["session"]))
    (fault,) = [finding for finding in seen.findings if finding.kind == "sitemap"]
    assert (fault.level, fault.url) == ("fixed", f"{store.origin}/teas.xml")
    assert seen.crawlers[0].config.as_json()["extraUrls"] == sorted(site.origin + path for path in TEAS)


def test_robots_txt_is_read_as_algolias_agent(look):
    _, _, seen = look({"/robots.txt": "User-agent: Algolia Crawler\nDisallow: /shop/\nSitemap: /sitemap.xml"})
    assert [(each.level, each.category) for each in seen.findings] == [("blocker", "Products")]


def test_a_canonical_that_redirects_back_is_ignored(look):
    changes = with_head(TEAS, lambda path: f'<link rel="canonical" href="{path}/">') | {
        f"{p}/": moved(p) for p in TEAS
    }
    _, _, seen = look(changes)
    assert (kinds(seen), seen.crawlers[0].config.as_json()["ignoreCanonicalTo"]) == (
        {"canonical": "fixed"},
        True,
    )


def test_slash_twins_are_indexed_once(look):
    twins = {f"{path}/": shop()[path] for path in TEAS[:3]}
    site, _, seen = look(
        twins | {"/product-sitemap.xml": urlset(*TEAS, *list(twins)[:2]), "/about": page(f"{TEAS[2]}/")}
    )
    taking = crawlers_taking(
        [seen.crawlers[0].model_dump()], [site.origin + path for path in [*TEAS[:2], *list(twins)[:2]]]
    )
    assert ([len(names) for names in taking], kinds(seen)["slash_twins"]) == ([1, 1, 0, 0], "fixed")


def test_a_sitemap_that_algolia_may_not_read_is_made_up_for(look):
    site, _, seen = look({"/product-sitemap.xml": Reply(shop()["/product-sitemap.xml"], 404)})
    assert kinds(seen) == {"sitemap": "fixed"}
    assert seen.crawlers[0].config.as_json()["extraUrls"] == sorted(site.origin + path for path in TEAS)


def test_noindex_other_hosts_and_old_canonicals_are_said(look):
    manual = [path for path in shop() if path.startswith("/docs/")]
    old = {f"/docs/v1{path[5:]}": shop()[path] for path in manual}
    named = with_head(manual, lambda path: f'<link rel="canonical" href="/docs/v1{path[5:]}">')
    new = {f"/docs/v2{path[5:]}": html for path, html in named.items()}
    elsewhere = [f"https://old-name.example/{n}" for n in range(9)]
    hidden = with_head(TEAS, lambda _: '<meta name="robots" content="noindex">')
    _, _, seen = look(hidden | old | new | {"/manual-sitemap.xml": urlset(*old, *new, *elsewhere)})
    assert {"noindex": "blocker", "sitemap_host": "warning", "old_canonical": "warning"}.items() <= kinds(
        seen
    ).items()


def test_a_docusaurus_site_without_its_facets_is_said(look):
    _, _, seen = look(with_head(["/"], lambda _: '<meta name="generator" content="Docusaurus v3">'))
    assert kinds(seen)["facets"] == "warning"


def test_the_traps_that_were_cut_are_kept_out(look):
    files = {path: html for path, html in shop().items() if "." not in path} | {
        "/about": page("/trap", "/shop?sort=up")
    }
    site, _, seen = look(lambda request: files.get(request.path) or calendar(request.path))
    config = seen.crawlers[0].config.as_json()
    hits = match_globs(config["exclusionPatterns"], [f"{site.origin}/trap/2999/1", site.origin + TEAS[0]])
    assert ([bool(each) for each in hits], "sort" in config["ignoreQueryParams"]) == ([True, False], True)


def test_a_site_that_refuses_us_is_built_from_seeds(cli, serve):
    site = serve(lambda _: Reply("Forbidden", 403))
    (cli.folder / "seeds.txt").write_text("\n".join(TEAS))
    cli.env["CRAWLER_FACTORY_CHROMIUM"] = "/no/browser"
    blueprint = cli.discover(site, "--seeds", "seeds.txt")
    cli("review", blueprint["session"], "type", blueprint["categories"][0]["name"], "product")
    seen = preview(cli.job(blueprint["session"]))
    (crawler,) = seen.crawlers
    assert (kinds(seen), crawler.tested_here, len(crawler.config.as_json()["extraUrls"])) == (
        {"bot_wall": "warning"},
        False,
        8,
    )
    assert "Product.offers" in crawler.config.as_json()["actions"][0]["recordExtractor"]["source"]
