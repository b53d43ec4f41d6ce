"""The whole deployment."""

from typing import Any

from aws_cdk import Duration, Stack
from aws_cdk import aws_events as events
from aws_cdk.aws_events_targets import LambdaFunction
from constructs import Construct

from infra.front_door import FrontDoor
from infra.lambdas import Lambdas
from infra.monitoring import Monitoring
from infra.options import Options
from infra.outside_services import connect_language_model, connect_mirror
from infra.pipeline import Pipeline
from infra.storage import Storage


class CrawlerFactoryStack(Stack):
    def __init__(self, scope: Construct, name: str, **properties: Any) -> None:
        super().__init__(scope, name, **properties)
        options = Options.of(self)
        self.storage = Storage(self, "Storage")
        self.lambdas = lambdas = Lambdas(self, "Lambdas", storage=self.storage)
        self.pipeline = pipeline = Pipeline(self, "Pipeline", lambdas=lambdas, options=options)
        for variable, machine in (("DISCOVERY", pipeline.discovery), ("OPERATIONS", pipeline.operations)):
            for starter in (lambdas.api, lambdas.schedule):
                starter.add_environment(f"CRAWLER_FACTORY_{variable}", machine.state_machine_arn)
                machine.grant_start_execution(starter)
        events.Rule(
            self,
            "Hourly",
            schedule=events.Schedule.rate(Duration.hours(1)),
            targets=[LambdaFunction(lambdas.schedule)],
        )
        lambdas.schedule.add_environment("CRAWLER_FACTORY_RETENTION_DAYS", options.retention_days)
        lambdas.api.add_environment("CRAWLER_FACTORY_TENANT_CLAIM", options.tenant_claim)
        for function in (lambdas.classify, lambdas.browser):
            connect_language_model(function, self.storage, options)
        for function in (lambdas.classify, lambdas.browser, lambdas.build, lambdas.api):
            connect_mirror(function, self.storage, options)
        self.door = door = FrontDoor(self, "FrontDoor", handler=lambdas.api, options=options)
        Monitoring(
            self, "Monitoring", lambdas=lambdas, pipeline=pipeline, api=door.api, email=options.alarm_email
        )
