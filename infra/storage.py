"""Where sessions are kept. Both stores outlive the stack."""

from aws_cdk import RemovalPolicy, Stack
from aws_cdk import aws_dynamodb as dynamodb
from aws_cdk import aws_iam as iam
from aws_cdk import aws_s3 as s3
from constructs import Construct

from crawler_factory.runtime.aws import trail
from crawler_factory.storage import ManagedSecrets

# The kinds of secret that a tenant has.
CREDENTIALS, WEBHOOKS, ALGOLIA_KEYS = "*/sessions/*/headers", "*/webhook", "*/algolia/account"


def private_bucket(scope: Construct, removal_policy: RemovalPolicy) -> s3.Bucket:
    return s3.Bucket(
        scope,
        "Bucket",
        encryption=s3.BucketEncryption.S3_MANAGED,
        block_public_access=s3.BlockPublicAccess.BLOCK_ALL,
        enforce_ssl=True,
        removal_policy=removal_policy,
    )


class Storage(Construct):
    def __init__(self, scope: Construct, name: str) -> None:
        super().__init__(scope, name)
        self.table = dynamodb.Table(
            self,
            "Table",
            partition_key=dynamodb.Attribute(name="pk", type=dynamodb.AttributeType.STRING),
            sort_key=dynamodb.Attribute(name="sk", type=dynamodb.AttributeType.STRING),
            billing_mode=dynamodb.BillingMode.PAY_PER_REQUEST,
            encryption=dynamodb.TableEncryption.AWS_MANAGED,
            point_in_time_recovery_specification=dynamodb.PointInTimeRecoverySpecification(
                point_in_time_recovery_enabled=True
            ),
            removal_policy=RemovalPolicy.RETAIN,
        )
        self.bucket = private_bucket(self, RemovalPolicy.RETAIN)
        self._deny_in_the_trail("s3:DeleteObject", {})
        self._deny_in_the_trail("s3:PutObject", {"Null": {"s3:if-none-match": "true"}})

    def grant_state(self, role: iam.IGrantable) -> None:
        """What the steps and the API need of DynamoTable and S3Blobs. Only a session's files are deleted."""
        self.table.grant(role, "dynamodb:GetItem", "dynamodb:PutItem", "dynamodb:Query")
        _allow(role, ["s3:GetObject", "s3:PutObject"], self.bucket.arn_for_objects("*"))
        _allow(role, ["s3:DeleteObject"], self.bucket.arn_for_objects("*/sessions/*"))
        _allow(role, ["s3:ListBucket"], self.bucket.bucket_arn)

    def grant_forgetting_credentials(self, role: iam.IGrantable) -> None:
        _allow(role, ["secretsmanager:DeleteSecret"], self._secrets(CREDENTIALS))

    def grant_reading_secrets(self, role: iam.IGrantable, kind: str) -> None:
        _allow(role, ["secretsmanager:GetSecretValue"], self._secrets(kind))

    def grant_writing_secrets(self, role: iam.IGrantable, kind: str) -> None:
        _allow(role, ["secretsmanager:CreateSecret", "secretsmanager:PutSecretValue"], self._secrets(kind))

    def _secrets(self, kind: str) -> str:
        """A secret's ARN ends in random letters."""
        stack = Stack.of(self)
        service = f"arn:{stack.partition}:secretsmanager:{stack.region}:{stack.account}"
        return f"{service}:secret:{ManagedSecrets.PREFIX}{kind}*"

    def _deny_in_the_trail(self, action: str, conditions: dict[str, dict[str, str]]) -> None:
        denial = iam.PolicyStatement(
            effect=iam.Effect.DENY,
            principals=[iam.AnyPrincipal()],
            actions=[action],
            resources=[self.bucket.arn_for_objects(f"{trail.FOLDER}/*")],
            conditions=conditions,
        )
        self.bucket.add_to_resource_policy(denial)


def _allow(role: iam.IGrantable, actions: list[str], resource: str) -> None:
    role.grant_principal.add_to_principal_policy(iam.PolicyStatement(actions=actions, resources=[resource]))
