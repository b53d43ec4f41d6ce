"""The Lambda handlers, called in a state machine's order, on moto's DynamoDB and S3."""

import json
from dataclasses import dataclass

import pytest

from crawler_factory.errors import CrawlerFactoryError
from crawler_factory.job import Job
from crawler_factory.models.session import Options
from crawler_factory.state.blueprints import latest_blueprint
from crawler_factory.summary import summary_of
from functions.classify.handler import handler as classify
from functions.probe.handler import handler as probe
from functions.walker.handler import handler as walker
from tests.aws import aws_account
from tests.shop import shop


@dataclass
class Context:
    milliseconds: int
    function_name = invoked_function_arn = aws_request_id = "test"
    memory_limit_in_mb = 512

    def get_remaining_time_in_millis(self):
        return self.milliseconds


@pytest.mark.parametrize("milliseconds", [900_000, 0], ids=["ample time", "always out of time"])
def test_the_handlers_give_the_local_runners_blueprint_even_when_called_twice(cli, serve, milliseconds):
    site = serve(shop())
    with aws_account() as ports:
        job = Job.start(ports, "acme", site.origin, Options(rate=1000))

        def call(handler, **event):
            event |= {"tenant": "acme", "session": job.session.id}
            handler(event, Context(milliseconds))
            return json.loads(json.dumps(handler(event, Context(milliseconds))))

        assert call(probe, step="probe")["preflight"]["sitemap_count"] == 5
        stage = call(probe, step="confirm")["stage"]
        while stage != "merge":
            wave = call(walker)
            stage = wave["stage"]
            for shard in wave["shards"]:
                call(walker, shard=shard)
        for index in range(call(classify, step="plan_merge")["result"]):
            call(classify, step="merge_partition", index=index)
        call(classify, step="finish_merge")
        for index in range(call(classify, step="plan_sections")["result"]):
            while not call(classify, step="classify_section", index=index)["result"]:
                pass
        for index in range(call(classify, step="plan_groups")["result"]):
            call(classify, step="learn_group", index=index)
        assert call(classify, step="write_blueprint")["stage"] == "done"
        summary = summary_of(latest_blueprint(job.store), job.session).model_dump(mode="json")
    local = cli.discover(site)
    assert summary | {"session": local["session"]} == local


def test_a_session_that_was_not_typed_here_cannot_reach_a_private_address(serve):
    site = serve(shop(), address="127.0.0.2")
    with aws_account() as ports, pytest.raises(CrawlerFactoryError, match="private address"):
        job = Job.start(ports, "acme", site.origin, Options())
        probe({"step": "probe", "tenant": "acme", "session": job.session.id}, Context(1000))
    assert site.requests == []
