"""What AWS does that one machine does not: lost replies, and limits on items, answers and names."""

import base64
import gzip
import json
import os
import re
from datetime import UTC, datetime
from unittest import mock

import boto3
import pytest

from crawler_factory.algolia import mirror
from crawler_factory.core.digest import digest
from crawler_factory.core.session import Options
from crawler_factory.crawl.saved import Run, crawl_state, update_state
from crawler_factory.job.job import Job
from crawler_factory.runtime.aws import schedule, trail
from crawler_factory.runtime.aws.launcher import ExecutionLauncher
from crawler_factory.runtime.aws.ports import aws_ports
from crawler_factory.runtime.aws.shard_queue import ShardQueue
from crawler_factory.storage.audit import Trail
from crawler_factory.storage.dynamodb import DynamoTable
from crawler_factory.storage.secrets import MIRROR_KEY, MODEL_KEY
from crawler_factory.testing.stand_in.server import StandIn
from tests.aws import answer_to, aws_account, call
from tests.discovery.test_language_model import chat


@pytest.fixture
def ports():
    with aws_account() as ports:
        yield ports


def test_a_write_that_the_sdk_sends_again_has_still_won(ports):
    client = boto3.client("dynamodb")
    put_item = client.put_item
    client.put_item = lambda **request: [put_item(**request) for _ in range(2)]
    table = DynamoTable(client, "state")
    assert [table.put("p", "k", "v", replaces=version) for version in (0, 1, 1)] == [True, True, False]
    assert table.get("p", "k") == ("k", "v", 2)


def test_a_row_may_be_larger_than_an_item(ports):
    value = json.dumps([{"url": f"https://example.com/é/{number}"} for number in range(20_000)])
    assert len(value) > 400 * 1024
    ports.table.add("p", {"k": value})
    assert [row.value for row in ports.table.scan("p")] == [value]


def test_the_trail_is_in_the_guarded_folder_and_is_paged(ports, monkeypatch):
    monkeypatch.setattr(trail, "READS_AT_ONCE", 1)
    for number in range(9):
        Trail(ports.table, "acme").add("edited", str(number))
    first = call("acme", "GET", "/audit")[1]["entries"]
    assert [each["what"] for each in first] == list("012345678")
    assert [each.what for each in Trail(ports.table, "acme").entries(first[7]["id"])] == ["7", "8"]
    assert call("acm", "GET", "/audit")[1]["entries"] == []
    assert first[0]["id"] in ports.table.add("acme/audit", {first[0]["id"]: "{}"})
    assert json.loads(ports.blobs.get(f"{trail.FOLDER}/acme/{first[0]['id']}"))["what"] == "0"


def test_an_answer_too_large_for_lambda_is_compressed_or_explained(ports, monkeypatch):
    whole = call("acme", "GET", "/openapi.json")[1]
    monkeypatch.setattr("crawler_factory.interfaces.api.lambda_responses.COMPRESSED_FROM", 1000)
    monkeypatch.setattr(
        "crawler_factory.interfaces.api.lambda_responses.LARGEST", len(json.dumps(whole)) // 2
    )
    reply = answer_to("acme", "GET", "/openapi.json", headers={"accept-encoding": "br, gzip"})
    assert (reply["isBase64Encoded"], reply["headers"]["Content-Encoding"]) == (True, "gzip")
    assert json.loads(gzip.decompress(base64.b64decode(reply["body"]))) == whole
    status, problem = call("acme", "GET", "/openapi.json")
    assert (status, problem["kind"]) == (409, "too_large")


def test_tenants_whose_long_names_begin_alike_get_executions_of_their_own(ports, monkeypatch):
    machines = boto3.client("stepfunctions")
    arn = machines.create_state_machine(
        name="Operations", definition="{}", roleArn="arn:aws:iam::123456789012:role/machine"
    )["stateMachineArn"]
    monkeypatch.setenv("CRAWLER_FACTORY_OPERATIONS", arn)
    for tenant in ("t" * 63 + "a", "t" * 63 + "b"):
        job = Job.start(ports, tenant, "example.com", Options(), key="first")
        ExecutionLauncher().operate(job, digest("first"))
    names = {each["name"] for each in machines.list_executions(stateMachineArn=arn)["executions"]}
    assert [bool(re.fullmatch(r"[\w-]{1,80}", name)) for name in names] == [True, True]


def test_a_throttled_chore_does_not_end_the_hour(ports, monkeypatch):
    for tenant in "ab":
        Job.start(ports, tenant, "example.com", Options())
    prune = mock.Mock()
    monkeypatch.setattr(schedule, "_start_due", mock.Mock(side_effect=OSError))
    monkeypatch.setattr(schedule, "_prune", prune)
    schedule.tick(ports, mock.Mock(), datetime.now(UTC))
    assert sorted(each.args[1] for each in prune.call_args_list) == ["a", "b"]


def test_the_models_key_is_read_from_secrets_manager_at_each_call(ports, serve):
    endpoint = serve({"/chat/completions": chat("docs")})
    os.environ |= {"CRAWLER_FACTORY_MODEL": "small", "CRAWLER_FACTORY_MODEL_URL": endpoint.origin}
    aws_ports.cache_clear()
    for key in ("old", "new\n"):
        ports.secrets.put(MODEL_KEY, key)
        aws_ports().language_model.ask("Which?", "Text.")
    assert [each.headers["Authorization"] for each in endpoint.requests] == ["Bearer old", "Bearer new"]


def test_the_mirrors_key_is_read_from_secrets_manager(ports):
    with StandIn([]) as algolia:
        os.environ |= {"CRAWLER_FACTORY_MIRROR_APP_ID": "STANDIN", "CRAWLER_FACTORY_ALGOLIA_URL": algolia.url}
        assert "no key" in mirror.sync(ports, "acme").problem
        ports.secrets.put(MIRROR_KEY, algolia.account.revealed_keys()[0])
        assert mirror.sync(ports, "acme") == mirror.Synced(records=1)


def test_a_crawl_queues_only_the_shards_that_its_rate_can_use(ports, monkeypatch):
    monkeypatch.setattr(ShardQueue, "_send", lambda *_: None)
    job, shards = Job.start(ports, "acme", "example.com", Options(rate=8)), [f"crawl-{n}" for n in range(9)]

    def queue_after(**fields):
        update_state(job.store, crawl_state(job.store), **fields)
        return ShardQueue(job, "crawl")

    queue = queue_after(number=1)
    queue.send(shards)
    queue.forget(shards[:1])
    assert queue.send_backlog() and list(queue.awaited()) == shards[1:3]
    queue.forget(shards)
    assert not queue_after(number=2).send_backlog()

    assert ShardQueue(job).most == ShardQueue(job, "crawl", in_browser=True).most == 400
    assert queue_after(from_saved=True, base=1, earlier=[Run(number=1, limit=100)]).most == 2
    assert queue_after(earlier=[Run(number=1)]).most == 400


def test_a_zip_file_goes_to_api_gateway_in_base64(ports, monkeypatch):
    job, data = Job.start(ports, "acme", "example.com", Options()), bytes(range(256))
    monkeypatch.setattr("crawler_factory.interfaces.api.exports.export_part", lambda *_: (mock.Mock(), data))
    reply = answer_to("acme", "GET", f"/sessions/{job.session.id}/export")
    assert (reply["isBase64Encoded"], base64.b64decode(reply["body"])) == (True, data)
