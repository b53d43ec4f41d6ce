"""`check` is calm on a sound site, finds what spoils one, and mends what can be learnt again."""

import json

import pytest

from crawler_factory.blueprint import Category
from crawler_factory.check.examining import examine
from crawler_factory.check.pages import Examined
from crawler_factory.check.queries import read_queries
from crawler_factory.content import Page
from crawler_factory.core.errors import UsageError
from tests.shop import shop
from tests.sites import page, urlset, words_for

PRODUCTS = Category(
    key="product", name="Products", content_type="product", index_name="p", selected=True, groups=[]
)
CHROME = "Sign up to our letter today and get a tenth off your very first order with us."


def examined(number, folder="teas", html=None, problem=None, copy_of=None, **fields):
    text = words_for(f"{folder}{number}", 80)
    record = {"title": f"Tea {number}", "content": text, "price": 10 + number} | fields
    loaded = Page("https://tea.example/", html or page(text=record["content"] or ""))
    records = [{name: value for name, value in record.items() if value}]
    return Examined(
        f"https://tea.example/{folder}/{number}",
        PRODUCTS,
        "product-1",
        records,
        problem,
        lambda: loaded,
        copy_of,
    )


@pytest.mark.parametrize(
    ("kind", "spoilt"),
    [
        (None, []),
        ("repeated_text", [examined(n, content=f"{CHROME}\n{words_for(str(n))}") for n in range(20, 60)]),
        ("shared_title", [examined(n, title="Welcome") for n in range(20, 28)]),
        ("missing_text", [examined(20, content="Buy it.", html=page(text=words_for("lost", 90)))]),
        ("no_record", [examined(20, problem="no title")]),
        ("empty_field", [examined(n, "pots", price=None) for n in range(20, 26)]),
        ("odd_value", [examined(20, price=21_000)]),
        ("odd_value", [examined(20, date="2099-01-01", date_timestamp=4070908800)]),
        ("garbled_text", [examined(20, title="CafÃ© au lait")]),
        ("copies", [examined(n, title="Tea 1", copy_of="https://tea.example/teas/1") for n in range(20, 23)]),
        ("not_content", [examined(20, title="Seite nicht gefunden", content="Leider.")]),
        (
            "not_content",
            [examined(20, content="Bitte.", html="<main><form><input type=password></form></main>")],
        ),
        ("not_content", [examined(n, content="Subscribe to read on.") for n in range(20, 25)]),
        ("over_limits", [examined(20, problem="a record of 12,000 bytes, over the limit of 10,000")]),
    ],
)
def test_each_kind_of_fault_is_found_alone(kind, spoilt):
    findings = examine([*map(examined, range(20)), *spoilt]).findings
    assert [(each.kind, each.count, each.examples[0]) for each in findings] == [
        (kind, len(spoilt), each.url) for each in spoilt[:1]
    ]


def test_a_sound_site_passes_and_a_floor_on_ones_own_queries_fails(cli, serve):
    site = serve(shop())
    run = cli("discover", site.origin, "--rate", 1000)
    session = cli.latest_session()
    assert f"check {session}" in run.stdout + run.stderr
    assert "No crawl has been checked" in cli("build", session, "--dry-run").stderr
    (cli.folder / "mine.csv").write_text(
        "query;page\ncampfire;/shop/smoked-souchong\nrooibos;/shop/silver-needle\n"
    )
    report = cli.json("check", session, "--queries", "mine.csv", "--floor", 0.6, exits=3)
    assert (report["findings"], report["pages"], report["search"]["kinds"]["yours"]["first"]) == ([], 23, 0.5)
    assert report["search"]["first"] > 0.9 and report["search"]["kinds"]["sku"] == {"queries": 8, "first": 1}
    assert report["search"]["without_link_text"]["yours"] == {"queries": 2, "first": 0.5}
    assert "do not have these words" in report["search"]["misses"][-1]["cause"]
    assert "checked" not in cli("build", session, "--dry-run").stderr
    assert cli.json("report", session)["check"]["crawl"] == 1


def test_fix_mends_what_the_samples_did_not_show_and_can_be_undone(cli, serve):
    def post(path, extra=""):
        return page(title=words_for(path, 3), text=words_for(f"text {path}", 30)).replace(
            "</main>", f"{extra}</main>"
        )

    paths = [f"/blog/{words_for(str(number), 2).replace(' ', '-')}" for number in range(40)]
    files = {path: post(path) for path in paths} | {"/sitemap.xml": urlset(*paths)}
    session = cli.discover(serve(files))["session"]
    cli("review", session, "field", "all", "shelf", "--constant", "Mine")
    files |= {path: post(path, f"<p>{CHROME} {CHROME}</p>") for path in paths}
    [finding] = cli.json("check", session, exits=3)["findings"]
    assert (finding["kind"], finding["count"], finding["serious"]) == ("repeated_text", 40, True)
    assert CHROME in cli("build", session, "--dry-run").stderr
    changes = cli.json("rediscover", session)
    assert [change["kind"] for change in changes["changes"]] == ["check"] and "~ mend" in changes["repair"][0]

    report = cli.json("check", session, "--fix")
    [mend] = report["mends"]
    assert (report["findings"], mend["faults_after"], mend["after"]["shelf"]) == ([], 0, "Mine")
    assert CHROME[:40] in cli("review", session, "diff", 3).stdout
    cli("review", session, "go-back", 2)
    assert CHROME in json.dumps(cli.lines("crawl", session))


@pytest.mark.parametrize(
    "data",
    [
        b"green tea,/a\n",
        '\ufeffQuery;URL\r\n"green tea";https://tea.example/a\r\n;\r\n'.encode(),
        "# mine\rgreen tea\t/a\r".encode("utf-16"),
        b"/a, green tea",
    ],
)
def test_a_file_of_queries_is_read_however_it_was_saved(data, tmp_path):
    (file := tmp_path / "q.csv").write_bytes(data)
    assert [known[1:3] for known in read_queries(file, "https://tea.example/")] == [
        ("green tea", "https://tea.example/a")
    ]
    file.write_bytes(b"green tea,/a\nth\xe9,/b\n")
    with pytest.raises(UsageError, match=r"Line 2 .* not UTF-8"):
        read_queries(file, "https://tea.example/")
