"""Markup that is hard to turn into Markdown."""

from crawler_factory.content import Page
from crawler_factory.exports.markdown_text import sections_of
from crawler_factory.extract import Plan
from tests.shop import shop


def texts_of(markup):
    page = Page("https://a.example/", f"<main>{markup}</main>".encode())
    plan = Plan(layout="page", fields={}, roots=["main"], drop=[])
    return [section.text for section in sections_of(page, plan, "T")]


def test_a_heading_inside_a_link_stays_in_its_link():
    assert texts_of('<p>Read on.</p><a href="/b"><h2>Teas</h2></a><h2>Pots</h2><p>Of clay.</p>') == [
        "# T\n\nRead on.\n\n[Teas](https://a.example/b)",
        "## Pots\n\nOf clay.",
    ]


def test_a_mistyped_heading_is_one_of_the_lowest_level():
    assert texts_of("<h22>Pots</h22><p>Of clay.</p>") == ["# T", "###### Pots\n\nOf clay."]


def test_each_list_counts_from_its_own_start():
    assert texts_of(
        '<ol start="9"><li>A</li><li>B<ol start="&frac12;"><li>C</li><li>D</li></ol></li></ol>'
    ) == ["# T\n\n9. A\n10. B\n    1. C\n    2. D"]


def test_a_page_that_cannot_be_converted_is_exported_as_plain_text(cli, serve):
    files = shop()
    table = '<table><tr><td colspan="&sup2;">The spout is three inches long.</td></tr></table></main>'
    files["/docs/schedules"] = files["/docs/schedules"].replace("</main>", table)
    cli("crawl", session := cli.discover(serve(files))["session"])
    cli("export", session, "--format", "markdown", "--to", "out")
    [file] = (cli.folder / "out").glob("docs-schedules-*.md")
    assert "The spout is three inches long." in file.read_text()
