"""What drives the functions: the queues of the walk and the crawl, and the two state machines."""

from aws_cdk import Duration, RemovalPolicy
from aws_cdk import aws_iam as iam
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_logs as logs
from aws_cdk import aws_sqs as sqs
from aws_cdk import aws_stepfunctions as sfn
from aws_cdk.aws_lambda_event_sources import SqsEventSource
from constructs import Construct

from crawler_factory.fetching import Limits
from infra.lambdas import Lambdas
from infra.options import Options
from infra.pipeline_states import discovery_states, operation_states

DELIVERIES = 5
WALKERS, CRAWLERS, BROWSERS = 20, 10, 4
"""At once, over all sessions. The limiter holds each host to its own share."""


class Pipeline(Construct):
    def __init__(self, scope: Construct, name: str, *, lambdas: Lambdas, options: Options) -> None:
        super().__init__(scope, name)
        walker, browser = lambdas.walker, lambdas.browser
        self._retry_seconds = int(options.retry_seconds)
        self.dead_letters = self._queue("DeadLetters", walker)
        walker.add_event_source(SqsEventSource(self.dead_letters, report_batch_item_failures=True))
        walker.add_environment("CRAWLER_FACTORY_DEAD_LETTERS", self.dead_letters.queue_arn)
        self.queue = self._shard_queue("Shards", walker, WALKERS)
        self.crawl_queue = self._shard_queue("CrawlShards", lambdas.classify, CRAWLERS)
        self.browser_queue = self._shard_queue("BrowserShards", browser, BROWSERS)

        workers = {"probe": lambdas.probe, "walker": walker, "classify": lambdas.classify, "browser": browser}
        for worker in workers.values():
            worker.add_environment("CRAWLER_FACTORY_POLL_SECONDS", options.poll_seconds)
        self.discovery = self._machine("Discovery", discovery_states(self, workers, self._retry_seconds))
        self.operations = self._machine(
            "Operations", operation_states(self, lambdas.build, self._retry_seconds)
        )
        # A policy of its own: the machine waits for its role's default one, which therefore cannot name it.
        go_on = iam.PolicyStatement(
            actions=["states:StartExecution"], resources=[self.discovery.state_machine_arn]
        )
        iam.Policy(self, "GoOnInNewExecution", roles=[self.discovery.role], statements=[go_on])

    def _shard_queue(self, name: str, reader: lambda_.Function, at_once: int) -> sqs.Queue:
        redrive = sqs.DeadLetterQueue(queue=self.dead_letters, max_receive_count=DELIVERIES)
        queue = self._queue(name, reader, redrive)
        queue.grant_send_messages(reader)
        reader.add_environment("CRAWLER_FACTORY_QUEUE", queue.queue_url)
        reader.add_environment("CRAWLER_FACTORY_RETRY_SECONDS", str(self._retry_seconds))
        # One shard an invocation, so that a shard that kills its Lambda takes no other with it.
        reader.add_event_source(
            SqsEventSource(queue, batch_size=1, max_concurrency=at_once, report_batch_item_failures=True)
        )
        return queue

    def _queue(
        self, name: str, reader: lambda_.Function, redrive: sqs.DeadLetterQueue | None = None
    ) -> sqs.Queue:
        assert reader.timeout, "a queue's reader needs a time-out"
        # The message of an invocation that died comes back just after its last lease has run out.
        hidden = reader.timeout.to_seconds() + Limits().response_seconds + 10
        return sqs.Queue(
            self,
            name,
            encryption=sqs.QueueEncryption.SQS_MANAGED,
            enforce_ssl=True,
            visibility_timeout=Duration.seconds(hidden),
            retention_period=Duration.days(4 if redrive else 14),
            dead_letter_queue=redrive,
        )

    def _machine(self, name: str, states: sfn.IChainable) -> sfn.StateMachine:
        log = logs.LogGroup(
            self, f"{name}Log", retention=logs.RetentionDays.ONE_MONTH, removal_policy=RemovalPolicy.DESTROY
        )
        return sfn.StateMachine(
            self,
            name,
            definition_body=sfn.DefinitionBody.from_chainable(states),
            logs=sfn.LogOptions(destination=log, level=sfn.LogLevel.ALL),
            tracing_enabled=True,
        )
