"""Seeded faults. Whatever goes wrong, no URL is lost or doubled."""

from collections import Counter
from dataclasses import replace

import pytest
from botocore.exceptions import ClientError

from crawler_factory.blueprint.stored import latest_blueprint
from crawler_factory.core.shard import Shard
from crawler_factory.discovery.inventory.stored import Inventory
from crawler_factory.runtime.aws.shard_queue import ShardQueue
from crawler_factory.services import sessions
from tests.runtime.aws.cloud import Killed
from tests.sites import index, page, urlset, words_for

SITEMAPS = {f"/{name}.xml": [f"/notes/{name}-{number}" for number in range(6)] for name in "abcd"}
PATHS = sorted(path for paths in SITEMAPS.values() for path in paths)


@pytest.fixture
def site(serve):
    files = {"/": page(), "/sitemap.xml": index(*SITEMAPS)} | {
        path: page(text=words_for(path)) for path in PATHS
    }
    return serve(files | {name: urlset(*paths) for name, paths in SITEMAPS.items()})


@pytest.fixture
def job(cloud, site, monkeypatch):
    monkeypatch.setattr("crawler_factory.discovery.walk.sitemaps.PART_ENTRIES", 2)
    return cloud.session_for(site, job="map", sitemaps_only=True)


def found(job):
    origin = job.session.scope[0].origin
    return sorted(url.removeprefix(origin) for url in Inventory.of(job).urls())


class Faulty:
    """A port that calls `fault` before each `put`."""

    def __init__(self, port, fault):
        self._port, self._fault = port, fault

    def __getattr__(self, name):
        return getattr(self._port, name)

    def put(self, *args, **options):
        self._fault(*args)
        return self._port.put(*args, **options)


def test_an_invocation_that_runs_out_of_time_hands_its_shard_on(cloud, job):
    calls = Counter()

    def no_time(call):
        if call.shard:
            calls[call.shard] += 1
            call.context.seconds = 0

    cloud.before = no_time
    assert (cloud.run(job), found(job)) == ("SUCCEEDED", PATHS)
    assert set(calls.values()) == {3}


def test_a_crash_between_the_part_and_its_checkpoint_is_taken_over_when_the_lease_expires(cloud, job):
    calls, left_behind = Counter(), []

    def die_once_a_part_is_written(call):
        written = []

        def die(*_):
            if written:
                raise Killed

        blobs = Faulty(call.ports.blobs, lambda key, _: "/parts/" in key and written.append(key))
        call.ports = replace(call.ports, blobs=blobs, table=Faulty(call.ports.table, die))

    def expire(shard):
        left_behind.append((shard.state, shard.parts))
        return shard.model_copy(update={"lease": shard.lease.model_copy(update={"until": 0})})

    def crash(call):
        calls[call.shard] += 1
        if call.shard and calls[call.shard] == 1:
            die_once_a_part_is_written(call)
        elif call.shard and calls[call.shard] == 3:  # The second delivery found it still held.
            job.store.shards.change(call.shard, expire)

    cloud.before = crash
    assert (cloud.run(job), found(job)) == ("SUCCEEDED", PATHS)
    assert left_behind == [("pending", [])] * 3


def test_no_message_leads_to_another_so_lambda_sees_no_loop(cloud, job, monkeypatch):
    send, senders = ShardQueue.send, []

    def noted(queue, due):
        senders.append(cloud.call.shard)
        return send(queue, due)

    monkeypatch.setattr(ShardQueue, "send", noted)
    cloud.before = lambda call: call.shard and setattr(call.context, "seconds", 0)
    assert (cloud.run(job), found(job)) == ("SUCCEEDED", PATHS)
    assert set(senders) == {None}


def test_every_message_delivered_twice_costs_no_request(cloud, job, site):
    cloud.copies = 2
    assert (cloud.run(job), found(job)) == ("SUCCEEDED", PATHS)
    assert [site.paths.count(name) for name in SITEMAPS] == [1] * 4
    assert job.store.progress().urls == len(PATHS)


def test_a_poison_shard_leaves_a_gap_and_its_replay_corrects_the_blueprint(cloud, site):
    job, poisoned = cloud.session_for(site, sitemaps_only=True), []

    def poison(call):
        if call.shard and not poisoned:
            poisoned.append(call.shard)
        if call.shard in poisoned and "DeadLetters" not in call.event["Records"][0]["eventSourceARN"]:
            raise Killed

    cloud.before = poison
    assert cloud.run(job) == "SUCCEEDED"
    lost = next(name for name in SITEMAPS if Shard.sitemap_id(site.origin + name) in poisoned)
    assert found(job) == sorted(set(PATHS) - set(SITEMAPS[lost]))
    assert [gap.url for gap in latest_blueprint(job.store).gaps if gap.incomplete] == [site.origin + lost]

    cloud.before = lambda call: None
    assert (cloud.run(job, replay=["no-such-shard"]), job.session.status) == ("FAILED", "ready")
    assert (cloud.run(job, replay=poisoned), found(job)) == ("SUCCEEDED", PATHS)
    blueprint = latest_blueprint(job.store)
    assert (blueprint.version, blueprint.url_count) == (2, len(PATHS))
    assert not any(gap.incomplete for gap in blueprint.gaps)


def test_throttling_only_delays_the_walk(cloud, job):
    throttled = set()

    def throttle(*_):
        raise ClientError({"Error": {"Code": "ThrottlingException"}}, "PutItem")

    def the_first_time(call):
        if (who := call.shard or call.function) not in throttled:
            throttled.add(who)
            call.ports = replace(call.ports, table=Faulty(call.ports.table, throttle))

    cloud.before = the_first_time
    assert (cloud.run(job), found(job)) == ("SUCCEEDED", PATHS)
    assert throttled > {"probe", "walker", "classify"}


@pytest.mark.parametrize("at", ["Records", "index"], ids=["in the walk", "in the merge"])
def test_a_cancelled_session_stops_and_can_be_resumed(cloud, job, site, at):
    cloud.before = lambda call: at in call.event and sessions.cancel(job)
    assert (cloud.run(job), job.session.status) == ("SUCCEEDED", "cancelled")
    assert job.session.stage == ("sitemaps" if at == "Records" else "merge")
    cloud.before = lambda call: None
    sessions.resume(job)
    assert (cloud.run(job), found(job)) == ("SUCCEEDED", PATHS)
    assert [site.paths.count(name) for name in SITEMAPS] == [1] * 4


def test_exhausted_retries_fail_the_session(cloud, job):
    def die(call):
        if "index" in call.event:
            raise Killed("with a secret in it")

    cloud.before = die
    assert (cloud.run(job), job.session.status) == ("FAILED", "failed")
    assert "kept failing (Killed)" in job.session.error
    assert "secret" not in job.session.error


def test_more_shards_than_may_be_queued_are_sent_in_waves_and_each_once(cloud, job, monkeypatch):
    monkeypatch.setattr("crawler_factory.runtime.aws.shard_queue.MOST_QUEUED", 2)
    queued = []
    cloud.before = lambda call: call.shard and queued.append(len(ShardQueue(job).awaited()))
    assert (cloud.run(job), found(job)) == ("SUCCEEDED", PATHS)
    assert (len(queued), max(queued)) == (3, 2)
