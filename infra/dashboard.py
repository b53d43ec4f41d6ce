"""The dashboard, on S3 behind CloudFront.

The site and its files are two stacks because the pool's client comes between them: it needs the site's
address, and the files need its id.
"""

from aws_cdk import Duration, NestedStack, RemovalPolicy
from aws_cdk import aws_cloudfront as cloudfront
from aws_cdk import aws_cloudfront_origins as origins
from aws_cdk import aws_logs as logs
from aws_cdk import aws_s3 as s3
from aws_cdk import aws_s3_deployment as deployment
from constructs import Construct

from crawler_factory.interfaces.api.static import FOLDER, POLICY
from infra.lambdas import LOG_RETENTION
from infra.storage import private_bucket


class Site(NestedStack):
    def __init__(self, scope: Construct, name: str, *, api_host: str, sign_in_origins: list[str]) -> None:
        super().__init__(scope, name)
        self.bucket = private_bucket(self, RemovalPolicy.DESTROY)
        headers = cloudfront.ResponseHeadersPolicy(
            self, "Headers", security_headers_behavior=_security_headers(sign_in_origins)
        )
        distribution = cloudfront.Distribution(
            self,
            "Distribution",
            default_root_object="index.html",
            default_behavior=cloudfront.BehaviorOptions(
                origin=origins.S3BucketOrigin.with_origin_access_control(self.bucket),
                viewer_protocol_policy=cloudfront.ViewerProtocolPolicy.REDIRECT_TO_HTTPS,
                response_headers_policy=headers,
            ),
            additional_behaviors={
                "/api/*": cloudfront.BehaviorOptions(
                    origin=origins.HttpOrigin(api_host),
                    viewer_protocol_policy=cloudfront.ViewerProtocolPolicy.HTTPS_ONLY,
                    allowed_methods=cloudfront.AllowedMethods.ALLOW_ALL,
                    cache_policy=cloudfront.CachePolicy.CACHING_DISABLED,
                    # API Gateway finds the API by its own host name.
                    origin_request_policy=cloudfront.OriginRequestPolicy.ALL_VIEWER_EXCEPT_HOST_HEADER,
                    response_headers_policy=headers,
                )
            },
        )
        self.url = f"https://{distribution.distribution_domain_name}/"


class SiteFiles(NestedStack):
    def __init__(
        self, scope: Construct, name: str, *, bucket: s3.IBucket, issuer: str, audience: str
    ) -> None:
        super().__init__(scope, name)
        deployment.BucketDeployment(
            self,
            "Copy",
            destination_bucket=bucket,
            sources=[
                deployment.Source.asset(str(FOLDER), exclude=["sign-in.json"]),
                deployment.Source.json_data("sign-in.json", {"authority": issuer, "client_id": audience}),
            ],
            # CloudFront and browsers revalidate, so a release needs no invalidation.
            cache_control=[deployment.CacheControl.no_cache()],
            # A page that is already open may yet load the last release's scripts.
            prune=False,
            # Only an empty bucket can be deleted.
            retain_on_delete=False,
            memory_limit=512,
            log_group=logs.LogGroup(self, "Logs", retention=LOG_RETENTION),
        )


def _security_headers(sign_in_origins: list[str]) -> cloudfront.ResponseSecurityHeadersBehavior:
    return cloudfront.ResponseSecurityHeadersBehavior(
        content_security_policy=cloudfront.ResponseHeadersContentSecurityPolicy(
            content_security_policy=f"{POLICY}; connect-src 'self' {' '.join(sign_in_origins)}", override=True
        ),
        content_type_options=cloudfront.ResponseHeadersContentTypeOptions(override=True),
        strict_transport_security=cloudfront.ResponseHeadersStrictTransportSecurity(
            access_control_max_age=Duration.days(365), override=True
        ),
    )
