"""The HTTP API, on which every route needs a JWT, and the dashboard that calls it."""

import json

from aws_cdk import CfnOutput, Stack
from aws_cdk import aws_apigatewayv2 as gateway
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_logs as logs
from aws_cdk.aws_apigatewayv2_authorizers import HttpJwtAuthorizer
from aws_cdk.aws_apigatewayv2_integrations import HttpLambdaIntegration
from constructs import Construct

from infra.dashboard import Site, SiteFiles
from infra.lambdas import LOG_RETENTION
from infra.options import Options
from infra.users import Users

THROTTLE = gateway.CfnStage.RouteSettingsProperty(throttling_rate_limit=50, throttling_burst_limit=100)
ACCESS_LOG_LINE = {
    "request": "$context.requestId",
    "time": "$context.requestTime",
    "address": "$context.identity.sourceIp",
    "user": "$context.authorizer.claims.sub",
    "method": "$context.httpMethod",
    "path": "$context.path",
    "status": "$context.status",
    "milliseconds": "$context.responseLatency",
    "refusal": "$context.authorizer.error",
}


class FrontDoor(Construct):
    def __init__(self, scope: Construct, name: str, *, handler: lambda_.IFunction, options: Options) -> None:
        super().__init__(scope, name)
        self.api = gateway.HttpApi(self, "Api", api_name="crawler-factory", create_default_stage=False)
        users = None if options.jwt_issuer else Users(self, "Users")
        stack = Stack.of(self)
        self.site = Site(
            self,
            "Site",
            api_host=f"{self.api.api_id}.execute-api.{stack.region}.{stack.url_suffix}",
            sign_in_origins=users.origins if users else options.sign_in_origins,
        )
        issuer = users.issuer if users else options.jwt_issuer
        audience = users.add_client(self.site.url) if users else options.jwt_audience
        self.files = SiteFiles(self, "SiteFiles", bucket=self.site.bucket, issuer=issuer, audience=audience)
        self.api.add_routes(
            path="/api/{proxy+}",
            integration=HttpLambdaIntegration("Handler", handler),
            authorizer=HttpJwtAuthorizer("Jwt", issuer, jwt_audience=[audience]),
        )
        gateway.CfnStage(
            self,
            "Stage",
            api_id=self.api.api_id,
            stage_name="$default",
            auto_deploy=True,
            default_route_settings=THROTTLE,
            access_log_settings=gateway.CfnStage.AccessLogSettingsProperty(
                destination_arn=logs.LogGroup(self, "AccessLogs", retention=LOG_RETENTION).log_group_arn,
                format=json.dumps(ACCESS_LOG_LINE),
            ),
        )
        CfnOutput(self, "Url", key="ApiUrl", value=f"{self.api.api_endpoint}/api")
        CfnOutput(self, "DashboardUrl", key="DashboardUrl", value=self.site.url)
