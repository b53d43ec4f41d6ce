"""The API as `serve` serves it, and as API Gateway's events reach it."""

import json
import re
import subprocess
import sys
from pathlib import Path

import boto3
import httpx
import pytest

from crawler_factory.algolia.calls import wait_until
from crawler_factory.testing.stand_in.server import StandIn
from tests.aws import aws_account, call
from tests.shop import shop
from tests.sites import Reply, index, urlset


def settled(api, session):
    path = f"/sessions/{session}"
    wait_until(lambda: api.get(path).json()["status"] != "discovering", "discovering")
    return api.get(path).json()


def operation(api, session, kind, body, **options):
    started = api.post(f"/sessions/{session}/{kind}", json=body, **options)
    assert started.status_code == 202, started.text
    path = f"/sessions/{session}/operations/{started.json()['id']}"
    wait_until(lambda: api.get(path).json()["state"] != "running", "working")
    return api.get(path).json()


@pytest.fixture
def start_api(cli):
    with cli.serving() as start:
        yield lambda **env: httpx.Client(base_url=f"{start(**env)}/api", trust_env=False, timeout=60)


def test_from_a_domain_to_a_running_crawler(serve, start_api):
    site = serve(shop())
    with StandIn([site.origin]) as algolia:
        api = start_api(ALLOW_NETWORKS="127.0.0.1/32", ALGOLIA_URL=algolia.url)
        body, once = {"url": site.origin, "rate": 1000, "confirm_first": True}, {"Idempotency-Key": "k1"}
        first, again = (api.post("/sessions", json=body, headers=once) for _ in range(2))
        session = first.json()["session"]
        assert (first.status_code, again.json()["session"], api.get("/sessions").json()["total"]) == (
            202,
            session,
            1,
        )
        assert api.post("/sessions", json=body | {"rate": 9}, headers=once).status_code == 409
        waiting, one = settled(api, session), f"/sessions/{session}"
        assert (waiting["status"], waiting["preflight"]["sitemap_count"]) == ("waiting", 5)
        assert api.post(f"{one}/confirm", json={"subtree": "https://elsewhere.example/"}).status_code == 422
        assert api.post(f"{one}/confirm", json={}).status_code == 202
        assert settled(api, session)["progress"] == {"sitemaps": 5, "urls": 25, "pages": 0}

        urls, cursor = [], "0-0"
        while cursor:
            page = api.get(f"{one}/urls", params={"limit": 4, "cursor": cursor}).json()
            urls, cursor = urls + page["urls"], page["next"]
        assert len({row["url"] for row in urls}) == len(urls) == 25
        assert len(api.get(f"{one}/urls", params={"category": "docs"}).json()["urls"]) == 5
        shards = api.get(f"{one}/shards", params={"limit": 3}).json()
        assert len(api.get(f"{one}/shards", params={"cursor": shards["next"]}).json()["shards"]) == 2

        rename = {"made_on": 1, "edit": {"kind": "index", "category": "Products", "name": "teas"}}
        assert api.post(f"{one}/edits", json=rename).json()["version"] == 2
        assert api.post(f"{one}/edits", json=rename).json()["kind"] == "conflict"
        assert operation(api, session, "crawls", {"limit": 30})["state"] == "done"
        assert (
            api.get(f"{one}/search", params={"q": "campfire"}).json()["hits"][0]["title"] == "Smoked Souchong"
        )
        assert api.get(f"{one}/preview").json()["crawlers"][0]["editor_source"].startswith("new Crawler")

        assert api.post(f"{one}/builds", json={"blueprint_version": 2}).json()["kind"] == "no_account"
        keys = dict(
            zip(
                ("api_key", "crawler_user_id", "crawler_api_key"),
                algolia.account.revealed_keys(),
                strict=True,
            )
        )
        assert api.put("/account", json={"app_id": "STANDIN", **keys}).json() == {
            "app_id": "STANDIN",
            "is_stand_in": True,
        }
        assert api.post(f"{one}/builds", json={"blueprint_version": 1}).status_code == 409
        assert operation(api, session, "builds", {"blueprint_version": 2})["state"] == "done"
        assert api.get(f"{one}/build").json()["crawlers"][0]["name"] == "teas"
        assert api.post("/crawler-actions", json={"action": "crawl", "crawlers": ["teas"]}).json()[
            "outcomes"
        ][0]["ok"]
        wait_until(lambda: api.get("/crawlers/teas").json()["state"] == "done", "crawling")
        assert api.get("/crawlers/teas/stats").json()["stats"][0]["count"] == 8
        assert api.get("/crawlers", params={"state": "idle"}).json()["total"] == 4


def test_cancel_resume_and_replay(serve, start_api):
    files = {f"/{n}.xml": Reply(urlset(f"/p/{n}"), delay=0.2) for n in range(60)}
    site = serve(files | {"/sitemap.xml": index(*files, "/late.xml")})
    api = start_api(ALLOW_NETWORKS="127.0.0.1/32")
    session = api.post("/sessions", json={"url": site.origin, "rate": 1000}).json()["session"]
    one = f"/sessions/{session}"
    wait_until(lambda: len(site.requests) > 12, "walking")
    assert api.post(f"{one}/cancel").json()["status"] == "cancelled"
    assert api.get(f"{one}/shards", params={"state": "pending"}).json()["shards"]
    assert api.post(f"{one}/resume").status_code == 202
    assert settled(api, session)["url_count"] == 60
    (failed,) = api.get(f"{one}/shards", params={"state": "failed"}).json()["shards"]
    assert api.get(f"{one}/gaps").json()["gaps"][0]["url"] == failed["url"]
    site.files["/late.xml"] = urlset("/p/late")
    assert api.post(f"{one}/replay", json={"shards": ["nonsense"]}).status_code == 404
    api.post(f"{one}/replay", json={"shards": [failed["id"]]})
    assert [settled(api, session)[key] for key in ("url_count", "blueprint_version")] == [61, 2]


def test_a_web_page_cannot_drive_it_and_a_request_cannot_name_a_private_address(serve, start_api):
    site, api = serve(shop()), start_api()
    for headers in (
        {"Host": "evil.example"},
        {"Origin": "https://evil.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert api.get("/sessions", headers=headers).json()["kind"] == "forbidden"
    session = api.post("/sessions", json={"url": site.origin}).json()["session"]
    assert "private address" in settled(api, session)["error"]
    assert site.requests == []
    errors = [
        api.get("/nowhere"),
        api.get("/sessions/none"),
        api.post("/sessions", json={}),
        api.post("/sessions", content=b"\xff"),
    ]
    assert [(each.status_code, set(each.json())) for each in errors] == [
        (code, {"kind", "message", "explanation"}) for code in (404, 404, 422, 422)
    ]


def test_schemathesis_finds_no_server_error(cli, serve, start_api):
    site = serve(shop())
    session = cli.discover(site)["session"]
    with StandIn([site.origin]) as algolia:
        api = start_api(ALGOLIA_URL=algolia.url)
        # A session that starts would fetch whatever host was made up, so those bodies all name our own site.
        (cli.folder / "hooks.py").write_text(
            "import schemathesis\n"
            "@schemathesis.hook\n"
            "def before_call(context, case, kwargs):\n"
            "    if case.path_parameters and 'session' in case.path_parameters:\n"
            f"        case.path_parameters['session'] = {session!r}\n"
            "    if case.path == '/api/sessions' and isinstance(case.body, dict) and 'url' in case.body:\n"
            f"        case.body['url'] = {site.origin!r} if case.body['url'] == '0' else 'no address'\n"
            "    if case.path == '/api/webhook' and isinstance(case.body, dict) and 'url' in case.body:\n"
            f"        case.body['url'] = {site.origin!r}\n"
        )
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{api.base_url}openapi.json"]
        options = "--checks not_a_server_error --phases fuzzing -n 12 --seed 1 --generation-database none"
        env = cli.env | {"SCHEMATHESIS_HOOKS": "hooks", "PYTHONPATH": str(cli.folder)}
        run = subprocess.run(
            [*command, *options.split()], cwd=cli.folder, env=env, capture_output=True, text=True, timeout=400
        )
    assert run.returncode == 0, run.stdout[-6000:]
    assert int(re.search(r"(\d+) generated", run.stdout)[1]) > 300


def test_on_aws_a_tenant_reaches_nothing_of_anothers(serve, monkeypatch):
    with aws_account():
        machines = boto3.client("stepfunctions")
        machine = machines.create_state_machine(
            name="m", definition="{}", roleArn="arn:aws:iam::123456789012:role/r"
        )["stateMachineArn"]
        monkeypatch.setenv("CRAWLER_FACTORY_DISCOVERY", machine)
        status, started = call("auth0|ann", "POST", "/sessions", {"url": serve({}).origin})
        one = f"/sessions/{started['session']}"
        keys = dict.fromkeys(("app_id", "api_key", "crawler_user_id", "crawler_api_key"), "ANN")
        assert (
            status,
            call("auth0|ann", "PUT", "/account", keys)[1]["app_id"],
            call("auth0|ann", "GET", one)[0],
        ) == (202, "ANN", 200)
        (execution,) = machines.list_executions(stateMachineArn=machine)["executions"]
        tenant = json.loads(machines.describe_execution(executionArn=execution["executionArn"])["input"])[
            "tenant"
        ]
        for other in ("bob", tenant, f"../{tenant}", "local"):
            assert (call(other, "GET", one)[0], call(other, "POST", f"{one}/cancel")[0]) == (404, 404)
            assert (
                call(other, "GET", "/sessions")[1]["total"],
                call(other, "GET", "/account")[1]["app_id"],
            ) == (0, None)
        assert call("", "GET", "/sessions")[0] == 403
