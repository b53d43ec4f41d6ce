import os
from unittest import mock

import pytest

from tests.runtime.aws.cloud import Cloud
from tests.runtime.aws.moto_stack import deployed


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    from aws_cdk import App

    from infra.stack import CrawlerFactoryStack

    context = {"aws:cdk:bundling-stacks": [], "retry_seconds": 1, "poll_seconds": 1}
    app = App(context=context, outdir=str(tmp_path_factory.mktemp("cdk")))
    CrawlerFactoryStack(app, "CrawlerFactory")
    return app.synth().get_stack_by_name("CrawlerFactory").template


@pytest.fixture
def cloud(template):
    cloud = Cloud()
    with (
        mock.patch.dict(os.environ, CRAWLER_FACTORY_ALLOW_NETWORKS="127.0.0.1/32"),
        mock.patch("crawler_factory.runtime.aws.invocation.aws_ports", cloud.ports_of_this_invocation),
        deployed(template, cloud.invoke) as ids,
    ):
        cloud.connect(template, ids)
        yield cloud
        cloud.settle()  # An execution that outlived the mock would call the real AWS.
