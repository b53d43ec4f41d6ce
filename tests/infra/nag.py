"""cdk-nag's AWS Solutions rules, and why each exception to them is made."""

from collections.abc import Iterable, Iterator

from aws_cdk import Acknowledgment, App, CfnElement, Names, Stack, Validations
from cdk_nag import AwsSolutionsChecks
from constructs import IConstruct

from crawler_factory.storage.secrets import MIRROR_KEY, MODEL_KEY
from infra.stack import CrawlerFactoryStack
from infra.storage import ALGOLIA_KEYS, CREDENTIALS, WEBHOOKS

SECRETS = "arn:<AWS::Partition>:secretsmanager:<AWS::Region>:<AWS::AccountId>:secret:crawler-factory/"
ASSETS = "arn:<AWS::Partition>:s3:::cdk-hnb659fds-assets-<AWS::AccountId>-<AWS::Region>"
BASIC_ROLE = "arn:<AWS::Partition>:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole"


def check_with_nag(app: App, stacks: Iterable[CrawlerFactoryStack]) -> None:
    """After this, any other finding makes `app.synth()` raise."""
    Validations.of(app).add_plugins(AwsSolutionsChecks(app))
    for stack in stacks:
        for where, rule, reason in _exceptions(stack):
            Validations.of(where).acknowledge(Acknowledgment(id=f"AwsSolutions-{rule}", reason=reason))


def _exceptions(stack: CrawlerFactoryStack) -> Iterator[tuple[IConstruct, str, str]]:
    lambdas, pipeline, bucket = stack.lambdas, stack.pipeline, stack.storage.bucket
    door = stack.door
    yield bucket, "S1", "Only our functions are granted it, and the API logs who asked them."
    yield lambdas, "L1", "The layers' native wheels are built for one version of Python."
    yield lambdas, "IAM5[Resource::*]", "X-Ray's actions take no resource."
    yield lambdas, f"IAM5[Resource::{_arn(bucket)}/*]", "Objects are named by tenant and session."
    yield lambdas, f"IAM5[Resource::{_arn(bucket)}/*/sessions/*]", "Steps delete what they replace."
    for kind in (ALGOLIA_KEYS, CREDENTIALS, WEBHOOKS, MIRROR_KEY, MODEL_KEY):
        yield lambdas, f"IAM5[Resource::{SECRETS}{kind}*]", "Secrets are made after the stack is."
    yield pipeline, "IAM5[Resource::*]", "The actions of X-Ray and of log delivery take no resource."
    for function in lambdas.all:
        yield pipeline, f"IAM5[Resource::{_arn(function)}:*]", "The versions of one function."
    yield door, "COG2", "Scripts sign in too, so a second factor is each user's choice."
    yield door, "COG8", "The Plus plan is charged by the user, and only an operator can add users."
    site, files = door.site, door.files
    yield site, "S1", "It holds only the dashboard's code, which anyone may load."
    yield site, "CFR1", "Users may be in any country."
    yield site, "CFR2", "The files are public, and the API is throttled and needs a token."
    yield site, "CFR3", "The API keeps its own access log, and the rest is static."
    yield site, "CFR4", "The lowest version of TLS cannot be set without a domain of one's own."
    yield files, "L1", "The CDK chooses the runtime of the function that copies the files."
    yield files, f"IAM4[Policy::{BASIC_ROLE}]", "The CDK's role for that function, which only writes logs."
    for action in ("GetBucket", "GetObject", "List", "Abort", "DeleteObject"):
        yield files, f"IAM5[Action::s3:{action}*]", "The CDK's grants, on its assets and the site's bucket."
    yield files, f"IAM5[Resource::{ASSETS}/*]", "The files come from the CDK's bucket of assets."
    # The parameter by which one nested stack learns of the other's bucket.
    source, target = site.nested_stack_resource, site.bucket.node.default_child
    assert source and target
    passed = f"referenceto{Names.unique_id(source)}Outputs{Names.unique_id(target)}Arn"
    yield files, f"IAM5[Resource::<{passed}>/*]", "It writes every file of the site."


def _arn(construct: IConstruct) -> str:
    """As cdk-nag writes it in a finding."""
    resource = construct.node.default_child
    assert isinstance(resource, CfnElement)
    return f"<{Stack.of(construct).resolve(resource.logical_id)}.Arn>"
