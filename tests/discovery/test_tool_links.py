import pytest

from crawler_factory.algolia.pattern_check import check_exclusions
from crawler_factory.algolia.previewing import preview
from crawler_factory.discovery.walk.tools import tool_behind
from crawler_factory.sandbox.calls import match_globs
from tests.shop import shop
from tests.sites import page, urlset

SITE = "https://wiki.example.test"
TOOLS = [
    "/index.php?title=Kettle&action=edit",
    "/w/index.php?title=Talk:Kettle/Old&action=edit&section=2",
    "/w/index.php?action=history&title=Kettle/Lid",
    "/kettle?do=revisions",
    "/wp-login.php?action=lostpassword",
    "/doku.php?do=admin&page=config",
    "/lib/exe/detail.php?id=kettle&media=lid.png",
    "/wiki/lib/exe/fetch.php?media=lid.png",
    "/index.php?title=Kettle&oldid=12",
    "/index.php?title=Kettles&redirect=no",
    "/wiki/Special:Random",
    "/index.php/Special:WhatLinksHere/Kettle",
    "/index.php?title=Special:UserLogin&returnto=Kettle",
    "/wiki/Sp%C3%A9cial:Recherche",
]
PAGES = [
    "/index.php?title=Kettle",
    "/index.php?action=view&id=7",
    "/index.php?action=editorial",
    "/walks?diff=easy",
    "/index.php?transaction=edit",
    "/wiki/Special_relativity",
    "/wiki/Christmas_Special:_Part_2",
    "/wiki/Special:MyLanguage/Kettle",
    "/index.php?title=Special:MyLanguage/Kettle",
]


@pytest.mark.parametrize("path", TOOLS)
def test_a_tool_is_kept_out_of_by_a_glob_that_spares_pages(path):
    gap = tool_behind(SITE + path)
    hits = match_globs([gap.pattern], [SITE + each for each in (path, *PAGES)])
    assert [bool(hit) for hit in hits] == [True] + [False] * len(PAGES)


@pytest.mark.parametrize("path", PAGES)
def test_a_page_is_not_taken_for_a_tool(path):
    assert tool_behind(SITE + path) is None


def test_pages_that_a_sitemap_lists_at_a_tools_address_are_not_excluded(cli, serve):
    paths = [f"/shop.php?action=info&id={number}" for number in range(8)]
    files = dict(
        zip(
            paths,
            (html for path, html in shop().items() if path.startswith("/shop/") and path != "/shop/"),
            strict=True,
        )
    )
    sitemap = urlset("/", *(path.replace("&", "&amp;") for path in paths))
    site = serve(files | {"/": page(paths[0]), "/sitemap.xml": sitemap})
    found = cli.discover(site)
    assert "tool" in {gap["kind"] for gap in found["gaps"]}
    with cli.job(found["session"]) as job:
        crawler = max(preview(job).crawlers, key=lambda each: each.url_count)
    assert crawler.url_count >= 8
    assert not any(
        match_globs(crawler.config.as_json().get("exclusionPatterns", []), [site.origin + paths[3]])
    )
    assert check_exclusions(crawler) == []
    crawler.config.exclusion_patterns = ["**"]
    assert [finding.level for finding in check_exclusions(crawler)] == ["blocker"]
