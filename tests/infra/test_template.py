"""moto enforces no policy and deploys no API, so these are checked on the template itself."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from unittest import mock

import pytest

from crawler_factory.algolia.account import Account, save_account
from crawler_factory.core.session import Options as Asked
from crawler_factory.interfaces.api.static import POLICY
from crawler_factory.job.job import Job
from crawler_factory.pipeline.webhooks import Webhooks
from crawler_factory.runtime.aws import trail
from crawler_factory.storage.secrets import MIRROR_KEY, MODEL_KEY, ManagedSecrets
from infra.options import Options
from tests.infra.conftest import Template

FUNCTIONS = {"api", "browser", "build", "classify", "probe", "schedule", "walker"}


def holders(template: Template, action: str) -> set[str]:
    return {name for name in template.functions if action in dict(template.grants(name))}


def test_cfn_lint_finds_nothing(template: Template, configured: Template) -> None:
    # W3005 is about redundant DependsOn entries, which the CDK writes itself.
    cfn_lint = Path(sys.executable).with_name("cfn-lint")
    nested = [template.nested(name).path for name in ("Site", "SiteFiles")]
    result = subprocess.run(
        [cfn_lint, template.path, configured.path, *nested, "-i", "W3005"], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr


def test_every_route_needs_a_token(template: Template, configured: Template) -> None:
    for each in (template, configured):
        route = each.one("ApiGatewayV2::Route")
        assert (route["RouteKey"], route["AuthorizationType"]) == ("ANY /api/{proxy+}", "JWT")
        assert not each.all("Lambda::Url")
        stage = each.one("ApiGatewayV2::Stage")
        assert stage["DefaultRouteSettings"]["ThrottlingRateLimit"] > 0
        assert "$context.status" in stage["AccessLogSettings"]["Format"]


def test_users_can_neither_sign_up_nor_choose_their_tenant(template: Template) -> None:
    assert template.one("Cognito::UserPool")["AdminCreateUserConfig"]["AllowAdminCreateUserOnly"]
    assert template.one("Cognito::UserPoolClient")["WriteAttributes"] == ["locale"]
    assert template.functions["api"]["Environment"]["Variables"]["CRAWLER_FACTORY_TENANT_CLAIM"] == "sub"


def test_an_operators_issuer_replaces_the_pool(configured: Template) -> None:
    assert not configured.all("Cognito::UserPool")
    trusted = configured.one("ApiGatewayV2::Authorizer")["JwtConfiguration"]
    assert trusted == {"Issuer": "https://login.example.com", "Audience": ["crawlers"]}
    assert configured.functions["api"]["Environment"]["Variables"]["CRAWLER_FACTORY_TENANT_CLAIM"] == "org"


def test_only_cloudfront_reads_the_dashboards_bucket(template: Template) -> None:
    site = template.nested("Site")
    bucket = site.one("S3::Bucket")
    assert bucket["BucketEncryption"] and all(bucket["PublicAccessBlockConfiguration"].values())
    statements = site.one("S3::BucketPolicy")["PolicyDocument"]["Statement"]
    (allowed,) = [statement for statement in statements if statement["Effect"] == "Allow"]
    assert allowed["Principal"] == {"Service": "cloudfront.amazonaws.com"}
    assert allowed["Action"] == "s3:GetObject" and "AWS:SourceArn" in allowed["Condition"]["StringEquals"]


def test_the_api_is_passed_through_uncached(template: Template) -> None:
    distribution = template.nested("Site").one("CloudFront::Distribution")["DistributionConfig"]
    (api,) = distribution["CacheBehaviors"]
    assert (api["PathPattern"], api["ViewerProtocolPolicy"]) == ("/api/*", "https-only")
    assert {"GET", "POST", "PUT", "PATCH", "DELETE"} <= set(api["AllowedMethods"])
    # AWS's ids for CachingDisabled and AllViewerExceptHostHeader.
    assert api["CachePolicyId"] == "4135ea2d-6df8-44a3-9df3-4b5a84be39ad"
    assert api["OriginRequestPolicyId"] == "b689b0a8-53d0-40ab-baf2-68738e2966ac"


def test_the_dashboard_signs_in_with_a_code(template: Template) -> None:
    client = template.one("Cognito::UserPoolClient")
    assert (client["AllowedOAuthFlows"], client["AllowedOAuthScopes"]) == (["code"], ["openid"])
    assert not client.get("GenerateSecret") and template.one("Cognito::UserPoolDomain")
    outputs = json.loads(template.path.read_text())["Outputs"]
    assert client["CallbackURLs"] == [outputs["DashboardUrl"]["Value"]]


def test_the_dashboard_is_told_of_the_provider_and_may_reach_it(configured: Template, assembly: Path) -> None:
    (built,) = [path.parent for path in assembly.glob("asset.*/index.html")]
    assert not (built / "sign-in.json").exists()
    texts = [path.read_text() for path in assembly.glob("asset.*/sign-in.json")]
    (named,) = [json.loads(text) for text in texts if "example.com" in text]
    assert named == {"authority": "https://login.example.com", "client_id": "crawlers"}
    headers = configured.nested("Site").one("CloudFront::ResponseHeadersPolicy")[
        "ResponseHeadersPolicyConfig"
    ]
    assert headers["SecurityHeadersConfig"]["ContentSecurityPolicy"]["ContentSecurityPolicy"] == (
        f"{POLICY}; connect-src 'self' https://login.example.com https://tokens.example.com"
    )


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"jwt_issuer": "https://login.example.com"}, "jwt_issuer needs jwt_audience"),
        ({"model": "small", "model_url": "http://models.example.com"}, "must start with https"),
        ({"poll_seconds": "0"}, "from 1 to"),
    ],
)
def test_an_unfit_setting_is_refused(given: dict[str, str], reason: str) -> None:
    with pytest.raises(ValueError, match=reason):
        Options(**given)


def test_each_function_can_do_what_the_stores_do_and_no_more(template: Template) -> None:
    assert set(template.functions) == FUNCTIONS
    for name in FUNCTIONS:
        grants = template.grants(name)
        actions = {action for action, _ in grants if action.startswith(("dynamodb:", "s3:"))}
        assert actions - {"s3:DeleteObject"} == {
            *("dynamodb:GetItem", "dynamodb:PutItem", "dynamodb:Query"),
            *("s3:GetObject", "s3:ListBucket", "s3:PutObject"),
        }
        assert all(action.startswith("xray:") for action, resources in grants if resources == '"*"')
    assert not any("ManagedPolicyArns" in role["Properties"] for role in template.all("IAM::Role"))


def test_the_functions_that_search_have_room_for_the_indices(template: Template) -> None:
    assert [template.functions[name]["EphemeralStorage"]["Size"] for name in ("api", "build")] == [10240] * 2


def test_only_the_files_of_sessions_can_be_deleted(template: Template) -> None:
    assert holders(template, "s3:DeleteObject") == FUNCTIONS
    for name in FUNCTIONS:
        deletable = "".join(where for action, where in template.grants(name) if action == "s3:DeleteObject")
        assert re.findall(r'"/([^"]*)"', deletable) == ["*/sessions/*"]


def may(template: Template, action: str, secret: str) -> set[str]:
    """The functions that are allowed it, on the secret that is stored under this key."""
    name = f"{ManagedSecrets.PREFIX}{secret}-Ab12Cd"
    return {
        function
        for function in template.functions
        for allowed, resources in template.grants(function)
        if allowed == f"secretsmanager:{action}"
        and any(fnmatchcase(name, pattern) for pattern in re.findall(r':secret:([^"]*)', resources))
    }


def test_each_kind_of_secret_is_read_only_where_it_is_used(configured: Template, new_job) -> None:
    ports = replace(new_job("example.com").ports, secrets=mock.Mock())
    save_account(ports, "sessions", Account.of("APP", "a", "b", "c"))
    Job.start(ports, "webhook", "example.com", Asked(), headers={"X-Token": "t"})
    Webhooks(ports, "algolia").remove_endpoint()
    keys, credentials, webhook = (call.args[0] for call in ports.secrets.put.call_args_list)
    assert may(configured, "GetSecretValue", keys) == {"api", "build"}
    assert may(configured, "GetSecretValue", credentials) == FUNCTIONS - {"schedule"}
    assert may(configured, "GetSecretValue", webhook) == FUNCTIONS - {"probe", "walker"}
    assert may(configured, "GetSecretValue", MODEL_KEY) == {"classify", "browser"}
    assert may(configured, "GetSecretValue", MIRROR_KEY) == {"classify", "browser", "build", "api"}
    for action in ("CreateSecret", "PutSecretValue"):
        writers = [may(configured, action, each) for each in (keys, credentials, webhook, MODEL_KEY)]
        assert writers == [{"api"}, {"api"}, {"api"}, set()]
    deleters = [may(configured, "DeleteSecret", each) for each in (keys, credentials, webhook)]
    assert deleters == [set(), {"schedule", "api"}, set()]


def test_nobody_may_replace_or_delete_an_entry_of_the_trail(template: Template) -> None:
    denied = {
        statement["Action"]: statement.get("Condition")
        for statement in template.one("S3::BucketPolicy")["PolicyDocument"]["Statement"]
        if (statement["Effect"], statement["Principal"]) == ("Deny", {"AWS": "*"})
        and f'"/{trail.FOLDER}/*"' in json.dumps(statement["Resource"])
    }
    assert denied == {"s3:DeleteObject": None, "s3:PutObject": {"Null": {"s3:if-none-match": "true"}}}


def test_the_api_starts_the_two_machines_that_it_is_told_of(template: Template) -> None:
    variables = template.functions["api"]["Environment"]["Variables"]
    started = [resources for action, resources in template.grants("api") if action == "states:StartExecution"]
    assert started == [
        json.dumps(variables[f"CRAWLER_FACTORY_{name}"]) for name in ("DISCOVERY", "OPERATIONS")
    ]


def test_the_schedule_is_called_each_hour(template: Template) -> None:
    rule = template.one("Events::Rule")
    assert rule["ScheduleExpression"] == "rate(1 hour)"
    assert "LambdasSchedule" in json.dumps(rule["Targets"])
    assert "schedule" in holders(template, "states:StartExecution")


def test_no_key_is_in_a_functions_environment(configured: Template) -> None:
    for function in configured.functions.values():
        assert not re.search("_KEY|resolve:", json.dumps(function["Environment"]))


def test_data_is_encrypted_and_outlives_the_stack(template: Template) -> None:
    for kind in ("DynamoDB::Table", "S3::Bucket", "Cognito::UserPool"):
        (resource,) = template.all(kind)
        assert resource["DeletionPolicy"] == resource["UpdateReplacePolicy"] == "Retain"
    table, bucket = template.one("DynamoDB::Table"), template.one("S3::Bucket")
    assert table["SSESpecification"]["SSEEnabled"]
    assert table["PointInTimeRecoverySpecification"]["PointInTimeRecoveryEnabled"]
    assert bucket["BucketEncryption"] and all(bucket["PublicAccessBlockConfiguration"].values())


def test_logs_expire_and_functions_are_traced(template: Template) -> None:
    assert all(group["Properties"]["RetentionInDays"] for group in template.all("Logs::LogGroup"))
    for function in template.functions.values():
        assert function["LoggingConfig"]["LogGroup"] and function["TracingConfig"] == {"Mode": "Active"}


def test_stalls_and_dead_letters_raise_alarms(template: Template) -> None:
    alarms = [alarm["Properties"] for alarm in template.all("CloudWatch::Alarm")]
    assert all(alarm["AlarmActions"] for alarm in alarms)
    watched = json.dumps(alarms)
    for metric in ("AgeOfOldestMessage", "MessagesReceived", "ExecutionsFailed", "ExecutionsTimedOut"):
        assert metric in watched
    dashboard = json.dumps(template.one("CloudWatch::Dashboard"))
    assert "Fetches" in dashboard and "{CrawlerFactory,kind,service}" in dashboard


def test_only_sources_are_staged(assembly: Path) -> None:
    (image,) = [path.parent for path in assembly.glob("asset.*/pyproject.toml")]
    assert (image / "functions/browser/handler.py").exists() and (image / "hatch_build.py").exists()
    assert sum(path.stat().st_size for path in image.rglob("*")) < 10_000_000
    (handlers,) = {path.parent for path in assembly.glob("asset.*/functions")} - {image}
    assert [path.name for path in handlers.iterdir()] == ["functions"]
