import pytest

from crawler_factory.core.errors import UsageError
from crawler_factory.discovery.walk.seeds import parse_seeds, read_seed_file
from tests.sites import page, urlset

A, B = "https://a.example/a,1", "https://a.example/café"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.txt", f"# Ours\n{A}\n\n  {B}  \n{A}"),
        ("list.txt", f"{A}\r{B}\r"),
        ("table.csv", f'url\r\n"{A}"\r\n{B}\r\n'),
        ("table.csv", f"Pages, March\n\nTitle;Address;Canonical\nOne;{A};{B}\n;;\nTwo;{B};{B}\nTotal;2;\n"),
        ("table.csv", f'sep=,\n"1","{A}"\n"2", "{B}"\n'),
        ("pasted.txt", f"Page\tClicks\n{A}\t3\n{B}\t4"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_lists_as_people_save_them(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_seed_file(tmp_path / name) == [A, B]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name\nTea", "has no URLs"),
        (f"{A}\nsee above\n{B}", "Line 2 of s.txt is not a URL"),
        (f"from\tto\n{A}\t{B}", "more than one column"),
    ],
)
def test_a_doubtful_list_is_refused_with_the_reason(text, message):
    with pytest.raises(UsageError, match=message):
        parse_seeds(text, "s.txt")


def test_seeds_join_the_inventory_within_scope_and_robots_txt(cli, serve):
    site = serve(
        {"/": page(), "/robots.txt": "User-agent: *\nDisallow: /shut", "/sitemap.xml": urlset("/", "/a")}
    )
    bare = site.origin.removeprefix("http://")
    (cli.folder / "seeds.txt").write_text(f"/a\n{bare}/b?x=1&copy=2\n/shut\nhttps://elsewhere.example/c\n")
    paths, said = cli.map(site, "--seeds", "seeds.txt")
    assert paths == ["/", "/a", "/b?x=1&copy=2"]
    assert "Seeds name another site" in said
    assert [row["found_by"] for row in cli.lines("urls", cli.latest_session())][1:] == [
        ["sitemaps", "seeds"],
        ["seeds"],
    ]
    assert "No such file" in cli.map(site, "--seeds", "nothing.txt", exits=2)[1]


def test_a_stray_quote_does_not_swallow_the_addresses_after_it():
    with pytest.raises(UsageError, match="quote before /b"):
        parse_seeds('/a\n"/b\n/c\n/d\n', "seeds.txt")
