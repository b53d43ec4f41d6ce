import pytest

from crawler_factory import learn_extractor
from crawler_factory.extract import index_settings
from tests.extract.sample_pages import json_ld, page, post


def record_of(sample, content_type):
    return learn_extractor([sample], content_type).run(sample)[0]


def read(type_, text, lang):
    extractor = learn_extractor([], "legal").with_field("value", "p", type=type_)
    return extractor.run(page(f"<h1>A</h1><p>{text}</p>", lang=lang))[0].get("value")


@pytest.mark.parametrize(
    ("text", "lang", "price"),
    [
        ("$1,299.50", "en", 1299.5),
        ("1.299,50 €", "de", 1299.5),
        ("1&nbsp;299,50 kr", "sv", 1299.5),
        ("CHF 1'299.50", "de", 1299.5),
        ("₹1,29,999", "en", 129999),
        ("$24.990", "es", 24990),
        ("19.9900", "en", 19.99),
        ("£5 - £9", "en", 5),
        ("Ask us", "en", None),
    ],
)
def test_prices_are_read_as_each_locale_writes_them(text, lang, price):
    assert read("price", text, lang) == price


@pytest.mark.parametrize(
    ("text", "lang", "date"),
    [
        ("Posted Mar. 5th, 2024", "en", "2024-03-05"),
        ("5. März 2024", "de", "2024-03-05"),
        ("1er juillet 2024", "fr", "2024-07-01"),
        ("5 de marzo de 2024", "es", "2024-03-05"),
        ("5 марта 2024", "ru", "2024-03-05"),
        ("2024年3月5日", "ja", "2024-03-05"),
        ("03/05/2024", "en-US", "2024-03-05"),
        ("03/05/2024", "en-GB", "2024-05-03"),
        ("2024-03-05T09:30:00+01:00", "en", "2024-03-05T09:30:00+01:00"),
        ("30 February 2024", "en", None),
        ("Spring 2024", "en", None),
    ],
)
def test_dates_are_read_as_each_locale_writes_them(text, lang, date):
    assert read("date", text, lang) == date


def test_a_product_is_read_from_json_ld():
    offer = {"price": "12.50", "priceCurrency": "EUR", "availability": "https://schema.org/InStock"}
    product = {"@type": ["Product"], "sku": 4711, "brand": {"@id": "#maker"}, "offers": [offer]}
    graph = {"@graph": [product, {"@id": "#maker", "@type": "Brand", "name": "Tin &amp; Co"}]}
    record = record_of(page("<h1>Kettle</h1><p>It boils.</p>", json_ld(graph)), "product")
    wanted = {"price": 12.5, "currency": "EUR", "sku": "4711", "brand": "Tin & Co", "availability": "InStock"}
    assert {name: record[name] for name in wanted} == wanted


def test_a_product_without_markup_gives_its_current_price():
    body = """<h1>Kettle</h1><del class="old-price">24,00 €</del> <b class="price">19,90 €</b>
        <p class="code">SKU: KT-200</p><p>It boils.</p>"""
    record = record_of(page(body, lang="de"), "product")
    assert (record["price"], record["currency"], record["sku"]) == (19.9, "EUR", "KT-200")


def test_ingredients_are_found_under_their_heading():
    body = "<h1>Dough</h1><h2>Ingredients</h2><ul><li>2 cups flour<li>1 cup water</ul><ul><li>Knead</ul>"
    assert record_of(page(body), "recipe")["ingredients"] == ["2 cups flour", "1 cup water"]


def test_a_users_file_adds_a_type_with_its_own_fields(tmp_path, monkeypatch):
    types = tmp_path / "types.toml"
    types.write_text(
        """
        [course.record]
        facets = ["level"]
        fields.level.sources = ["jsonld:Course.educationalLevel", "css:.level"]
        fields.fee = { type = "price", sources = ["css:.fee@data-amount"] }

        [podcast]
        """
    )
    monkeypatch.setenv("CRAWLER_FACTORY_CONTENT_TYPES", str(types))
    course = page('<h1>Knots</h1><p class="level">Beginner</p><p class="fee" data-amount="40">Forty</p>')
    extractor = learn_extractor([course], "course")
    [record] = extractor.run(course)
    assert (record["title"], record["level"], record["fee"]) == ("Knots", "Beginner", 40)
    assert index_settings(extractor)["attributesForFaceting"] == ["lang", "level"]
    assert set(record_of(course, "podcast")) == {"url", "title", "title_length", "content", "lang", "part"}


def test_index_settings_follow_the_fields():
    extractor = learn_extractor([post("kettles")], "article")
    assert index_settings(extractor)["customRanking"] == [
        "desc(date_timestamp)",
        "asc(title_length)",
        "asc(part)",
    ]
    edited = index_settings(extractor.without_field("date").with_field("series", ".series"))
    assert edited["customRanking"] == ["asc(title_length)", "asc(part)"]
    assert "series" in edited["searchableAttributes"]


def test_docs_have_the_facets_that_docsearch_filters_on():
    facets = index_settings(learn_extractor([], "docs"))["attributesForFaceting"]
    assert {"type", "lang", "language", "version", "docusaurus_tag"} == set(facets)
