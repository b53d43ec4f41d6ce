"""The whole deployment."""

from typing import Any

from aws_cdk import Stack
from constructs import Construct

from infra.lambdas import Lambdas
from infra.pipeline import Pipeline
from infra.storage import Storage


class CrawlerFactoryStack(Stack):
    def __init__(self, scope: Construct, name: str, **options: Any) -> None:
        super().__init__(scope, name, **options)
        self.storage = Storage(self, "Storage")
        self.lambdas = lambdas = Lambdas(self, "Lambdas", storage=self.storage)
        self.pipeline = pipeline = Pipeline(
            self,
            "Pipeline",
            probe=lambdas.probe,
            walker=lambdas.walker,
            classify=lambdas.classify,
            build=lambdas.build,
            browser=lambdas.browser,
        )
        for variable, machine in (("DISCOVERY", pipeline.discovery), ("OPERATIONS", pipeline.operations)):
            lambdas.api.add_environment(f"CRAWLER_FACTORY_{variable}", machine.state_machine_arn)
            machine.grant_start_execution(lambdas.api)
