import subprocess
import sys
import tomllib
from importlib.resources import files

import pytest

from crawler_factory.classify.site_type import SiteSigns, judge_site
from crawler_factory.content.generator import generator_of, is_client_rendered
from crawler_factory.content.page import Page
from crawler_factory.content.types.registry import page_types

ORIGIN = "https://tern.example"
SHELL = '<noscript>Turn on scripts</noscript><div id="root"></div><script src="/app.js"></script>'
BRAND_LINKS = "".join(f'<a href="https://{name}.example/">{name}</a>' for name in ("oar", "sail", "keel"))


def home(html):
    return [Page(f"{ORIGIN}/", html)]


@pytest.mark.parametrize(
    ("name", "signs"),
    [
        ("Drupal", {"crawl_delay": 10}),
        ("WordPress", {"urls": [f"{ORIGIN}/wp-content/uploads/a.pdf"]}),
        ("WordPress", {"crawl_delay": 10, "pages": home('<meta name="Generator" content="WordPress 6.5">')}),
        ("AEM", {"pages": home('<div data-cmp-is="image"></div>')}),
        ("Shopify", {"cookies": ["_shopify_y"], "urls": [f"{ORIGIN}/products/oar"]}),
        ("Salesforce", {"pages": home('<div data-aura-rendered-by="1"></div>')}),
        ("MediaWiki", {"pages": home('<div class="mw-body"></div>'), "urls": [f"{ORIGIN}/wiki/Tide"]}),
        ("Multi-brand corporate", {"pages": home(BRAND_LINKS), "urls": [f"{ORIGIN}/our-brands/"]}),
        ("Massive silo", {"sitemap_depth": 2, "sitemap_count": 100}),
        ("DTC retail", {"urls": [f"{ORIGIN}/products/oar"]}),
        (
            "Government",
            {"origin": "https://harbours.gov.uk", "urls": ["https://harbours.gov.uk/products/maps"]},
        ),
        ("SaaS docs", {"origin": "https://docs.tern.example"}),
        (
            "Sphinx",
            {"origin": "https://docs.tern.example", "pages": home('<script src="_static/doctools.js">')},
        ),
        ("SPA", {"pages": home(SHELL)}),
        ("Custom", {"sitemap_depth": 1, "sitemap_count": 500, "crawl_delay": 5}),
    ],
)
def test_the_rubric_names_the_site(name, signs):
    site_type = judge_site(SiteSigns(**{"origin": ORIGIN} | signs))
    assert site_type.name == name
    assert site_type.because


def test_writing_about_a_cms_is_not_its_mark():
    html = "<p>Move /wp-content/ to Drupal</p><a href='https://other.example/wp-content/a.pdf'>Notes</a>"
    assert generator_of(home(html)[0]) is None


def test_a_generator_comes_before_the_framework_that_it_is_built_on():
    html = '<meta name="generator" content="Astro v5"><meta name="generator" content="Starlight v0.30">'
    assert generator_of(home(html)[0]).name == "Starlight"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (SHELL, True),
        ('<app-root>Loading</app-root><script src="/main.js"></script>', True),
        ('<div id="root"><h1>Tides</h1></div><script src="/app.js"></script>', False),
        ('<meta http-equiv="refresh" content="0; url=/en/"><script src="/a.js"></script>', False),
        ("", False),
    ],
)
def test_only_an_empty_shell_is_client_rendered(html, expected):
    assert is_client_rendered(home(html)[0]) is expected


def test_the_data_files_agree_on_the_generators():
    package = files("crawler_factory")
    known = set(tomllib.loads((package / "content/generators.toml").read_text("utf-8")))
    rules = tomllib.loads((package / "classify/site_types.toml").read_text("utf-8"))["rule"]
    assert {name for rule in rules for name in rule.get("generators", [])} == known
    for content_type in page_types().values():
        assert content_type.signals.generators <= set(map(str.lower, known))


def test_judging_a_site_does_not_load_the_model():
    code = "import sys, crawler_factory.classify.site_type\n"
    code += "print('crawler_factory.classify.model' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
