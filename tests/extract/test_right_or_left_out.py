"""Pages as sites really write them. An extractor is learnt from five plain ones, and run on an odd one."""

import json
from datetime import date

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler_factory import learn_extractor
from crawler_factory.extract import index_settings
from tests.extract.sample_pages import TOPICS, json_ld, page, prose


def text_of(topic):
    return "".join(f"<p>{line}</p>" for line in prose(topic))


def item(topic, box="", head="", lang="en", before=""):
    body = f'{before}<main><h1>Old {topic}</h1>{box}<div class="description">{text_of(topic)}</div></main>'
    return page(body, f"<title>Old {topic}</title>{head}", lang, f"/items/{topic}")


def learnt(kind, boxes, lang="en"):
    return learn_extractor(
        [item(topic, box, lang=lang) for topic, box in zip(TOPICS, boxes, strict=False)], kind
    )


def read(extractor, box="", head="", lang="en", before=""):
    return extractor.run(item("anvils", box, head, lang, before))[0]


def priced(text):
    return f'<p class="price">{text}</p>'


def dated(text):
    return f'<p class="post-date">{text}</p>'


@pytest.fixture(scope="module")
def shop():
    return learnt("product", [priced(f"${40 + n}.50") for n in range(5)])


@pytest.fixture(scope="module")
def blog():
    return learnt("article", [dated(f"March {n + 1}, 2024") for n in range(5)])


@pytest.mark.parametrize(
    ("shown", "price"),
    [
        ("<s>$60.00</s> $45.00", 45),
        ('<span class="was-price">$60</span><span>$45</span>', 45),
        ('<span style="text-decoration: line-through">$60</span> $45', 45),
        ('<span class="price-old">$45</span>', 45),
        ("<del>$60.00</del>", None),
        ("Was $60, now $45", None),
        ("2 for $45", 45),
        ("$45.00 incl. 20% tax", 45),
        ("$45<sup>99</sup>", 45.99),
        ("$1,299", 1299),
        ("$1.299", None),
        ("1万2,800円", 12800),
    ],
)
def test_the_price_is_what_the_visitor_pays(shop, shown, price):
    assert read(shop, priced(shown)).get("price") == price


def test_another_products_price_is_not_taken(shop):
    assert "price" not in read(shop, f'<div class="related">{priced("$9.00")}</div>')


OWN = {"@type": "Product", "name": "Old anvils", "sku": "A-1", "offers": {"price": "45.00"}}
OTHER = {"@type": "Product", "name": "Gift card", "sku": "G-1", "brand": "Cards", "offers": {"price": "9.00"}}


@pytest.mark.parametrize(
    "script",
    [
        json.dumps([OTHER, OWN]),
        json.dumps(OTHER) + json.dumps(OWN),
        json.dumps(OWN | {"isRelatedTo": OTHER}),
        json.dumps([{"@type": "ItemList", "itemListElement": [{"item": OTHER}]}, OWN]),
        json.dumps(
            {"@graph": [OWN | {"offers": {"@id": "#o"}}, {"@id": "#o", "@type": "Offer", "price": 45}]}
        ),
        json.dumps(
            OWN | {"offers": {"priceSpecification": [{"price": 60, "priceType": "ListPrice"}, {"price": 45}]}}
        ),
        f"/*<![CDATA[*/{json.dumps(OWN)}/*]]>*/",
        f"<!-- {json.dumps(OWN)}; -->",
        json.dumps(OWN).replace('"', "&#34;"),
        json.dumps(OWN).replace("}}", ",},}"),
    ],
)
def test_json_ld_gives_the_pages_own_product_though_no_sample_had_any(shop, script):
    record = read(shop, head=f'<script type="application/ld+json">{script}</script>')
    assert (record["price"], record["sku"], record.get("brand")) == (45, "A-1", None)


@pytest.mark.parametrize(
    ("locale", "currency"),
    [
        ("de", "EUR"),
        ("fr", "EUR"),
        ("en-IN", "INR"),
        ("pt-BR", "BRL"),
        ("vi", "VND"),
        ("ja", "JPY"),
        ("en", "KWD"),
    ],
)
def test_prices_survive_a_round_trip_through_their_locale(locale, currency):
    def written(amount):
        return priced(format_currency(amount, currency, locale=locale.replace("-", "_")))

    extractor = learnt("product", [written(1234.5 + n) for n in range(5)], locale)

    @settings(max_examples=15)
    @given(st.integers(1, 99_999_999))
    def check(cents):
        amount = cents if currency in ("VND", "JPY") else cents / 100
        assert read(extractor, written(amount), lang=locale)["price"] == amount

    check()


@pytest.mark.parametrize(
    "locale", ["en-US", "fi", "hr", "pl", "cs", "tr", "el", "hu", "lt", "pt", "ru", "vi", "th", "ko"]
)
def test_dates_survive_a_round_trip_through_their_locale(locale):
    def written(day, form):
        return dated(format_date(day, form, locale=locale.replace("-", "_")).replace("ค.ศ. ", ""))

    extractor = learn_extractor([item("a", lang=locale)], "legal").with_field(
        "day", ".post-date", type="date"
    )

    @settings(max_examples=25)
    @given(st.dates(date(1990, 1, 1), date(2040, 1, 1)), st.sampled_from(["long", "medium"]))
    def check(day, form):
        assert read(extractor, written(day, form), lang=locale)["day"] == day.isoformat()

    check()


@pytest.mark.parametrize(
    ("samples", "lang", "text", "day"),
    [
        (["25/01/2024", "14/02/2024"], "en-US", "03/06/2024", "2024-06-03"),
        (["01/25/2024", "02/14/2024"], "de", "03/06/2024", "2024-03-06"),
        (["01/02/2024", "02/03/2024"], "en", "03/06/2024", None),
        (["5 maart 2024", "6 oktober 2024"], "en", "7 mei 2024", "2024-05-07"),
        (["13/03/2567", "14/03/2567"], "th", "5 มีนาคม 2567", "2024-03-05"),
        (["March 5, 2024"], "en", "5. marraskuuta 2024", None),
        (["March 5, 2024"], "en", "28 Dec – 2 Jan 2025", "2024-12-28"),
        (["March 5, 2024"], "en", "5–7 Sept. 2024", "2024-09-05"),
        (["March 5, 2024"], "en", "1403/05/12", None),
    ],
)
def test_the_samples_overrule_the_declared_language(samples, lang, text, day):
    assert read(learnt("article", map(dated, samples), lang), dated(text), lang=lang).get("date") == day


def test_only_the_sites_own_months_are_in_its_extractor(blog):
    assert "september" in blog.source and "septiembre" not in blog.source


@pytest.mark.parametrize(
    ("markup", "line"),
    [
        (
            (
                "<p>A <math><mi>w</mi><annotation>\\bf w</annotation></math>"
                '<span class="katex-html">w</span> b</p>'
            ),
            "A w b",
        ),
        (
            (
                '<table><tr><td class="gutter"><pre>1\n2</pre></td><td><pre '
                'class="line-numbers">boil()</pre></table>'
            ),
            "boil()",
        ),
        ('<p>Ask <span data-cfemail="0160416263">[email protected]</span></p>', "Ask a@cb"),
        ('<p>Kept<span class="robots-nocontent"> out</span><!--noindex--> out<!--/noindex--></p>', "Kept"),
        ("<p><span>Light</span><span>houses</span></p>", "Lighthouses"),
        ("<p><ruby>東<rp>(</rp><rt>とう</rt><rp>)</rp></ruby>京</p>", "東京"),
        (
            (
                '<p><i class="material-symbols-outlined">home</i>Go<button>'
                'Copy</button><sup><a href="#n">1</a></sup></p>'
            ),
            "Go",
        ),
        ("<div><button>Is it safe?</button></div>", "Is it safe?"),
    ],
)
def test_text_is_as_a_visitor_reads_it(blog, markup, line):
    odd = page(f'<main><h1>A</h1><div class="description"><p>Before.</p>{markup}<p>After.</p></div></main>')
    assert blog.run(odd)[0]["content"] == f"Before.\n{line}\nAfter."


@pytest.mark.parametrize(
    "tab", ["{}", "{} - Mill Lane", "Mill Lane - {}", "Mill Lane | News | {}", "{}｜Mill Lane"]
)
def test_a_title_keeps_its_dash_and_loses_the_sites_name(tab):
    def headless(title):
        return page(f"<article>{text_of(title)}</article>", f"<title>{tab.format(title)}</title>")

    title = "Harbour Trust - accounts"
    assert learn_extractor(list(map(headless, TOPICS)), "article").run(headless(title))[0]["title"] == title


def test_a_title_that_every_page_has_gives_way_to_the_pages_own_heading():
    def under_a_masthead(topic):
        body = (
            f'<div id="header"><h1><a href="/">Mill Lane</a></h1></div><div>'
            f"<h2>Old {topic}</h2>{text_of(topic)}</div>"
        )
        return page(body, '<title>Mill Lane</title><meta name="description" content="We mend things.">')

    [record] = learn_extractor(list(map(under_a_masthead, TOPICS)), "article").run(under_a_masthead("anvils"))
    assert (record["title"], record.get("description")) == ("Old anvils", None)


@pytest.mark.parametrize(
    ("base", "link", "address"),
    [('<base href="/shop/">', "../a b.jpg", "https://example.test/a%20b.jpg"), ("", "javascript:go()", None)],
)
def test_an_address_is_resolved_as_a_browser_does(shop, base, link, address):
    assert read(shop, head=f'{base}<meta property="og:image" content="{link}">').get("image") == address


def test_a_product_has_what_a_search_page_needs():
    def product(topic):
        crumbs = (
            f'<p class="breadcrumb"><a href="/">Start</a> / <a href="/c">'
            f'Haus</a> / <a href="/c/k">{topic}</a></p>'
        )
        box = (
            f"<p><span>Art.-Nr.: <b>{len(topic)}-{topic[:2]}</b></span> "
            f'<span>Kategorien: <a href="/a">Alt</a>, '
            f'<a href="/b">{topic}</a></span></p><p>Wir liefern an jedem Werktag bis vor Ihre Haustür.</p>'
            f'<table class="specs"><tr><th>Marke<td>Zinn {topic}<tr><th>Gewicht:<td>{len(topic)} kg</table>'
        )
        return item(topic, box, lang="de", before=crumbs)

    extractor = learn_extractor(list(map(product, TOPICS)), "product")
    [record] = extractor.run(product("anvils"))
    assert record["hierarchicalCategories"] == {"lvl0": "Haus", "lvl1": "Haus > anvils"}
    assert (record["sku"], record["brand"], record["categories"]) == (
        "6-an",
        "Zinn anvils",
        ["Alt", "anvils"],
    )
    assert record["attributes"] == {"Marke": "Zinn anvils", "Gewicht": "6 kg"}
    assert "Werktag" not in record["content"]
    settings = index_settings(extractor)
    assert {"brand", "categories", "hierarchicalCategories.lvl0"} <= set(settings["attributesForFaceting"])
    assert "price" not in settings["attributesForFaceting"]
    assert (settings["indexLanguages"], settings["decompoundedAttributes"]) == (["de"], {"de": ["title"]})


def test_an_event_has_its_own_day_and_place_and_a_person_a_role():
    box = (
        '<p class="posted">Posted 2 May 2024</p><dl><dt>When<dd>{} June 2024, 18:30<dt>Where<dd>Hall {}</dl>'
    )
    event = read(learnt("event", [box.format(n + 1, n) for n in range(5)]), box.format(9, 9))
    assert (event["date"], event["location"]) == ("2024-06-09", "Hall 9")
    people = learnt("person", [f'<p class="lead">Keeper of {topic}</p>' for topic in TOPICS])
    assert read(people, '<p class="lead">Smith</p>')["role"] == "Smith"


@pytest.mark.parametrize("shown_in", ["menu", "breadcrumbs"])
def test_a_manuals_top_level_is_the_section_that_the_site_gives(shown_in):
    sections = {"Kitchen": TOPICS[:2], "Yard": [*TOPICS[2:], "anvils"]}

    def chapter(topic):
        if shown_in == "menu":
            lists = (
                f"<h4>{name}</h4><ul>{''.join(f'<li><a href={each}>{each}</a>' for each in topics)}</ul>"
                for name, topics in sections.items()
            )
            return item(topic, before=f"<aside>{''.join(lists)}</aside>")
        [name] = [name for name, topics in sections.items() if topic in topics]
        trail = (
            f'<a href="/">Acme</a> &gt; <a href="/items/">Manual</a> &gt; <a href="/items/{name}">{name}</a>'
        )
        return item(topic, before=f'<div id="path">{trail}</div>')

    extractor = learn_extractor(list(map(chapter, TOPICS)), "docs")
    assert extractor.run(chapter("anvils"))[0]["hierarchy"]["lvl0"] == "Yard"


def test_breadcrumbs_in_json_ld_lose_the_home_page_and_the_page_itself(shop):
    trail = [("Acme", "/"), ("Tools &amp; more", "/tools"), ("Anvils", "/items/anvils")]
    items = [{"position": n, "name": name, "item": path} for n, (name, path) in enumerate(trail)]
    record = read(shop, head=json_ld({"@type": "BreadcrumbList", "itemListElement": items[::-1]}))
    assert record["hierarchicalCategories"] == {"lvl0": "Tools & more"}
