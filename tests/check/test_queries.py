"""A person's file of queries."""

import pytest

from crawler_factory.check.queries import read_queries
from crawler_factory.core.errors import UsageError


def read(text, folder):
    (file := folder / "q.csv").write_text(text)
    return [
        (known.query, known.url.removeprefix("https://t.io")) for known in read_queries(file, "https://t.io/")
    ]


@pytest.mark.parametrize(
    "text",
    [
        '"green\ntea",/a\npot,/b',
        'query;url\n"green\r\n\r\ntea";/a\npot;/b',
        '/a\t"green\ntea"\n/b\tpot',
        'green tea,/a,"a note\nof two lines"\npot,/b,',
        "green\xa0tea,/a\npot;/b",
        "green, tea,/a\npot,/b",
        '"green" tea,/a\npot,/b',
        "Id,Query,Clicks,Page\n1,green tea,20,/a\n2,pot,3,/b",
        "Page,Clicks,Search term\n/a,20,green tea\n/b,3,pot",
    ],
)
def test_each_query_is_whole_and_takes_in_no_other_cell(text, tmp_path):
    assert read(text, tmp_path) == [("green tea", "/a"), ("pot", "/b")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('tea,/a\n"green tea,/a\npot,/b', "Line 2 .* quotes"),
        ('"green tea,/a\n"pot",/b', "Line 1 .* quotes"),
        ('"green\ntea",/a\npot', "Line 3 .* not a query"),
        ("id,words,page\n1,green tea,/a", "Put `query` above"),
        pytest.param("a" * 200_000 + ",/a", "Line 1 .* field limit", id="long"),
    ],
)
def test_what_could_be_misread_is_refused(text, message, tmp_path):
    with pytest.raises(UsageError, match=message):
        read(text, tmp_path)
