"""What the address and the headers add, on pages whose markup leaves it out."""

import pytest

from crawler_factory import learn_extractor
from crawler_factory.urls.languages import is_language, is_version
from tests.extract.sample_pages import page, prose

TEXT = f"<main><h1>Kettles</h1><time>5/3/2024</time><p>{prose('kettles')[0]}</p></main>"


def at(path, head="", lang=""):
    return page(TEXT, head=head, lang=lang, path=path)


@pytest.fixture(scope="module")
def silent_site():
    return learn_extractor([at("/de/kessel")], "article")


@pytest.mark.parametrize(
    ("path", "lang"),
    [
        ("/fr/a", "fr"),
        ("/docs/pt-br/a", "pt-BR"),
        ("/zh_hans/a", "zh-Hans"),
        ("/jp/a", "ja"),
        ("/us-en/a", "en"),
    ],
)
def test_a_page_that_declares_no_language_has_that_of_its_path(silent_site, path, lang):
    assert silent_site.run(at(path))[0]["lang"] == lang


@pytest.mark.parametrize("segment", ["go", "ai", "api", "fil", "sv", "es-419", "to-do"])
def test_the_extractor_and_the_map_agree_on_what_is_a_language(silent_site, segment):
    assert ("lang" in silent_site.run(at(f"/{segment}/a"))[0]) == is_language(segment)


def test_a_declared_language_outranks_the_path(silent_site):
    assert silent_site.run(at("/fr/a", lang="nl"))[0]["lang"] == "nl"


def test_dates_are_read_in_the_language_of_the_path(silent_site):
    assert silent_site.run(at("/de/a"))[0]["date"] == "2024-03-05"
    assert "date" not in silent_site.run(at("/en/a"))[0]  # Nothing says which of the two is the month.


def test_content_language_is_the_last_resort():
    sample = at("/a", head='<meta http-equiv="Content-Language" content="sv, en">')
    assert learn_extractor([sample], "article").run(sample)[0]["lang"] == "sv"


@pytest.mark.parametrize("segment", ["v2.1", "3.11", "4.x", "latest", "2024", "guide"])
def test_docs_take_their_version_from_the_path(segment):
    record = learn_extractor([at("/docs/v1/a")], "docs").run(at(f"/docs/{segment}/a"))[0]
    assert record.get("version") == ([segment] if is_version(segment) else None)


def test_the_source_leaves_out_what_no_sample_needs():
    docs = learn_extractor([at("/en/v1/a", '<meta name="docsearch:version" content="1">', "en")], "docs")
    assert not any(name in docs.source for name in ("InPath", "contentLanguage"))
