"""A crawl through the real state machine and handlers."""

import io
import zipfile

from crawler_factory.crawl import begin_crawl, crawl_state, latest_listing
from crawler_factory.runtime.aws.shard_queue import ShardQueue
from crawler_factory.services import export_part
from tests.runtime.aws.cloud import Killed
from tests.shop import shop


def test_time_outs_doubled_messages_and_a_dead_letter_lose_and_double_nothing(cloud, serve, monkeypatch):
    monkeypatch.setattr("crawler_factory.crawl.planning.PAGES_A_BATCH", 10)
    monkeypatch.setattr("crawler_factory.runtime.aws.shard_queue.RATE_A_PAIR", 1000)
    site = serve(shop())
    job = cloud.session_for(site)
    cloud.run(job)
    timed_out, queued = set(), []

    def trouble(call):
        queued.append(len(ShardQueue(job, "crawl").awaited()))
        if call.shard == "crawl-0000001" and "DeadLetters" not in call.event["Records"][0]["eventSourceARN"]:
            raise Killed
        if call.shard and call.shard not in timed_out:
            timed_out.add(call.shard)
            call.context.seconds = 0

    def pages():
        return [entry.url for _, entry in latest_listing(job.store).entries(job.store) if entry.records]

    cloud.before, cloud.copies = trouble, 2
    begin_crawl(job)
    assert cloud.run(job, track="crawl") == "SUCCEEDED"
    assert (crawl_state(job.store).changes.lost, len(pages())) == (10, 13)
    assert max(queued) == 2

    cloud.before, site.requests = lambda call: None, []
    assert cloud.run(job, track="crawl", replay="all") == "SUCCEEDED"
    assert len(pages()) == len(set(pages())) == 23
    assert len([path for path in site.paths if path in site.files]) == 10
    summary, data = export_part(job, "markdown", 1)
    assert len(zipfile.ZipFile(io.BytesIO(data)).namelist()) == summary.pages + 2
