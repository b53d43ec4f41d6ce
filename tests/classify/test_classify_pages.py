import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler_factory.classify import Reading, judge
from crawler_factory.classify.pages import classify_pages, read_page
from crawler_factory.content.page import Page
from crawler_factory.content.types.registry import page_types
from crawler_factory.core.errors import UsageError
from tests.classify.sample_pages import BYLINE, CARDS, EN, LABELLED, json_ld, page

PLAIN = page("/low-water/", "Low water", f"<p>{EN}</p>")


def votes_of(sample, **options):
    return {vote.layer: vote for vote in classify_pages([sample], **options).votes}


@pytest.mark.parametrize(
    ("content_type", "sample"), LABELLED, ids=[sample.url[21:] for _, sample in LABELLED]
)
def test_recognises(content_type, sample):
    assert classify_pages([sample]).content_type == content_type


def test_every_built_in_type_has_a_sample():
    assert {content_type for content_type, _ in LABELLED} == set(page_types())


def test_all_seven_layers_can_vote_and_say_why():
    sample = page(
        "/blog/low-water/",
        "Low water",
        f'<div itemscope itemtype="https://schema.org/Article">{BYLINE}<p>{EN}</p></div>',
        head=json_ld("BlogPosting") + '<meta property="og:type" content="article">',
        body_class="single-post",
    )
    verdict = classify_pages([sample])
    assert [(vote.layer, vote.content_type) for vote in verdict.votes] == [
        (n, "article") for n in range(1, 8)
    ]
    assert verdict.votes[1].because == "lives under /blog/"
    assert verdict.light == "green"


def test_a_page_with_no_signs_has_a_url_vote_and_is_not_green():
    assert set(votes_of(PLAIN)) == {2, 7}
    assert classify_pages([PLAIN]).light != "green"


@pytest.mark.parametrize(
    ("file", "content_type"),
    [
        ("post-sitemap2.xml", "article"),
        ("sitemap_products_1.xml?from=1&to=9", "product"),
        ("product_cat-sitemap.xml", "listing"),
        ("wp-sitemap-taxonomies-category-1.xml", "listing"),
        ("wp-sitemap-posts-page-1.xml", "marketing"),
        ("wp-sitemap-posts-tribe_events-1.xml", "event"),
        ("sitemap-jobs.xml.gz", "job"),
    ],
)
def test_the_sitemaps_name_decides_the_url_vote(file, content_type):
    vote = votes_of(PLAIN, sitemap=f"https://tern.example/{file}")[2]
    assert (vote.content_type, vote.because) == (content_type, f"is listed in {file.partition('?')[0]}")


@pytest.mark.parametrize(
    ("body_class", "content_type"),
    [
        ("single single-tribe_events", "event"),
        ("page-node-type-recipe", "recipe"),
        ("single single-staff", "person"),
    ],
)
def test_the_cms_names_the_type(body_class, content_type):
    sample = page("/low-water/", "Low water", f"<p>{EN}</p>", body_class=body_class)
    assert classify_pages([sample]).content_type == content_type


def test_many_declared_events_are_a_listing():
    assert (
        classify_pages([page("/summer", "Summer", CARDS, head=json_ld(*["Event"] * 8))]).content_type
        == "listing"
    )


def test_a_manuals_page_about_jobs_is_docs():
    sample = page(
        "/docs/jobs/retry", "Retrying", f"<h2>Requirements</h2><p>{EN}</p><pre><code>retry()</code></pre>"
    )
    assert classify_pages([sample]).content_type == "docs"


def test_broken_json_ld_and_rdfa_are_read():
    head = '<script type="application/ld+json">{"@type": "Recipe", "name": "Soup",}</script>'
    votes = votes_of(page("/soup", "Soup", '<div typeof="schema:Recipe"></div>', head=head))
    assert votes[3].content_type == votes[5].content_type == "recipe"


def test_a_reading_survives_storage_and_leaves_the_tree_alone():
    before = PLAIN.tree.html
    reading = read_page(PLAIN)
    assert (
        Reading.model_validate_json(reading.model_dump_json())
        == pickle.loads(pickle.dumps(reading))
        == reading
    )
    assert judge([reading]) == classify_pages([PLAIN])
    assert PLAIN.tree.html == before


def test_no_pages_is_a_usage_error():
    with pytest.raises(UsageError, match="no pages"):
        classify_pages([])


ODD_PAGES = {
    "empty": b"",
    "binary": bytes(range(256)) * 400,
    "10 MB of text": b"<p>" + b"tide " * 2_000_000,
    "10 MB of one word": b"1" * 10_000_000,
    "deep": b"<div>" * 10_000 + b"tide",
    "deep menus": b"<nav><aside>" * 5_000 + b"<h1>tide",
    "endlessly deep": b"<div>" * 2_000_000,
    "deep JSON-LD": b'<script type="application/ld+json">' + b"[" * 100_000 + b"</script>",
    "odd JSON-LD": b'<script type="application/ld+json">[1, {"@type": {"a": 1}, "@graph": 2}]</script>',
    "frames": b"<frameset><frame src=a></frameset>",
    "bare attributes": b"<body class><meta name=generator content><a href class itemtype typeof id>",
}


@pytest.mark.parametrize("name", ODD_PAGES)
def test_odd_bytes_get_a_verdict_that_is_not_green(name):
    assert classify_pages([Page("https://tern.example/x", ODD_PAGES[name])]).light != "green"


FRAGMENTS = [
    "<main>",
    "<nav>",
    "</nav>",
    "<h1>",
    "<svg>",
    "<template>",
    "<table>",
    "<p>",
    "<select>",
    BYLINE,
    CARDS,
]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(), st.lists(st.sampled_from(FRAGMENTS).map(str.encode) | st.binary()), st.none() | st.text())
def test_any_page_has_a_probability_for_every_type(url, parts, sitemap):
    reading = read_page(Page(url, b"".join(parts)), sitemap=sitemap)
    assert set(reading.scores) == set(page_types())
    assert sum(reading.scores.values()) == pytest.approx(1, abs=0.01)
    assert 2 in {vote.layer for vote in reading.votes}
