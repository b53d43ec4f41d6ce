"""Redesigns after which the text still fills, but is other text."""

from crawler_factory.content import Page, RecordField, Source
from crawler_factory.extract import SortedLines, select
from crawler_factory.services.drift.moved import followed, pairs_of
from tests.extract.sample_pages import prose
from tests.sites import urlset

TOPICS = ("kettles", "saddles", "lamps", "chairs", "clocks", "radios")
MENU = "".join(f'<div><a href="/">{name}</a></div>' for name in ("Home", "About us", "Shop", "Contact"))
MENU += "<div>Copyright 2026 The Workshop. All rights reserved.</div>"


def posts(frame, paragraphs=prose):
    """In `frame`, {text} stands for a post's paragraphs."""
    pages = {
        f"/blog/all-about-{topic}": f"<!doctype html><title>About {topic}</title><body>{MENU}"
        + frame.format(topic=topic, text=f"<h1>About {topic}</h1><p>{'</p><p>'.join(paragraphs(topic))}</p>")
        + MENU
        for topic in TOPICS
    }
    return pages | {"/sitemap.xml": urlset(*pages)}


def repaired(cli, session):
    """The one change that is reported, and a post's text after its repair."""
    [change] = cli.json("rediscover", session)["changes"]
    cli("rediscover", session, "--approve")
    [text] = [each["content"] for each in cli.lines("crawl", session) if each["url"].endswith("lamps")]
    return change["message"], text.split("\n")


def test_a_renamed_root_is_learnt_again(cli, serve):
    files = posts('<div id="content">{text}</div>')
    session = cli.discover(serve(files))["session"]
    files |= posts('<div id="piece" class="piece">{text}</div>')
    message, text = repaired(cli, session)
    assert "take in text that they left out" in message
    assert text == prose("lamps")


def test_text_that_moves_out_of_its_root_is_followed(cli, serve):
    files = posts('<div id="content">{text}</div>')
    session = cli.discover(serve(files))["session"]
    files |= posts('<div id="content"><p>Quantity of {topic}</p></div><div class="piece">{text}</div>')
    message, text = repaired(cli, session)
    assert "lack text that they had" in message
    assert text[-4:] == prose("lamps")


def test_what_a_person_dropped_stays_out_under_its_new_name(cli, serve):
    frame = '<div id="content">{{text}}<div class="{0}"><p>{1}</p></div></div>'
    note = "Our own {topic} were lent to us by a friend of the workshop, whom we thank for all the trouble."
    files = posts(frame.format("thanks", note))
    session = cli.discover(serve(files))["session"]
    [category] = [each for each in cli.json("review", session)["categories"] if each["url_count"] >= 6]
    cli("review", session, "text", category["name"], "--drop", ".thanks")
    files |= posts(frame.format("gratitude", note))
    assert repaired(cli, session)[1] == prose("lamps")


def test_pages_that_are_only_rewritten_are_no_drift(cli, serve):
    files = posts('<div id="content">{text}</div>')
    session = cli.discover(serve(files))["session"]
    files |= posts('<div id="content">{text}</div>', lambda topic: prose(f"old {topic}", 2))
    assert cli.json("rediscover", session)["changes"] == []


def test_a_field_is_followed_to_an_element_that_nothing_marks_as_it(cli, serve):
    frame = '<p class="{0}">Ines Marlow</p><div id="content">{{text}}</div><p class="{1}">{{topic}} shelf</p>'
    files = posts(frame.format("author", "place"))
    session = cli.discover(serve(files))["session"]
    [category] = [each for each in cli.json("review", session)["categories"] if each["url_count"] >= 6]
    cli("review", session, "type", category["name"], "article")
    cli("review", session, "field", "all", "shelf", "--selector", ".place")
    files |= posts(frame.format("small-print", "corner"))
    repair = cli.json("rediscover", session)["repair"]
    assert "  ! your selector for shelf, .place, finds nothing now. Its value is in .corner" in repair
    cli("rediscover", session, "--approve")
    assert {record.get("author") for record in cli.lines("crawl", session) if "/blog/" in record["url"]} == {
        "Ines Marlow"
    }


def test_a_root_that_still_serves_is_kept_for_the_pages_that_no_sample_shows(cli, serve):
    files = posts('<div id="content">{text}</div>')
    session = cli.discover(serve(files))["session"]
    files |= posts(
        f'<div id="content"><div class="menu">{MENU}</div><div class="entry-content">{{text}}</div></div>'
    )
    cli("rediscover", session)
    cli("rediscover", session, "--approve")
    stray_end = "</div><p>A last paragraph, after a stray end tag.</p>"
    files["/blog/all-about-lamps"] = files["/blog/all-about-lamps"].replace("</p></div>", f"</p>{stray_end}")
    [text] = [each["content"] for each in cli.lines("crawl", session, "--fresh") if "lamps" in each["url"]]
    assert text.split("\n") == [*prose("lamps"), "A last paragraph, after a stray end tag."]


def test_a_heading_without_its_permalink_sign_counts_as_kept():
    page = Page("https://a.example/", '<p>Menu</p><h2 id="a">Synopsis <a href="#a">¶</a></h2>')
    lines = SortedLines.of(page, [{"hierarchy": {"lvl2": "Synopsis"}}])
    assert (lines.kept, lines.left_out) == ({"Synopsis ¶"}, {"Menu"})


def test_a_list_is_followed_to_a_selector_that_gives_all_of_it_and_no_more():
    def product(name, box):
        links = f'<span class="{box}"><a rel="tag" href="/c">{name} shelf</a></span>'
        return Page(
            f"https://a.example/{name}", f'<div>{links}<span><a rel="tag" href="/t">New</a></span></div>'
        )

    before, now = ([product(name, box) for name in TOPICS] for box in ("posted_in", "filed"))
    field = RecordField(type="list", sources=[Source(kind="css", query=".posted_in a")])
    [source] = followed(field, pairs_of(before, now)).sources
    assert [node.text() for node in select(now[0], source.query)] == ["kettles shelf"]
