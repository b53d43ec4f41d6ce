"""Text that looks like markup, and markup that is unusually large."""

import json
from html import escape, unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import crawler_factory as cf
from crawler_factory.content.links import links_on
from crawler_factory.content.main_content import bounded
from crawler_factory.extract.trial import NOT_TRIED, problem_with, try_extractor

CODE = "Map<K, V> && <img src=x onerror=run()> &amp; ?a=1&copy=2"
MANY = 16_000


def page_of(main):
    return cf.Page("https://site.test/docs/a", f"<!doctype html><title>A</title><body><main>{main}</main>")


@pytest.fixture(scope="module")
def docs():
    return cf.learn_extractor([page_of("<h1>Kettles</h1>" + "<p>A kettle heats the water.</p>" * 9)], "docs")


def test_docsearch_records_are_escaped_and_their_previews_are_not(docs):
    page = page_of(f"<h1>Set&lt;T&gt;</h1><h2 id=b>A &amp; B</h2><pre>{escape(CODE)}</pre>")
    record = docs.run(page)[-1]
    assert record["content"] == escape(CODE)
    assert (record["hierarchy"]["lvl1"], record["hierarchy"]["lvl2"]) == ("Set&lt;T&gt;", "A &amp; B")
    trial = try_extractor(docs, [page])
    samples = {field.name: field.sample for field in trial.fields}
    assert (trial.pages[0].record["content"], samples["content"], samples["title"]) == (CODE, CODE, "Set<T>")


def test_other_records_stay_plain():
    page = page_of(f"<h1>Sets</h1><p>{escape(CODE)}</p>")
    extractor = cf.learn_extractor([page], "article")
    assert (
        extractor.run(page)[0]["content"]
        == try_extractor(extractor, [page]).pages[0].record["content"]
        == CODE
    )


@settings(max_examples=25)
@given(st.text("&<>a茶😀", min_size=1, max_size=7))
def test_escaped_records_fit_and_cut_no_entity(docs, unit):
    headings = "".join(f"<h{level} id=h{level}>{escape(unit * 300)}</h{level}>" for level in range(1, 7))
    text = "".join(f"{unit}{number}" for number in range(4000))
    records = docs.run(page_of(f"{headings}<p>{escape(text)}</p>"))
    assert problem_with(records) is None
    for record in records:
        for value in filter(None, [record["content"], *record["hierarchy"].values()]):
            assert escape(unescape(value)) == value
    assert "".join(unescape(record["content"] or "") for record in records).endswith(text)


@pytest.mark.parametrize(
    "flat",
    [
        "<svg>" + '<circle r="1"/>' * MANY + "</svg>",
        "<svg><svg></svg>" + "<g><rect/><use/></g>" * MANY + "</svg>",
        "<math>" + "<mspace/>" * MANY + "</math>",
        "<embed><track><param>" * MANY,
        "<ul>" + "<li><span>x" * MANY + "</ul>",
        "<table>" + "<tbody><tr><td><font>x" * MANY + "</table>",
        "<div><span>x</div>" * MANY,
        "<script>" + "if (a<b) c();" * MANY + "</script>",
        "<!--" + "<div>" * MANY + "-->",
        '<p title="' + "<div>" * MANY + '">',
    ],
    ids=lambda flat: flat[:20],
)
def test_a_flat_page_is_read_to_its_end(flat):
    page = page_of(f'{flat}<a href="/after">After</a>')
    assert (page.is_cut, links_on(page)) == (False, ["https://site.test/after"])


@pytest.mark.parametrize(
    ("opening", "level"),
    [
        ("", "<div>"),
        ("", "<div/>"),
        ("", "<div></i>"),
        ("<svg>", "<g>"),
        ("<template>", "<div>"),
        ("<table>", "<div>"),
    ],
)
def test_a_page_that_nests_without_end_is_cut_and_says_so(opening, level):
    page = page_of(f'<a href="/before">Before</a>{opening}{level * MANY}<a href="/after">After</a>')
    assert (page.is_cut, links_on(page)) == (True, ["https://site.test/before"])


@pytest.mark.parametrize(
    "bulk", ["<svg>" + "<circle/>" * MANY + "</svg>", f"<script>{'a<b;' * MANY}</script>"], ids=len
)
def test_the_text_after_a_drawing_or_a_script_is_learnt_from(bulk):
    assert bounded(page_of(f"{bulk}<h1>Our farms</h1>")).tree.css_first("h1").text() == "Our farms"


def test_references_are_followed_among_many_json_ld_nodes():
    count = 50_000
    products = [{"@type": "Product", "name": "Tea", "brand": {"@id": f"#{n}"}} for n in range(count)]
    brands = [{"@id": f"#{n}", "name": f"Farm {n}"} for n in reversed(range(count))]
    graph = json.dumps({"@graph": products + brands, "keywords": ["tea"] * count})
    page = page_of(f'<h1>Tea</h1><p>Green.</p><script type="application/ld+json">{graph};</script>')
    assert cf.learn_extractor([page], "product").run(page)[0]["brand"] == "Farm 0"


@pytest.mark.parametrize(
    ("body", "goes_on"),
    [("const a = []; for (;;) a.push(new Array(1e6).fill(1.5));", False), ("throw 1;", True)],
)
def test_a_trial_ends_at_a_runaway_but_not_at_an_error(docs, body, goes_on):
    trial = try_extractor(docs.model_copy(update={"hand_written": f"() => {{ {body} }}"}), [page_of("")] * 3)
    assert [page.problem != NOT_TRIED for page in trial.pages] == [True, goes_on, goes_on]
    assert not trial.passed
