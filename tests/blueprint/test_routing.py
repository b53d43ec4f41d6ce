"""Whatever the site's paths and whichever groups they fall to, the globs agree with the routes."""

from hypothesis import given, settings
from hypothesis import strategies as st

from crawler_factory.blueprint.routing.check import misrouted
from crawler_factory.blueprint.routing.globs import globs_of
from crawler_factory.blueprint.routing.router import Router
from crawler_factory.core.session import Area
from crawler_factory.discovery.grouping.routes import routes_of
from crawler_factory.discovery.grouping.subclusters import Subcluster
from crawler_factory.discovery.inventory.census import take_census
from crawler_factory.discovery.inventory.tree import PathTree
from crawler_factory.urls.pattern import ANY, NUMBER, REST, Pattern, named
from crawler_factory.urls.spelling import normalise

ORIGIN = "https://shop.example"
NAMES = [
    *("blog", "docs", "tag", "page", "fr", "de", "2024", "7", "a-post", "b.html", "c", "d", "e", "Tag:x"),
    *("f(1)", "g,h", "i*", "j+k", "!l", "@m", "[n]", "o$", "1..3", ".net", "é", "it's", "{p}", "q|r"),
]
paths = st.builds(
    lambda names, ending: "/" + "/".join(names) + ending,
    st.lists(st.sampled_from(NAMES), max_size=4),
    st.sampled_from(["", "", "/", "?id=1", "/?p=2&q=3"]),
)


@settings(max_examples=150)
@given(
    st.lists(paths, min_size=1, max_size=60), st.randoms(use_true_random=False), st.sampled_from(["", "/v"])
)
def test_each_url_falls_to_exactly_its_own_groups_action(paths, random, root):
    urls = sorted({normalise(ORIGIN + root + path.replace("//", "/")) for path in paths})
    tree = PathTree.of(Area(origin=ORIGIN, path=root), urls, {"tag", "page"})
    census = take_census([tree], {"sitemap.xml": urls})
    assert sum(cluster.count for cluster in census.clusters) == len(urls)
    groups, expected = {}, {}
    for cluster in census.clusters:
        kind = random.choice("aaabc")
        common = {"tree": 0, "family": cluster.family, "count": cluster.count}
        groups.setdefault(kind, []).append(Subcluster(steps=cluster.steps, content_type=kind, **common))
        expected |= dict.fromkeys(cluster.sample, kind)
        if cluster.count > 2 and (path := tree.path_of(cluster.sample[0])):
            single = Subcluster(steps=tuple(map(named, path)), content_type="d", is_single=True, **common)
            groups.setdefault("d", []).append(single)
            expected |= {url: "d" for url in cluster.sample if tree.path_of(url) == path}
    routes = routes_of([tree], groups)
    router = Router(routes)
    assert {url: router.by_address(url, "sitemap.xml").group for url in urls} == expected
    assert misrouted(routes, urls) == []


def test_ids_and_slugs_become_wildcards_and_languages_are_lifted_out():
    paths = ["/blog/", *(f"{lang}/blog/{2020 + n % 3}/post-{n}/" for lang in ("", "/fr") for n in range(9))]
    urls = [ORIGIN + path for path in paths]
    tree = PathTree.of(Area(origin=ORIGIN), urls, ())
    clusters = {cluster.steps: cluster.count for cluster in take_census([tree], {"": urls}).clusters}
    assert (tree.languages, clusters) == (["fr"], {("=blog",): 1, ("=blog", NUMBER, ANY): 18})


def test_globs_are_folded():
    steps = [
        ("=blog", ANY),
        ("=de|fr", "=blog", ANY),
        ("=terms",),
        ("=privacy",),
        ("=docs", REST),
        ("=docs", "=a"),
    ]
    globs = [glob.removeprefix(ORIGIN) for glob in globs_of(Pattern(ORIGIN, each) for each in steps)]
    assert globs == ["/docs/**", "/{privacy,terms}{,/}", "{,/de,/fr}/blog/*"]
