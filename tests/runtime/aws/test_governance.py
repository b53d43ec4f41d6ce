"""Webhooks, retention and the trail, through the real handlers."""

import pytest
from standardwebhooks import Webhook

from crawler_factory.blueprint.stored import latest_blueprint
from crawler_factory.review.edits import Rename
from functions.api import handler as api
from functions.schedule import handler as schedule
from tests.aws import call
from tests.runtime.aws.cloud import Context
from tests.runtime.aws.test_discovery import SMALL
from tests.sites import Reply


@pytest.fixture(autouse=True)
def api_of_this_cloud(cloud):
    api.app.cache_clear()


def test_an_event_that_was_refused_is_sent_again_within_the_hour(cloud, serve):
    endpoint = serve({"/hook?token=t": [*[Reply(status=503)] * 3, Reply()]})
    secret = call("acme", "PUT", "/webhook", {"url": f"{endpoint.origin}/hook?token=t"})[1]["secret"]
    job = cloud.session_for(serve(SMALL))
    cloud.run(job)
    for _ in range(2):
        schedule.handler({}, Context(900))
    shown = call("acme", "GET", "/webhook")[1]
    assert shown["origin"] == endpoint.origin
    assert [each["attempts"] for each in shown["deliveries"]] == [["HTTP 503"] * 3 + ["HTTP 200"]]
    last = endpoint.requests[-1]
    assert Webhook(secret).verify(last.body, dict(last.headers))["data"]["session"] == job.session.id
    assert call("other", "GET", "/webhook")[1] == {"origin": None, "deliveries": []}
    assert call("acme", "DELETE", "/webhook")[1]["origin"] is None


def test_the_schedule_prunes_only_what_is_old_replaced_and_unedited(cloud, serve, monkeypatch):
    site = serve(SMALL)
    jobs = edited, _, _ = [cloud.session_for(site) for _ in range(3)]
    for job in jobs:
        cloud.run(job)
    edit = Rename(category=latest_blueprint(edited.store).categories[0].name, name="Goods").model_dump()
    call("acme", "POST", f"/sessions/{edited.session.id}/edits", {"edit": edit, "made_on": 1})
    for days, kept in (("90", [True, True, True]), ("0", [True, False, True])):
        monkeypatch.setenv("CRAWLER_FACTORY_RETENTION_DAYS", days)
        schedule.handler({}, Context(900))
        assert [bool(job.store.names("pages") + job.store.names("parts")) for job in jobs] == kept
    deeds = [(each["who"], each["did"]) for each in call("acme", "GET", "/audit")[1]["entries"]]
    assert deeds == [("acme", "edited"), ("retention", "deleted")]
