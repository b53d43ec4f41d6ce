"""The alarms, the topic that they notify, and the dashboard."""

from aws_cdk import CfnOutput, Duration, Stack
from aws_cdk import aws_apigatewayv2 as gateway
from aws_cdk import aws_cloudwatch as cloudwatch
from aws_cdk import aws_iam as iam
from aws_cdk import aws_sns as sns
from aws_cdk.aws_cloudwatch_actions import SnsAction
from aws_cdk.aws_sns_subscriptions import EmailSubscription
from constructs import Construct

from crawler_factory.runtime.aws.metrics import NAMESPACE, SERVICE
from infra.lambdas import Lambdas
from infra.pipeline import Pipeline

PERIOD = Duration.minutes(5)


class Monitoring(Construct):
    def __init__(
        self,
        scope: Construct,
        name: str,
        *,
        lambdas: Lambdas,
        pipeline: Pipeline,
        api: gateway.HttpApi,
        email: str,
    ) -> None:
        super().__init__(scope, name)
        self._topic = sns.Topic(self, "Alarms", enforce_ssl=True)
        # Requiring TLS replaces the default policy, which is what let CloudWatch publish.
        this_account = {"StringEquals": {"aws:SourceAccount": Stack.of(self).account}}
        self._topic.grant_publish(iam.ServicePrincipal("cloudwatch.amazonaws.com", conditions=this_account))
        if email:
            self._topic.add_subscription(EmailSubscription(email))
        CfnOutput(self, "Topic", key="AlarmTopic", value=self._topic.topic_arn)

        queues = [pipeline.queue, pipeline.crawl_queue, pipeline.browser_queue]
        depths = [
            queue.metric_approximate_number_of_messages_visible(label=queue.node.id) for queue in queues
        ]
        ages = [queue.metric_approximate_age_of_oldest_message(label=queue.node.id) for queue in queues]
        # The walker empties that queue at once, so its depth would show nothing.
        dead = pipeline.dead_letters.metric_number_of_messages_received()
        machines = {"Discovery": pipeline.discovery, "Operations": pipeline.operations}
        endings = {
            f"{title}{ending}": machine.metric(
                f"Executions{ending}", statistic="Sum", label=f"{title}{ending}"
            )
            for title, machine in machines.items()
            for ending in ("Failed", "TimedOut")
        }
        crashes = [function.metric_errors(label=function.node.id) for function in lambdas.all]
        server_errors = api.metric_server_error(statistic="Sum")

        alarms = [
            self._alarm("DeadLetters", dead, 1, "A shard was given up. Mend the cause and replay it."),
            *(
                self._alarm(f"Stalled{age.label}", age, 3600, "A shard has waited for an hour.")
                for age in ages
            ),
            *(self._alarm(f"Many{depth.label}", depth, 10_000, "The queue is long.") for depth in depths),
            self._alarm("ManyErrors", _our_metric("Errors"), 500, "See the dashboard's errors by kind."),
            self._alarm("ApiErrors", server_errors, 5, "The API answers 5xx. See its function's log."),
            *(
                self._alarm(title, metric, 1, "An execution did not finish. Its history names the step.")
                for title, metric in endings.items()
            ),
        ]
        dashboard = cloudwatch.Dashboard(self, "Dashboard")
        dashboard.add_widgets(cloudwatch.AlarmStatusWidget(alarms=alarms, width=24))
        dashboard.add_widgets(
            _graph("Fetches a second", _fetch_rate()),
            _graph("Queue depth", *depths),
            _graph("Dead letters", dead),
            _graph("Errors by kind", _errors_by_kind()),
            _graph("Stalled sessions: seconds the oldest shard has waited", *ages),
            _graph("Stalled sessions: executions failed or timed out", *endings.values()),
            _graph("Failed invocations", *crashes),
            _graph("API answers with 5xx", server_errors),
        )

    def _alarm(
        self, name: str, metric: cloudwatch.Metric, threshold: float, meaning: str
    ) -> cloudwatch.Alarm:
        alarm = metric.create_alarm(
            self,
            name,
            alarm_description=meaning,
            threshold=threshold,
            evaluation_periods=1,
            treat_missing_data=cloudwatch.TreatMissingData.NOT_BREACHING,  # An idle stack reports nothing.
        )
        alarm.add_alarm_action(SnsAction(self._topic))
        return alarm


def _our_metric(name: str) -> cloudwatch.Metric:
    return cloudwatch.Metric(
        namespace=NAMESPACE,
        metric_name=name,
        dimensions_map={"service": SERVICE},
        statistic="Sum",
        period=PERIOD,
    )


def _fetch_rate() -> cloudwatch.IMetric:
    return cloudwatch.MathExpression(
        expression="fetches / PERIOD(fetches)",
        using_metrics={"fetches": _our_metric("Fetches")},
        label="all hosts",
    )


def _errors_by_kind() -> cloudwatch.IMetric:
    schema = f"{{{NAMESPACE},kind,service}}"
    return cloudwatch.SearchExpression(
        expression=f"SEARCH('{schema} MetricName=\"Errors\"', 'Sum')", label="", period=PERIOD
    )


def _graph(title: str, *metrics: cloudwatch.IMetric) -> cloudwatch.GraphWidget:
    return cloudwatch.GraphWidget(title=title, left=list(metrics), width=8)
