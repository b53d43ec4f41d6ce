import gzip
import re
from collections import Counter
from ipaddress import ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler_factory.discovery.inventory.merging import MergePlan
from crawler_factory.discovery.walk.parts import BUCKETS, buckets_of, partition_of
from crawler_factory.fetching.guard import Guard
from tests.sites import Reply, index, moved, page, urlset, walk_here

AB = urlset("/a", "/b")


@pytest.fixture
def walk(serve, new_job):
    def walk(files, path="/", **options):
        site = serve({"/": page(), **files} if isinstance(files, dict) else files)
        paths, inventory = walk_here(new_job(site.origin + path, sitemaps_only=True, **options))
        return paths, inventory.gaps, site

    return walk


WHOLE = {
    "an index that lists itself": {"/sitemap.xml": index("/sitemap.xml", "/1.xml"), "/1.xml": AB},
    "a child that redirects to its index": {
        "/sitemap.xml": index("/1.xml", "/2.xml"),
        "/1.xml": AB,
        "/2.xml": moved("/sitemap.xml"),
    },
    "robots.txt as its own sitemap": {"/robots.txt": "Sitemap: @/robots.txt\nSitemap: @/s", "/s": AB},
    "fifty indexes deep": {"/sitemap.xml": index("/0.xml"), "/50.xml": AB}
    | {f"/{n}.xml": index(f"/{n + 1}.xml") for n in range(50)},
    "a urlset of sitemaps": {"/sitemap.xml": urlset("/a", "/more.xml.gz"), "/more.xml.gz": urlset("/b")},
    "a query in a child": {"/sitemap.xml": index("/s?from=1&amp;to=2"), "/s?from=1&to=2": AB},
    "a soft 404 in the usual place": {"/sitemap.xml": moved("/"), "/wp-sitemap.xml": AB},
    "a sitemap with status 404": {"/sitemap.xml": Reply(AB, 404)},
    "only a news sitemap declared": {
        "/robots.txt": "Sitemap: /news",
        "/news": urlset("/a"),
        "/sitemap.xml": urlset("/b"),
    },
    "relative entries after a redirect": {
        "/sitemap.xml": moved("/maps/s"),
        "/maps/s": urlset("../a", "../b"),
    },
    "broken off the first time": {"/sitemap.xml": [AB[:-30], AB]},
    "a sitemap that robots.txt names but disallows": {
        "/robots.txt": "User-agent: *\nDisallow: /s\nSitemap: /s",
        "/s": AB,
    },
    "assets, twins and other sites": {
        "/sitemap.xml": urlset("/a", "/b#x", "/%62", "/p.JPG", "https://elsewhere.example/c")
    },
}


@pytest.mark.parametrize("files", WHOLE.values(), ids=WHOLE)
def test_the_site_is_read_whole(walk, files):
    paths, gaps, _ = walk(files)
    assert paths == ["/a", "/b"]
    assert not any(gap.incomplete for gap in gaps)


def test_a_sitemap_reached_by_several_routes_is_fetched_once(walk):
    files = {
        "/robots.txt": "Sitemap: /1.xml\nSitemap: /sitemap.xml",
        "/sitemap.xml": index("/1.xml", "/2.xml"),
    }
    _, _, site = walk(files | {"/1.xml": AB, "/2.xml": index("/1.xml#again")})
    assert max(Counter(site.paths).values()) == 1


def test_a_page_named_like_a_sitemap_stays_a_page(walk):
    paths, _, _ = walk({"/sitemap.xml": urlset("/sitemap-tips", "/spec.xml"), "/sitemap-tips": page()})
    assert paths == ["/sitemap-tips", "/spec.xml"]


def test_each_languages_undeclared_sitemap_is_found(walk):
    alternate = '<xhtml:link rel="alternate" hreflang="de" href="@/de/a"/></url>'
    files = {"/": page("/fr/"), "/sitemap.xml": AB.replace("</url>", alternate)}
    paths, _, _ = walk(files | {"/fr/sitemap.xml": urlset("/fr/x"), "/de/sitemap.xml": urlset("/de/y")})
    assert paths == ["/a", "/b", "/de/y", "/fr/x"]


def test_a_sitemap_may_live_on_another_host_and_name_the_sites_twin(serve, new_job):
    store, site = serve({}), serve({"/": page()})
    site.files["/robots.txt"] = f"Sitemap: files.example:{store.port}/map"
    store.files["/map"] = urlset(f"https://www.shop.example:{site.port}/a", "http://localhost/b")
    guard = Guard(allowed_networks=(ip_network("127.0.0.1"),), resolve=lambda _: ["127.0.0.1"])
    paths, inventory = walk_here(new_job(f"http://shop.example:{site.port}", guard=guard, sitemaps_only=True))
    assert paths == ["/a"]
    assert {gap.kind for gap in inventory.gaps} == {"twin_origin", "off_site"}


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (None, "answered 404"),
        (page(), "it is not a sitemap"),
        (moved("/bad.xml"), "in a loop"),
        (gzip.compress(AB.encode())[:-20], "cut short"),
        (gzip.compress(b"<urlset>" + b" " * 50_000_000), "over 4 MB"),
    ],
    ids=["dead", "HTML", "a loop", "cut gzip", "a bomb"],
)
def test_one_bad_child_is_a_gap_and_the_rest_is_read(walk, bad, reason):
    paths, gaps, _ = walk({"/sitemap.xml": index("/bad.xml", "/good.xml"), "/good.xml": AB, "/bad.xml": bad})
    assert paths == ["/a", "/b"]
    assert [reason in gap.reason for gap in gaps if gap.incomplete] == [True]


def test_a_file_past_the_protocols_limit_is_read_and_one_past_ours_is_cut(walk):
    files = {"/sitemap.xml": urlset(*(f"/p/{n}" for n in range(60_000)))}
    paths, gaps, _ = walk(files)
    assert (len(paths), [gap.incomplete for gap in gaps]) == (60_000, [False])
    paths, gaps, _ = walk(files, limits={"sitemap_bytes": 1 << 20})
    assert 10_000 < len(paths) < 30_000
    assert "larger than the limit of 1 MB" in gaps[0].reason


@pytest.mark.parametrize("spelling", ["/s/{}{}.xml", "/s/{}/{}.xml"])
def test_an_index_that_makes_up_indexes_is_cut(walk, spelling):
    def files(request):
        if made_up := re.fullmatch(r"/s/(.*)\.xml", request.path):
            return index(*(spelling.format(made_up[1], n) for n in range(3)))
        return {"/": page(), "/sitemap.xml": index("/s/1.xml", "/real.xml"), "/real.xml": AB}.get(
            request.path
        )

    paths, gaps, site = walk(files)
    assert (paths, gaps[0].kind) == (["/a", "/b"], "endless")
    assert len(site.requests) < 150


def test_many_small_sitemaps_are_merged_from_packs_and_lose_nothing(cli, serve):
    files = {f"/post-{n}.xml": urlset(f"/p/{n}", f"/p/{n + 1}") for n in range(45)}
    paths, _ = cli.map(serve(files | {"/sitemap.xml": index(*files)}), "--sitemaps-only")
    assert paths == sorted(f"/p/{n}" for n in range(46))
    plan = cli.job(cli.latest_session()).store.must_load("round-1/merge-plan", MergePlan)
    assert [len(parts) for parts in plan.parts.values()] == [1]


@given(st.integers(1, BUCKETS), st.integers(0, BUCKETS - 1))
def test_a_bucket_is_in_its_partitions_range(partitions, bucket):
    assert bucket in buckets_of(partition_of(bucket, partitions), partitions)


@pytest.mark.parametrize(
    ("sitemap", "remark"),
    [("@/a\n", "plain text"), (urlset("/a"), "50 MB")],
    ids=["text", "large"],
)
def test_a_sitemap_that_other_crawlers_may_refuse_is_read_with_a_remark(cli, serve, sitemap, remark):
    padding = f"<url><loc>@/a</loc>{' ' * 1_000_000}</url>" * 53
    site = serve({"/sitemap.xml": sitemap.replace("</urlset>", f"{padding}</urlset>")})
    paths, said = cli.map(site, "--sitemaps-only")
    assert (paths, remark in said) == (["/a"], True)
