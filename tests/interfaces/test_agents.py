import asyncio
import sys

import pytest
from mcp import Client, StdioServerParameters

from tests.shop import shop
from tests.sites import Reply, page


def call(cli, *calls):
    """Each call's result, through the SDK's own client. With no calls, the tools' names."""

    async def talk():
        command = StdioServerParameters(
            command=sys.executable, args=["-m", "crawler_factory", "mcp"], env=cli.env
        )
        async with Client(command) as client:
            if not calls:
                return [tool.name for tool in (await client.list_tools()).tools]
            return [await client.call_tool(name, arguments) for name, arguments in calls]

    return asyncio.run(talk())


def test_no_tool_builds_edits_or_deletes(cli):
    assert {name.split("_")[0] for name in call(cli)} == {
        "map",
        "discover",
        "session",
        "list",
        "read",
        "test",
        "search",
    }


def test_an_agent_maps_a_site_but_no_private_one_unless_the_operator_allows(cli, serve):
    site = serve(shop())
    [refused] = call(cli, ("map_site", {"url": site.origin}))
    assert "private address" in refused.structured_content["error"]
    cli.env["CRAWLER_FACTORY_ALLOW_NETWORKS"] = "127.0.0.0/8"
    small = serve({"/": page("/a"), "/a": page(title="Another")})
    [mapped] = call(cli, ("map_site", {"url": small.origin, "wait": 120}))
    assert mapped.structured_content["error"] is None
    session = mapped.structured_content["session"]
    [first] = call(cli, ("list_urls", {"session": session, "limit": 1}))
    [rest] = call(cli, ("list_urls", {"session": session, "cursor": first.structured_content["next"]}))
    urls = first.structured_content["urls"] + rest.structured_content["urls"]
    assert sorted(urls) == [small.origin + "/", small.origin + "/a"]
    [found] = call(cli, ("discover_site", {"url": small.origin, "wait": 120}))
    assert cli.json("review", found.structured_content["session"])["url_count"] == 2


def test_an_agent_reads_tests_and_searches_and_changes_nothing(cli, serve):
    found = cli.discover(serve(shop()))
    session, category = found["session"], found["categories"][0]
    cli("crawl", session, "--rate", 1000)
    asked = {"session": session, "category": category["name"]}
    source = "({url}) => [{objectID: url.href, title: 'Mine', content: 'Some text'}]"
    learnt, mine, hits, blueprint, report, unknown = call(
        cli,
        ("test_extractor", asked),
        ("test_extractor", asked | {"source": source, "group": category["groups"][0]["id"]}),
        ("search_records", {"session": session, "query": category["sample_record"]["title"]}),
        ("read_blueprint", {"session": session}),
        ("read_report", {"session": session}),
        ("read_blueprint", {"session": "nothing"}),
    )
    assert learnt.structured_content["result"][0]["pages"][0]["record"]["title"] != "Mine"
    assert mine.structured_content["result"][0]["pages"][0]["record"]["title"] == "Mine"
    best = hits.structured_content["result"][0]
    assert best["title"] == category["sample_record"]["title"] and best["quotation"]
    assert blueprint.structured_content == found
    assert report.structured_content == cli.json("report", session)
    assert unknown.is_error and "nothing" in unknown.content[0].text


def test_a_site_that_opts_out_of_ai_use_is_not_shown_to_an_agent(cli, serve):
    session = cli.discover(serve(shop() | {"/ai.txt": "User-agent: *\nDisallow: /\n"}))["session"]
    results = call(
        cli,
        ("read_blueprint", {"session": session}),
        ("read_report", {"session": session}),
        ("search_records", {"session": session, "query": "a"}),
        ("test_extractor", {"session": session, "category": "Products"}),
    )
    assert all(each.is_error and "reserves its text" in each.content[0].text for each in results)


def reading_calls(session):
    return [
        ("read_blueprint", {"session": session}),
        ("read_report", {"session": session}),
        ("search_records", {"session": session, "query": "tea"}),
        ("test_extractor", {"session": session, "category": "Products"}),
    ]


def test_text_from_behind_credentials_is_shown_only_if_the_owner_allows(cli, serve):
    site = serve(shop())
    closed = cli.discover(site, "--basic-auth", "ann:hunter2")["session"]
    fresh = cli.json("rediscover", closed)["fresh_session"]
    allowed = cli.discover(site, "--basic-auth", "ann:hunter2", "--allow-ai")["session"]
    *refused, shown = call(
        cli,
        *reading_calls(closed),
        *reading_calls(fresh),
        ("list_urls", {"session": closed}),
        ("read_blueprint", {"session": allowed}),
    )
    assert all(each.is_error and "behind credentials" in each.content[0].text for each in refused)
    assert shown.structured_content["categories"]


@pytest.mark.parametrize("seen_by", ["crawl", "rediscover", "test_extractor"])
def test_one_page_that_is_reserved_later_closes_the_site_to_an_agent(cli, serve, seen_by):
    files = shop()
    session = cli.discover(serve(files))["session"]
    for path in [path for path in files if path.startswith("/shop/") and path != "/shop/"]:
        tagged = files[path].replace("<head>", '<head><meta name="tdm-reservation" content="1">')
        files[path] = tagged if seen_by == "crawl" else Reply(files[path], headers={"TDM-Reservation": "1"})
    if seen_by != "test_extractor":
        cli(seen_by, session)
    results = call(cli, *reversed(reading_calls(session)))
    assert all(each.is_error and "reserves its text" in each.content[0].text for each in results)
