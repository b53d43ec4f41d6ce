from dataclasses import replace

import pytest
from standardwebhooks import Webhook

from crawler_factory.algolia.building import build
from crawler_factory.algolia.control import RunControl
from crawler_factory.core.errors import ConflictError
from crawler_factory.core.settings import Settings
from crawler_factory.fetching.guard import Guard
from crawler_factory.pipeline.webhooks import Webhooks
from crawler_factory.review.applying import apply
from crawler_factory.review.edits import Rename
from crawler_factory.runtime.local.ports import local_ports
from crawler_factory.storage.audit import Trail, acting_as
from crawler_factory.testing.stand_in.server import StandIn
from tests.shop import shop
from tests.sites import Reply, moved, page


def test_a_ready_blueprint_is_announced_once_signed_retried_and_logged(cli, serve):
    answers = [Reply(status=500), moved("/elsewhere", 302), Reply(status=503), Reply()]
    endpoint = serve({"/hook?utm_source=us": answers})
    secret = cli("webhook", "set", f"{endpoint.origin}/hook?utm_source=us").stdout.strip()
    session = cli.discover(serve(shop()))["session"]
    [failed] = cli.lines("webhook", "log")
    assert (failed["attempts"], failed["delivered"]) == (["HTTP 500", "HTTP 302", "HTTP 503"], False)
    [sent] = cli.lines("webhook", "retry")
    assert sent["delivered"]
    cli("resume", session)
    events = [Webhook(secret).verify(each.body, dict(each.headers)) for each in endpoint.requests]
    assert [(each["type"], each["data"]["session"]) for each in events] == [("blueprint.ready", session)] * 4
    assert {each.headers["webhook-id"] for each in endpoint.requests} == {sent["id"]}


def test_a_name_that_leads_to_a_private_address_gets_no_event(tmp_path, serve):
    endpoint = serve({})
    ports = replace(local_ports(Settings(home=tmp_path)), guard=Guard(resolve=lambda _: ["127.0.0.1"]))
    webhooks = Webhooks(ports, "local")
    webhooks.set_endpoint(endpoint.origin.replace("127.0.0.1", "hooks.example.com"), at_keyboard=True)
    webhooks.announce("drift.found", "once", {})
    assert not endpoint.requests
    assert "private address" in webhooks.deliveries()[0].attempts[0]


def test_the_trail_says_who_edited_built_and_deleted(cli, serve):
    site = serve(shop())
    found = cli.discover(site)
    with cli.job(found["session"]) as job, StandIn([site.origin]) as algolia:
        with acting_as("editor"):
            apply(job, Rename(category=found["categories"][0]["name"], name="Goods"), None)
        with acting_as("owner"):
            built = build(job, algolia.account).crawlers
            with RunControl(job.ports, "local", algolia.account) as control:
                control.delete([built[0].id], control.confirmation([built[0].id]), with_indices=True)
        assert not list(Trail(job.ports.table, "another").entries())
    deeds = [(entry["who"], entry["did"]) for entry in cli.lines("audit")]
    assert deeds == [("editor", "edited"), *[("owner", "built")] * len(built), *[("owner", "deleted")] * 2]


def test_pruning_spares_the_newest_session_an_edited_one_and_every_result(cli, serve):
    site = serve(shop())
    edited, old, newest = (cli.discover(site, "--header", "X-Key: 1") for _ in range(3))
    apply(cli.job(edited["session"]), Rename(category=edited["categories"][0]["name"], name="Goods"), None)
    urls = cli.lines("urls", old["session"])
    assert cli("prune").stdout == ""
    listed = cli("prune", "--older-than", 0, "--dry-run").stdout
    assert listed.split()[::2] == [old["session"]]
    assert cli("prune", "--older-than", 0).stdout == listed
    stores = [cli.job(each["session"]).store for each in (edited, old, newest)]
    assert [bool(store.names("pages") + store.names("parts")) for store in stores] == [True, False, True]
    with_secrets = {path.parent.name for path in cli.folder.glob("home/secrets/**/headers")}
    assert with_secrets == {edited["session"], newest["session"]}
    assert (cli.lines("urls", old["session"]), cli.json("review", old["session"])) == (urls, old)
    assert [entry["did"] for entry in cli.lines("audit")] == ["edited", "deleted"]
    assert "pruned" in cli("report", old["session"], exits=1).stderr
    with pytest.raises(ConflictError, match="pruned"):
        cli.job(old["session"]).reopen("links")


def test_pruning_spares_the_rediscovery_that_a_repair_rests_on(cli, serve):
    files = shop()
    session = cli.discover(serve(files))["session"]
    idle = cli.json("rediscover", session)["fresh_session"]
    files["/post-sitemap.xml"] = files["/post-sitemap.xml"].replace(
        "</urlset>", "".join(f"<url><loc>@/events/e{n}</loc></url>" for n in range(5)) + "</urlset>"
    )
    files |= {f"/events/e{n}": page(title=f"Event {n}", text=f"Tasting number {n}. " * 80) for n in range(5)}
    cli("rediscover", session)
    cli("rediscover", session, "--approve")
    cli("rediscover", session)
    assert cli("prune", "--older-than", 0).stdout.split()[::2] == [idle]


def test_a_session_that_came_to_nothing_loses_its_password_and_a_replaced_map_its_parts(cli, serve):
    site = serve(shop())
    cli("discover", serve(lambda _: Reply(status=401)).origin, "--basic-auth", "me:secret", exits=1)
    failed = cli.latest_session()
    cli.map(site)
    replaced = cli.latest_session()
    cli.map(site)
    assert cli("prune", "--older-than", 0).stdout.split()[::2] == [replaced, failed]
    assert not list(cli.folder.glob("home/secrets/**/headers"))
    assert "pruned" in cli("resume", failed, exits=1).stderr
    assert cli("prune", "--older-than", 0).stdout == ""


def test_a_folders_copy_replaces_no_session(cli, serve):
    cli("review", cli.discover(serve(shop()))["session"], "export", "site")
    cli("apply", "site", "--dry-run", "--json")
    assert cli("prune", "--older-than", 0, "--dry-run").stdout == ""
