"""The HTTP API, on which every route needs a JWT."""

import json

from aws_cdk import CfnOutput
from aws_cdk import aws_apigatewayv2 as gateway
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_logs as logs
from aws_cdk.aws_apigatewayv2_authorizers import HttpJwtAuthorizer
from aws_cdk.aws_apigatewayv2_integrations import HttpLambdaIntegration
from constructs import Construct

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
        issuer, audience = options.jwt_issuer, options.jwt_audience
        if not issuer:
            users = Users(self, "Users")
            issuer, audience = users.issuer, users.audience
        self.api = gateway.HttpApi(
            self,
            "Api",
            api_name="crawler-factory",
            create_default_stage=False,
            default_authorizer=HttpJwtAuthorizer("Jwt", issuer, jwt_audience=[audience]),
        )
        self.api.add_routes(path="/api/{proxy+}", integration=HttpLambdaIntegration("Handler", handler))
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
