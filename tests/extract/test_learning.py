import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler_factory import Extractor, Page, learn_extractor
from crawler_factory.core.errors import UsageError
from crawler_factory.extract.trial import problem_with
from tests.extract.sample_pages import TOPICS, page, post, prose


@pytest.fixture(scope="module")
def blog():
    return learn_extractor([post(topic) for topic in TOPICS[:3]], "article")


def test_an_unseen_page_gives_its_fields_and_only_its_own_text(blog):
    assert blog.run(post("saddles", author="Tomas Reed", date="2 June 2023")) == [
        {
            "url": "https://example.test/blog/saddles",
            "title": "All about saddles",
            "title_length": 17,
            "author": "Tomas Reed",
            "date": "2023-06-02",
            "date_timestamp": 1685664000,
            "lang": "en",
            "content": "\n".join(prose("saddles")),
            "part": 0,
        }
    ]


def test_the_source_holds_no_sample_value_page_id_or_build_hash(blog):
    assert not re.search("kettles|Marlow|407|1x9k2q|x7Kq2", blog.source)


def test_the_source_has_only_the_helpers_that_it_calls(blog):
    assert "function asDate" in blog.source
    assert not re.search("asPrice|docSearchRecords|labelled", blog.source)


def test_the_same_pages_give_the_same_source_and_it_survives_storage(blog):
    assert learn_extractor([post(topic) for topic in TOPICS[:3]], "article").source == blog.source
    assert Extractor.model_validate_json(blog.model_dump_json()) == blog


def test_a_page_of_another_template_still_gives_a_title_and_text(blog):
    other = page("<nav>Menu</nav><div><p>We open at nine.</p></div>", "<title>Visit | The Bench</title>")
    [record] = blog.run(other)
    assert (record["title"], record["content"]) == ("Visit", "We open at nine.")
    assert "date" not in record


def test_each_of_several_templates_gets_its_root():
    def landing(topic):
        text = "".join(f"<p>{line}</p>" for line in prose(topic))
        return page(f'<div class="top"><a href="/">Shop</a></div><div id="page-body">{text}</div>')

    extractor = learn_extractor([post("kettles"), post("ladders"), landing("lanterns")], "article")
    assert extractor.run(landing("saddles"))[0]["content"] == "\n".join(prose("saddles"))
    assert extractor.run(post("saddles"))[0]["content"] == "\n".join(prose("saddles"))


def test_a_description_stands_in_for_missing_text(blog):
    [record] = blog.run(page("", '<title>Map</title><meta name="description" content="How to find us.">'))
    assert record["content"] == "How to find us."


def test_text_kept_in_noscript_is_read():
    posts = "".join(f"<p>{line}</p>" for line in prose("kettles", 15))
    thread = page(f'<div id="app"></div><noscript><h1>Kettles</h1><div class="post">{posts}</div></noscript>')
    [record] = learn_extractor([thread], "forum").run(thread)
    assert (record["title"], record["content"]) == ("Kettles", "\n".join(prose("kettles", 15)))


def test_a_field_can_be_switched_off_or_added(blog):
    edited = blog.without_field("author").with_field("profile", ".byline a", "href")
    [record] = edited.run(post("saddles"))
    assert record["profile"] == "/author/x"
    assert "author" not in record


def test_a_selector_stays_a_string(blog):
    selector = '[title="\u2028\'); throw 1; // ${x} asPrice"]'
    edited = blog.with_field("note", selector)
    assert "note" not in edited.run(post("saddles"))[0]
    assert "function asPrice" not in edited.source


@pytest.mark.parametrize("name", ["url", "content", "two words", "a:1"])
def test_a_field_needs_a_free_and_plain_name(blog, name):
    with pytest.raises(UsageError, match=name):
        blog.with_field(name, "p")


@pytest.mark.parametrize("content_type", ["article", "docs", "product", "recipe"])
@pytest.mark.parametrize(
    "html",
    [
        b"",
        bytes(range(256)) * 4,
        b"<frameset><frame></frameset>",
        b"<h1>Deep</h1>" + b"<div>" * 10_000 + b"text",
        b"<h1>Deep" + b"<span>" * 10_000 + b"text",
        b'<h1>A</h1><script type="application/ld+json">{"@type": </script><p class id>b',
        b'<h1>A</h1><script type="application/ld+json">[null, 1, {"@type": {"toString": 1}}]</script>',
        b'<h1>A</h1><x:y class="price"><a@b>$5</a@b></x:y>',
    ],
    ids=["empty", "binary", "frames", "deep", "deep-inline", "broken-json", "odd-json", "odd-tags"],
)
def test_any_bytes_give_records_or_none(html, content_type):
    odd = Page("https://example.test/", html)
    records = learn_extractor([odd], content_type).run(odd)
    assert problem_with(records) in (None, "no records", "no title", "no text")
    assert bool(records) >= (b"<h1>" in html)


FRAGMENTS = [
    "<div class='post'>",
    "</div>",
    "<h1>",
    "<h2 id=a>",
    "<p>",
    "<a href=x>",
    "<table>",
    "<nav>",
    "By Al Bo",
]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=20), max_size=30))
def test_tag_soup_never_gives_records_that_algolia_refuses(fragments):
    soup = page("".join(fragments), "<title>Soup</title>")
    assert problem_with(learn_extractor([soup], "article").run(soup)) in (None, "no text")
