"""A crawler that was made elsewhere comes in, goes out with the same meaning, and is compared with ours."""

import json
import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.algolia.simulation import Answer, SimulatedCrawl
from crawler_factory.core.errors import UsageError
from crawler_factory.importing.folder import files_of_crawler, read_crawler
from crawler_factory.importing.patterns import globs_for
from crawler_factory.sandbox.calls import match_globs
from tests.accounts import stand_in_for, writes_to
from tests.shop import shop

SECRET = "0123456789abcdef0123456789abcdef"
EDITOR_FILE = """// Our crawler.
new Crawler({
  appId: "OLD", apiKey: "SECRET", rateLimit: 3, indexPrefix: "live_",
  startUrls: ["ORIGIN/"], discoveryPatterns: ["ORIGIN/**"], login: { fetchRequest: { url: "pa55word" } },
  actions: [{
    indexName: "manual", pathsToMatch: ["ORIGIN/docs/**", "ORIGIN/shop"],
    recordExtractor({ helpers }) {
      return helpers.docsearch({ recordProps: { lvl1: "h1", lvl2: "h2", content: "p, footer" } });
    },
  }],
  initialIndexSettings: { manual: { searchableAttributes: ["hierarchy.lvl1", "hierarchy.lvl2", "content"] } },
});
""".replace("SECRET", SECRET)
DOCSEARCH = {
    "index_name": "manual",
    "start_urls": [
        {
            "url": "https://d.example/(?P<version>.*?)/api/",
            "variables": {"version": ["v1", "v2"]},
            "selectors_key": "api",
            "tags": ["api"],
        },
        "https://d.example/",
    ],
    "stop_urls": ["/old/", "(?<!keep)-draft"],
    "selectors": {
        "default": {
            "lvl0": {
                "selector": "//*[contains(@class,'on')]/preceding::h3[1]",
                "type": "xpath",
                "default_value": "Docs",
            },
            "lvl1": "h1",
            "text": "p",
            "lang": {"selector": "/html/@lang", "type": "xpath"},
        },
        "api": {
            "lvl0": {"selector": "count(//b)", "type": "xpath", "default_value": "API"},
            "lvl1": "h1",
            "text": "code",
        },
    },
    "selectors_exclude": [".ad"],
    "custom_settings": {"separatorsToIndex": "-"},
    "user_agent": "Mine",
}


def changed(**values):
    return json.dumps(DOCSEARCH | values)


def test_a_docsearch_config_keeps_its_meaning_and_names_what_it_loses():
    imported = read_crawler(json.dumps(DOCSEARCH), "c.json")
    assert [re.findall("`(.*?)`", note) for note in imported.not_carried] == [
        ["user_agent"],
        ["(?<!keep)-draft"],
        ["lvl0"],
    ]
    assert imported.config["initialIndexSettings"]["manual"]["separatorsToIndex"] == "-"
    config = read_crawler(files_of_crawler(imported)["crawler.js"], "crawler.js").config
    assert config == imported.config
    links = "".join(f'<a href="{path}">x</a>' for path in ("/v2/api/get", "/old/a", "/a-draft", "/guide"))
    html = (
        f'<html lang="de"><h3>One</h3><h3>Two</h3><b class="on"></b><h3>Three</h3><h1>T</h1>'
        f'<p>Text</p><p class="ad">Ad</p><code>f()</code>{links}'
    )
    crawl = SimulatedCrawl(config, lambda _: Answer(200, {"content-type": "text/html"}, html.encode()))
    records = {
        url.removeprefix("https://d.example"): visited.records["manual"] for url, visited in crawl.run()
    }
    assert ("/old/a" in records, records["/a-draft"]) == (False, [])
    assert [(each["hierarchy"]["lvl0"], each["content"], each["lang"]) for each in records["/guide"]] == [
        ("Two", None, "de"),
        ("Two", "Text", "de"),
    ]
    [_, api] = records["/v2/api/get"]
    assert (api["hierarchy"]["lvl0"], api["content"], api["version"], api["tags"]) == (
        "API",
        "f()",
        "v2",
        ["api"],
    )


@given(
    st.lists(
        st.sampled_from(["a", "b", "/a", "/b", r"\.x", ".*b", r"\d", "/a/"]), min_size=1, max_size=3
    ).map("".join),
    st.sampled_from(["", "$"]),
    st.lists(st.sampled_from(["a", "b", "ab", "a.x", "a1", "c"]), min_size=1, max_size=4).map("/".join),
)
def test_globs_match_what_the_expression_does(expression, end, path):
    url = f"https://h.io/{path}"
    if "//" not in expression and not expression.endswith("/"):  # A glob lets a last slash be left out.
        assert bool(match_globs(globs_for(expression + end), [url])[0]) == bool(
            re.search(expression + end, url)
        )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("new Crawler({", "cannot be run"),
        ("1", "has 0"),
        ("new Crawler({})", "no `actions`"),
        ("JSON.stringify = JSON.parse = () => 1; new Crawler({})", "no `actions`"),
        ("Array.prototype.toJSON = () => 1; new Crawler({})", "cannot be run: changed how"),
        ("{,}", "not JSON"),
        ("{}", "index_name|selectors"),
        ("require('fs')", "require is not defined"),
        ("throw Error('No')", "cannot be run: Error: No"),
        ("```js\nnew Crawler({})\n```", "Remove the lines with"),
        (changed(start_urls=[{"url": "https://d.example/", "page_rank": "top"}]), "`start_urls.0.page_rank`"),
        (
            changed(start_urls=[{"url": "/", "variables": {a: [*"123456789"] for a in "abcd"}}]),
            "over 5,000",
        ),
        (changed(selectors={"lvl1": ["h1"]}), "selector for `lvl1`"),
        (changed(selectors={"lvl0": {"selector": "//a" * 999, "type": "xpath"}}), "over 2,000"),
        (changed(custom_settings={"a": json.loads("[" * 99 + "]" * 99)}), "`a` is nested too deeply"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(text, message):
    with pytest.raises(UsageError, match=message):
        read_crawler(text, "c")


def test_a_comment_in_a_json_file_is_refused_with_its_line():
    with pytest.raises(UsageError, match=r"not JSON: .* line 1"):
        read_crawler("// Ours.\n" + changed(), "c.json")


def test_a_note_of_what_was_lost_keeps_to_its_line():
    text = files_of_crawler(read_crawler(changed(**{"a\nb\x7f": 1}), "c.json"))["site.toml"]
    assert "`a b ` has no equal" in text and tomllib.loads(text)["imported"] == {"name": "manual"}


def test_a_live_crawler_is_imported_compared_and_touched_only_once_adopted(cli, serve):
    site = serve(shop())
    (cli.folder / "theirs.js").write_text(EDITOR_FILE.replace("ORIGIN", site.origin))
    assert "`login`" in cli("import", "theirs.js", "--to", "old").stderr
    kept = "".join(path.read_text() for path in (cli.folder / "old").iterdir())
    assert SECRET not in kept and "pa55word" not in kept
    [crawler] = cli.json("apply", "old", "--dry-run")
    assert (crawler["name"], crawler["config"]["rateLimit"]) == ("live_manual", 3)

    compared = cli.json("compare", cli.discover(site)["session"], "old")
    theirs, ours = compared["theirs"], compared["ours"]
    assert (theirs["pages"], theirs["examples"], ours["only_here"]) == (6, [f"{site.origin}/shop"], 18)
    assert theirs["junk"] > ours["junk"] and 0 < theirs["search"]["first"] < ours["search"]["first"]

    with stand_in_for(cli, site.origin) as algolia, CrawlerApi(algolia.account) as api:
        own = {"appId": "STANDIN", "rateLimit": 9, "login": {"mine": 1}}
        live = algolia.crawlers.by_id[api.create("live_manual", crawler["config"] | own, lambda: None)]
        writes_to(algolia)
        cli("import", "live_manual", "--to", "live")
        assert (
            "rateLimit: 9" in (text := (cli.folder / "live/crawler.js").read_text())
            and live.config["apiKey"] not in text
        )
        assert "--adopt" in cli("apply", "old", "--yes", exits=1).stderr
        assert writes_to(algolia) == []
        cli("apply", "old", "--yes", "--adopt", "live_manual")
        assert (live.config["rateLimit"], live.config["login"], len(algolia.crawlers.by_id)) == (
            3,
            {"mine": 1},
            1,
        )
        writes_to(algolia)
        cli.elsewhere("other")("apply", "old", "--yes")
        assert writes_to(algolia) == []
