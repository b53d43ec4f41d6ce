"""The local search follows an index's settings, as Algolia's documentation describes them."""

import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler_factory.search.engine import Engine, Query
from crawler_factory.search.filters import Filters
from crawler_factory.search.hits import hit_of
from crawler_factory.search.searching import best_pages
from crawler_factory.search.tables import Definition, write_indices

SETTINGS = {
    "searchableAttributes": ["title", "sku", "tags", "content"],
    "attributesForFaceting": ["searchable(brand)"],
    "customRanking": ["desc(sold)"],
}
RECORDS = [
    {"url": "a", "title": "Kettle", "content": "For green tea and black coffee.", "brand": "Acme", "sold": 1},
    {"url": "b", "title": "Green tea", "sku": "TEAGREEN", "brand": "Acme", "price": 5, "sold": 2},
    {"url": "c", "title": "Tea, green and strong", "tags": ["hot", "drink"], "price": 30, "sold": 9},
    {
        "url": "d",
        "title": "Grean tea",
        "content": "A hot drink from 静岡の煎茶 Café",
        "brand": "Bo",
        "sold": 5,
    },
    {"url": "d", "title": "Grean tea", "content": "Its second part, about kettles.", "sold": 4},
]


def engine_with(synonyms=(), records=RECORDS, **settings):
    db = sqlite3.connect(":memory:")
    write_indices(
        db, {"i": Definition(SETTINGS | settings, list(synonyms))}, (("i", each) for each in records)
    )
    return Engine(db)


@pytest.mark.parametrize(
    ("query", "settings", "urls"),
    [
        ("green tea", {}, "bacdd"),  # Typos, then proximity, then the attribute.
        ("green tea", {"ranking": ["typo", "attribute", "proximity", "custom"]}, "bcadd"),
        ("green tea", {"searchableAttributes": ["content", "title"]}, "abcdd"),
        ("green tea", {"typoTolerance": False}, "bac"),
        ("green tea", {"distinct": True, "attributeForDistinct": "url"}, "bacd"),
        ("tea", {"searchableAttributes": ["unordered(title)"]}, "cddb"),
        ("tea", {"searchableAttributes": ["title"]}, "cddb"),
        ("teagrean", {}, "b"),
        ("teagrean", {"disableTypoToleranceOnAttributes": ["sku"]}, ""),
        ("hot drink", {}, "dc"),  # The values of a list are far apart.
        ("black cof", {}, "a"),
        ("blac coffee", {"minWordSizefor1Typo": 5}, ""),
        ("kettles", {"ignorePlurals": True, "typoTolerance": False}, "ad"),
        ("black zebra coffee", {}, ""),
        ("black zebra coffee", {"removeWordsIfNoResults": "allOptional"}, "a"),
        ("煎茶 CAFE", {}, "d"),
    ],
)
def test_a_setting_changes_the_hits(query, settings, urls):
    assert "".join(each.record["url"] for each in engine_with(**settings).search(Query(query))) == urls


def test_synonyms_filters_and_facets():
    engine = engine_with([["matcha", "green tea"]])

    def urls(text, *filters):
        return [each.record["url"] for each in engine.search(Query(text, filters=Filters(filters)))]

    assert urls("matcha") == ["b", "a"]
    assert urls("tea", "brand:acme") == ["b", "a"]
    assert urls("", "brand:Acme", "brand:Bo") == ["d", "b", "a"]
    assert urls("tea", "price<20") == ["b"]
    assert engine.indices["i"].counts(Query("tea"), engine.speller()).facets == {
        "brand": {"Acme": 2, "Bo": 1}
    }


def test_the_best_match_is_found_among_many_that_rank_higher():
    many = [{"url": str(n), "title": f"Tea number {n} is green", "sold": 99} for n in range(300)]
    [first, *_] = engine_with(records=many + RECORDS).search(Query("green tea"))
    assert hit_of(first.record, "", first.terms).matched == ["Green", "tea"]


@given(st.text(st.characters() | st.sampled_from('"*^:(){}+-¦§¤ tea')), st.text(max_size=20))
def test_any_text_can_be_stored_and_asked_for(query, title):
    engine = engine_with(
        [[title, "tea"]],
        [*RECORDS, {"url": "e", "title": title, "content": query}],
        removeWordsIfNoResults="allOptional",
    )
    for found in engine.search(Query(query)):
        assert hit_of(found.record, "", found.terms).url in "abcde"


def test_the_sections_of_one_page_do_not_crowd_out_the_other_pages():
    sections = [{"url": f"long#{n}", "title": "Green tea", "sold": 9} for n in range(100)]
    engine = engine_with(records=[*sections, *RECORDS], distinct=True, attributeForDistinct="url")
    assert [each.record["url"] for each in best_pages(engine, Query("green tea", 3))] == ["long#0", "b", "a"]
