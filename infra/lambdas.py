"""The seven functions, each with a role and a log group of its own."""

from typing import Any

from aws_cdk import Duration, IgnoreMode, Size
from aws_cdk import aws_ecr_assets as ecr_assets
from aws_cdk import aws_iam as iam
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_logs as logs
from constructs import Construct

from infra.layer_builder import LAYERS_OF, ROOT, Layer
from infra.layers import ARCHITECTURE, RUNTIME, layer_version
from infra.storage import ALGOLIA_KEYS, CREDENTIALS, WEBHOOKS, Storage

LOG_RETENTION = logs.RetentionDays.THREE_MONTHS
ONE_CPU = 1769  # Lambda gives CPU in proportion to megabytes.
SEARCH_CACHE = Size.gibibytes(10)
"""/tmp keeps the search index of each session that was searched or checked. By default it has 512 MB."""


class Lambdas(Construct):
    def __init__(self, scope: Construct, name: str, *, storage: Storage) -> None:
        super().__init__(scope, name)
        self._storage = storage
        self._layers = {layer: layer_version(self, layer) for layer in Layer}
        self._handlers = lambda_.Code.from_asset(
            str(ROOT), exclude=["/*", "!/functions", "__pycache__"], ignore_mode=IgnoreMode.GIT
        )
        self.probe = self._zipped("probe", megabytes=1024, seconds=900)
        # One response may take 300 seconds, and an index's rows are written in one go.
        self.walker = self._zipped("walker", megabytes=ONE_CPU, seconds=900)
        self.classify = self._zipped("classify", megabytes=3008, seconds=900)
        self.build = self._zipped("build", megabytes=ONE_CPU, seconds=900, disk=SEARCH_CACHE)
        self.schedule = self._zipped("schedule", megabytes=1024, seconds=900)
        # API Gateway gives up after 30 seconds.
        self.api = self._zipped("api", megabytes=ONE_CPU, seconds=29, disk=SEARCH_CACHE)
        self.browser = lambda_.DockerImageFunction(
            self,
            "Browser",
            code=lambda_.DockerImageCode.from_image_asset(
                str(ROOT),
                file="functions/browser/Dockerfile",
                cmd=["functions.browser.handler.handler"],
                platform=ecr_assets.Platform.LINUX_AMD64,
            ),
            ephemeral_storage_size=Size.gibibytes(2),
            **self._common("browser", megabytes=3008, seconds=900),
        )
        self.all = [self.probe, self.walker, self.classify, self.build, self.api, self.browser, self.schedule]

        # The functions of a discovery, which read whatever a site sends, get no tenant's Algolia keys.
        readers = {
            CREDENTIALS: (self.probe, self.walker, self.classify, self.browser, self.build, self.api),
            WEBHOOKS: (self.classify, self.browser, self.build, self.api, self.schedule),
            ALGOLIA_KEYS: (self.build, self.api),
        }
        for kind, functions in readers.items():
            storage.grant_writing_secrets(self.api, kind)
            for function in functions:
                storage.grant_reading_secrets(function, kind)
        for function in (self.schedule, self.api):
            storage.grant_forgetting_credentials(function)

    def _zipped(
        self, name: str, *, megabytes: int, seconds: int, disk: Size | None = None
    ) -> lambda_.Function:
        return lambda_.Function(
            self,
            name.title(),
            runtime=RUNTIME,
            code=self._handlers,
            handler=f"functions.{name}.handler.handler",
            layers=[self._layers[layer] for layer in LAYERS_OF[name]],
            ephemeral_storage_size=disk,
            **self._common(name, megabytes=megabytes, seconds=seconds),
        )

    def _common(self, name: str, *, megabytes: int, seconds: int) -> dict[str, Any]:
        log_group = logs.LogGroup(self, f"{name.title()}Logs", retention=LOG_RETENTION)
        # The default role may write to every log group in the account.
        role = iam.Role(self, f"{name.title()}Role", assumed_by=iam.ServicePrincipal("lambda.amazonaws.com"))
        log_group.grant_write(role)
        self._storage.grant_state(role)
        return {
            "architecture": ARCHITECTURE,
            "memory_size": megabytes,
            "timeout": Duration.seconds(seconds),
            "role": role,
            "log_group": log_group,
            "tracing": lambda_.Tracing.ACTIVE,
            "environment": {
                "CRAWLER_FACTORY_TABLE": self._storage.table.table_name,
                "CRAWLER_FACTORY_BUCKET": self._storage.bucket.bucket_name,
                "CRAWLER_FACTORY_HOME": "/tmp",
            },
        }
