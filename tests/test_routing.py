"""Whatever the site's paths and whichever groups they fall to, the globs agree with the routes."""

from hypothesis import given, settings
from hypothesis import strategies as st

from crawler_factory.addresses.normalise import normalise
from crawler_factory.classify.routes import routes_of
from crawler_factory.classify.shares import Share
from crawler_factory.merge.census import take_census
from crawler_factory.merge.tree import PathTree
from crawler_factory.models.pattern import ANY, NUMBER, REST, Pattern, named
from crawler_factory.models.session import Area
from crawler_factory.routing.check import misrouted
from crawler_factory.routing.globs import globs_of
from crawler_factory.routing.router import Router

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
    assert sum(cell.count for cell in census.cells) == len(urls)
    groups, expected = {}, {}
    for cell in census.cells:
        kind = random.choice("aaabc")
        common = {"tree": 0, "family": cell.family, "count": cell.count}
        groups.setdefault(kind, []).append(Share(steps=cell.steps, content_type=kind, **common))
        expected |= dict.fromkeys(cell.sample, kind)
        if cell.count > 2 and (path := tree.path_of(cell.sample[0])):
            single = Share(steps=tuple(map(named, path)), content_type="d", is_single=True, **common)
            groups.setdefault("d", []).append(single)
            expected |= {url: "d" for url in cell.sample if tree.path_of(url) == path}
    routes = routes_of([tree], groups)
    router = Router(routes)
    assert {url: router.by_address(url, "sitemap.xml").group for url in urls} == expected
    assert misrouted(routes, urls) == []


def test_ids_and_slugs_become_wildcards_and_languages_are_lifted_out():
    paths = ["/blog/", *(f"{lang}/blog/{2020 + n % 3}/post-{n}/" for lang in ("", "/fr") for n in range(9))]
    urls = [ORIGIN + path for path in paths]
    tree = PathTree.of(Area(origin=ORIGIN), urls, ())
    cells = {cell.steps: cell.count for cell in take_census([tree], {"": urls}).cells}
    assert (tree.languages, cells) == (["fr"], {("=blog",): 1, ("=blog", NUMBER, ANY): 18})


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
