"""Whole sites in the shapes that a wiki, a blog engine and a plain manual give them."""

from crawler_factory.sandbox.calls import match_globs
from tests.discovery.test_categories import WORDS, post, prose, slugs, types_by_path
from tests.sites import page, urlset

MEDIAWIKI = '<meta name="generator" content="MediaWiki 1.39">'


def wiki(address):
    """`address` gives the path of a title. The tools are under index.php either way."""
    articles = [word.capitalize() for word in WORDS]
    namespaces = dict.fromkeys(articles, "ns-0")
    namespaces |= {f"Talk:{name}": "ns-1 ns-talk" for name in articles[:4]}
    namespaces |= {f"Category:{name}": "ns-14" for name in articles[:3]}
    files = {}
    for title, classes in namespaces.items():
        tools = [f"/index.php?title={title}&{query}" for query in ("action=edit", "oldid=3", "redirect=no")]
        links = "".join(
            f'<a href="{link}">go</a>'
            for link in (*tools, address(f"Special:WhatLinksHere/{title}"), *map(address, namespaces))
        )
        html = page(title=title, head=MEDIAWIKI, body=f'class="mediawiki {classes}"', text="TEXT")
        html = html.replace("<p>TEXT</p>", f'<div class="mw-parser-output"><p>{prose(title)}</p></div>')
        files[address(title)] = html.replace("</main>", f"</main><nav>{links}</nav>")
    return files | {"/": page(address(articles[0]))}, articles


def test_a_wiki_is_indexed_without_its_tools_or_its_editors_pages(cli, serve):
    for address in ("/index.php/{}".format, "/index.php?title={}".format):
        files, articles = wiki(address)
        site = serve(files)
        found = cli.discover(site)
        types = types_by_path(cli, site, found["session"])
        assert {types[address(name)] for name in articles} == {"reference"}
        assert (types[address("Talk:River")], types[address("Category:River")]) == ("utility", "listing")
        assert next(c["confidence"] for c in found["categories"] if c["content_type"] == "reference") >= 0.85
        assert not [path for path in site.paths if "&" in path or "Special:" in path]

        config = cli.json("build", found["session"], "--dry-run")[0]["config"]
        urls = [site.origin + path for path in ("/index.php?title=River&action=edit", address("River"))]
        assert [bool(hits) for hits in match_globs(config["exclusionPatterns"], urls)] == [True, False]


def test_a_blog_with_numbered_addresses_keeps_attachments_out_and_finds_its_privacy_policy(cli, serve):
    def plain(title, classes):
        return page(title=title, text=prose(title), body=f'class="{classes}"')

    files = {f"/?p={n}": post(f"Post {n}") for n in range(8)}
    files |= {f"/?page_id={n}": plain(WORDS[n], "page page-template-default") for n in range(6)}
    files["/?page_id=9"] = plain("Privacy Policy", "privacy-policy page page-template-default")
    files |= {
        f"/?attachment_id={n}": page(title=f"img-{n}", body='class="attachment single single-attachment"')
        for n in range(4)
    }
    site = serve(files | {"/": page(*files)})
    types = types_by_path(cli, site, cli.discover(site)["session"])
    paths = ("/?p=1", "/?page_id=1", "/?page_id=9", "/?attachment_id=1")
    assert [types[path] for path in paths] == ["article", "marketing", "legal", "utility"]


def test_pages_in_the_menu_are_told_from_the_many_posts_beside_them(cli, serve):
    posts = {slug: post(slug) for slug in slugs(400, "a")}
    plain = {
        f"/{name}": page(title=name, text=prose(name), body='class="page page-template-default"')
        for name in [*(f"our-{word}" for word in WORDS[:11]), "colophon"]
    }
    menu = "".join(f'<a href="{path}">{path}</a>' for path in plain)
    home = page().replace("<main>", f"<nav>{menu}</nav><main>")
    site = serve({**posts, **plain, "/": home, "/sitemap.xml": urlset("/", *posts, *plain)})
    types = types_by_path(cli, site, cli.discover(site)["session"])
    assert {types[path] for path in plain} == {"marketing"}
    assert {types[path] for path in posts} == {"article"}


def manual_page(title, text):
    menu = "".join(f'<a href="/calls/{word}.html">{word}</a> ' for word in WORDS * 2)
    return (
        f'<!doctype html><title>{title}</title><div class="top"><div class="mainmenu">{menu}</div></div>'
        f'<div class="sheet"><h2>{title}</h2>{text}</div>'
    )


def test_a_manual_of_no_known_generator_is_docs_and_ready_to_build(cli, serve):
    def call(name):
        code = f"<pre>int {name}_open(const char *path);</pre>"
        return manual_page(f"{name}_open", f"{code}<p>Returns</p><p>{prose(name)[:400]}</p><p>See also</p>")

    files = {f"/calls/{name}.html": call(name) for name in [*WORDS, "column_index"]}
    files["/faq.html"] = manual_page("Questions", f"<p>{prose('faq')}</p>")
    files["/news.html"] = manual_page("What has changed", f"<p>{prose('news')}</p>")
    site = serve(files | {"/sitemap.xml": urlset(*files)})
    category, *others = cli.discover(site)["categories"]
    assert (category["content_type"], category["url_count"] >= len(files) - 2) == ("docs", True)
    assert all(other["selected"] for other in others)
    assert category["confidence"] >= 0.65


def test_a_page_called_default_is_not_taken_for_its_folders_index(cli, serve):
    files = {"/auth/index.html": page("default.html"), "/auth/default.html": page(title="The default")}
    site = serve(files | {"/": page("/auth/index.html")})
    assert cli.map(site)[0] == ["/", "/auth/default.html", "/auth/index.html"]


def static_blog():
    """Its theme calls every page "home", and puts the byline in the article's footer."""

    def themed(title, inner):
        menu = '<nav><a href="/index2.html">Older</a> <a href="/pages/privacy.html">Privacy</a></nav>'
        return (
            f'<!doctype html><title>{title}</title><body class="home">'
            f'<header><h1><a href="/">Bench</a></h1>{menu}</header><section id="content">{inner}</section>'
        )

    def article(word, heading="h2"):
        return (
            f'<article><{heading}><a href="/{word}-days.html">The {word} days</a></{heading}><footer>'
            '<abbr class="published">3 May 2024</abbr><address class="author">By '
            f'<a href="/author/anna-berg.html">Anna Berg</a></address></footer><p>{prose(word)}</p></article>'
        )

    posts = {f"/{word}-days.html": themed(f"The {word} days", article(word, "h1")) for word in WORDS}
    lists = {"/": WORDS[:7], "/index2.html": WORDS[7:], "/author/anna-berg.html": WORDS[3:8]}
    files = {path: themed("Bench", "".join(map(article, words))) for path, words in lists.items()}
    privacy = themed("Privacy policy", f"<h1>Privacy policy</h1><h2>Your rights</h2><p>{prose('law')}</p>")
    return files | posts | {"/pages/privacy.html": privacy}, posts


def test_a_static_blogs_posts_are_told_from_the_pages_that_list_them(cli, serve):
    files, posts = static_blog()
    site = serve(files)
    types = types_by_path(cli, site, cli.discover(site)["session"])
    assert {types[path] for path in posts} == {"article"}
    assert (types["/index2.html"], types["/author/anna-berg.html"]) == ("listing", "listing")


def test_release_notes_whose_headings_lead_off_the_site_are_no_list_of_posts(cli, serve):
    notes = "".join(
        f'<article><h2><a href="https://code.example.test/{word}">{word}</a></h2><p>{prose(word)}</p></article>'
        for word in WORDS[:3]
    )
    site = serve({"/": page("/changes"), "/changes": f"<!doctype html><title>Changes</title>{notes}"})
    assert types_by_path(cli, site, cli.discover(site)["session"])["/changes"] in ("marketing", "article")


def test_a_crawler_whose_patterns_name_each_of_its_pages_does_not_walk_the_site(cli, serve):
    posts = {f"/blog/{word}": post(word) for word in WORDS}
    legal = page(title="Privacy policy", text=prose("law"), body='class="privacy-policy"')
    site = serve(posts | {"/": page(*posts, "/privacy"), "/privacy": legal})
    crawlers = cli.json("build", cli.discover(site)["session"], "--dry-run")
    configs = {crawler["name"].rpartition("_")[2]: crawler["config"] for crawler in crawlers}
    assert configs["legal"]["discoveryPatterns"] == []
    assert configs["legal"]["extraUrls"] == [f"{site.origin}/privacy"]
    assert configs["articles"]["discoveryPatterns"] == [f"{site.origin}/**"]


def test_a_generated_reference_of_little_but_names_is_sure_enough_to_build(cli, serve):
    def members(word):
        rows = "".join(f'<li>{word}_{other}() : <a href="/{other}.html">{other}</a></li>' for other in WORDS)
        style = '<link rel="stylesheet" href="doxygen.css">'
        return f'<!doctype html><title>Members</title>{style}<div class="contents"><ul>{rows}</ul></div>'

    site = serve({f"/{word}.html": members(word) for word in WORDS} | {"/": members("all")})
    largest = cli.discover(site)["categories"][0]
    assert (largest["content_type"], largest["url_count"] >= len(WORDS)) == ("docs", True)
    assert largest["confidence"] >= 0.65
