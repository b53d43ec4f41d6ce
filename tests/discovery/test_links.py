import re
from ipaddress import ip_network

import pytest

from crawler_factory.core.deadline import NEVER
from crawler_factory.core.errors import UsageError
from crawler_factory.core.session import Answer
from crawler_factory.discovery.probe.first_touch import confirm_scope, probe_site
from crawler_factory.fetching.guard import Guard
from crawler_factory.services import sessions
from tests.sites import Reply, moved, page, urlset, walk_here

NOINDEX = '<meta name="robots" content="noindex">'


def canonical(path):
    return f'<link rel="canonical" href="{path}">'


@pytest.fixture
def walk(serve, new_job):
    def walk(files, **options):
        site = serve(files)
        return (*walk_here(new_job(site.origin, **options)), site)

    return walk


def test_only_live_canonical_indexable_pages_are_listed(walk):
    links = [
        "/a",
        "/a/",
        "/old",
        "/copy",
        "/hidden",
        "/tagged",
        "/dead",
        "/stub",
        "/shut",
        "/closed",
        "/r.pdf",
        "/i.png",
    ]
    paths, inventory, site = walk(
        {
            "/robots.txt": "User-agent: *\nDisallow: /shut",
            "/": page(*links, "mailto:a@b.example") + '<a rel="nofollow" href="/never">',
            "/a": page(),
            "/a/": page(),
            "/old": moved("/new"),
            "/new": page(head=canonical("/")),
            "/copy": page(head=canonical("/a")),
            "/hidden": page("/behind", head=NOINDEX),
            "/behind": page(head=canonical("/gone")),
            "/tagged": Reply(page(), headers={"X-Robots-Tag": "noindex"}),
            "/stub": page(head='<meta http-equiv="refresh" content="0; url=/target">'),
            "/target": page(),
            "/closed": page("/never", head='<meta name="robots" content="nofollow">'),
        }
    )
    assert paths == ["/", "/a", "/behind", "/closed", "/new", "/r.pdf", "/target"]
    assert not {"/never", "/shut", "/r.pdf", "/i.png"} & set(site.paths)
    assert [(gap.kind, gap.count) for gap in inventory.gaps] == [("dead_page", 2)]


def blog(listed, pages=12, spelling="/blog/page/{}"):
    """Ten posts to a page, of which the sitemap has those that `listed` picks."""
    posts = [f"/post/{n}" for n in range(pages * 10)]
    files = {post: page(title=post) for post in posts}
    for number in range(1, pages + 1):
        following = f'<a rel="next" href="{spelling.format(number + 1)}">Older</a>' * (number < pages)
        files["/blog" if number == 1 else spelling.format(number)] = (
            page(*posts[number * 10 - 10 :][:10]) + following
        )
    menu = '<nav><a href="/blog">Our blog</a></nav><footer><nav><a href="/legal">Legal</a></nav></footer>'
    return files | {
        "/": page() + menu,
        "/legal": page(),
        "/sitemap.xml": urlset("/", "/blog", *filter(listed, posts)),
    }


@pytest.mark.parametrize("spelling", ["/blog/page/{}", "/blog?page={}", "/blog/{}/"])
def test_a_good_sitemap_keeps_link_following_to_a_small_budget(cli, serve, spelling):
    site = serve(blog(lambda post: post not in ("/post/45", "/post/55"), spelling=spelling))
    paths, said = cli.map(site)
    assert ("/post/45" in paths, "/post/55" in paths) == (True, False)
    assert (spelling.format(5) in site.paths, spelling.format(6) in site.paths) == (True, False)
    assert "Coverage is high" in said
    rows = {row["url"].removeprefix(site.origin): row for row in cli.lines("urls", cli.latest_session())}
    assert rows["/post/45"]["found_by"] == ["links", "archives"]
    assert rows["/post/99"]["found_by"] == ["sitemaps"]
    assert rows["/legal"]["found_by"] == ["navigation", "links"]
    assert rows["/legal"]["menu"] == {"label": "Legal", "place": "footer", "position": 1}
    assert rows["/blog"]["menu"] == {"label": "Our blog", "place": "navigation", "position": 1}


def test_a_sparse_sitemap_has_links_followed_to_the_end(walk):
    paths, inventory, _ = walk(blog(lambda post: post.endswith("0")))
    assert sum(path.startswith("/post/") for path in paths) == 120
    assert (inventory.coverage.level, round(inventory.coverage.sitemap_share, 1)) == ("medium", 0.1)


def test_links_that_are_dead_or_copies_do_not_count_against_the_sitemap(walk):
    junk = {f"/copy/{n}": page(head=canonical("/a")) for n in range(15)} | {
        f"/dead/{n}": None for n in range(15)
    }
    _, inventory, _ = walk({"/": page("/a", *junk), "/a": page(), "/sitemap.xml": urlset("/a"), **junk})
    assert inventory.coverage.sitemap_share == 1


def test_the_time_budget_pauses_with_a_blueprint_and_resume_goes_on(cli, serve):
    site = serve({f"/{n or ''}": Reply(page(f"/{n + 1}" * (n < 11)), delay=0.15) for n in range(12)})
    paused = cli.discover(site, "--link-minutes", 0.01, exits=3)
    assert (paused["paused"], paused["gaps"][0]["kind"]) == (True, "paused")
    assert 0 < paused["url_count"] < 12
    assert paused["categories"]
    assert cli.json("sessions")[0]["status"] == "paused"
    site.files = {path: reply.body for path, reply in site.files.items()}
    while cli.json("sessions")[0]["status"] == "paused":
        with cli.start("resume", paused["session"]) as process:
            process.communicate()
    whole = cli.json("resume", paused["session"])
    assert (whole["paused"], whole["url_count"]) == (False, 12)
    assert len(set(site.paths)) == len(site.paths)


def calendar(path):
    if month := re.fullmatch(r"/trap(?:/(\d+)/(\d+))?", path):
        number = int(month[1] or 2027) * 12 + int(month[2] or 1) - 1
        return page(
            *(f"/trap/{n // 12}/{n % 12 + 1}" for n in (number - 1, number + 1)), title=f"Month {number}"
        )


def facets(path):
    if path.startswith("/trap"):
        return page(
            *(f"{path}{'&' if '?' in path else '?'}f{n}=on" for n in range(6) if f"f{n}=" not in path),
            "/trap?sort=up",
        )


def counter(path):
    if number := re.fullmatch(r"/trap(?:\?n=(\d+))?", path):
        return page(f"/trap?n={int(number[1] or 0) + 1}")


def growing(path):
    return page(f"{path}/more") if path.startswith("/trap") else None


@pytest.mark.parametrize(("trap", "most"), [(calendar, 80), (facets, 60), (counter, 280), (growing, 20)])
def test_an_endless_space_is_cut_and_the_rest_is_read(walk, trap, most):
    real = {"/": page("/trap", "/a"), "/a": page("/b"), "/b": page()}
    paths, inventory, site = walk(lambda request: real.get(request.path) or trap(request.path))
    assert {"/a", "/b"} < set(paths)
    assert "endless" in {gap.kind for gap in inventory.gaps}
    assert len(site.requests) < most


def test_a_long_chain_of_real_pages_is_not_cut(walk):
    def words(number):
        return "".join(chr(ord("a") + int(digit)) for digit in str(number))

    paths, inventory, _ = walk(
        {f"/{n or ''}": page(f"/{n + 1}" * (n < 299), text=words(n)) for n in range(300)}
    )
    assert (len(paths), inventory.gaps) == (300, [])


def test_chosen_subdomains_join_the_session_under_their_own_robots_txt(serve, new_job):
    def files(request):
        host = request.headers["Host"].partition(":")[0]
        return {
            ("shop.example", "/"): page(docs, docs.replace("docs", "blog"), "http://notshop.example/"),
            ("shop.example", "/sitemap.xml"): urlset(f"http://shop.example:{site.port}/x", f"{docs}/listed"),
            ("docs.shop.example", "/robots.txt"): "User-agent: *\nDisallow: /x",
            ("docs.shop.example", "/sitemap.xml"): urlset(f"{docs}/x", f"{docs}/y"),
        }.get((host, request.path))

    site = serve(files)
    docs = f"http://docs.shop.example:{site.port}"
    guard = Guard(allowed_networks=(ip_network("127.0.0.1"),), resolve=lambda _: ["127.0.0.1"])
    job = new_job(f"http://shop.example:{site.port}", guard=guard, sitemaps_only=True)
    probe_site(job, NEVER)
    job.update(stage="confirm")
    assert job.session.preflight.subdomains == [docs, docs.replace("docs", "blog")]
    with pytest.raises(UsageError, match="not a subdomain"):
        sessions.answer(job, Answer(subdomains=["notshop.example"]))
    sessions.answer(job, Answer(subdomains=["docs"]))
    confirm_scope(job, NEVER)
    assert walk_here(job)[0] == ["/x", f"{docs}/listed", f"{docs}/y"]
