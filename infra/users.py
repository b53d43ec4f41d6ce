"""The Cognito pool that issues tokens, unless the operator has an issuer of their own."""

from aws_cdk import CfnOutput, RemovalPolicy
from aws_cdk import aws_cognito as cognito
from constructs import Construct


class Users(Construct):
    def __init__(self, scope: Construct, name: str) -> None:
        super().__init__(scope, name)
        pool = cognito.UserPool(
            self,
            "Pool",
            self_sign_up_enabled=False,
            account_recovery=cognito.AccountRecovery.NONE,
            custom_attributes={"tenant": cognito.StringAttribute(min_len=1, max_len=64, mutable=False)},
            password_policy=cognito.PasswordPolicy(
                min_length=14,
                require_digits=True,
                require_lowercase=True,
                require_symbols=True,
                require_uppercase=True,
            ),
            mfa=cognito.Mfa.OPTIONAL,
            mfa_second_factor=cognito.MfaSecondFactor(otp=True, sms=False),
            # Stored data is keyed by its users' ids, which a new pool would not have.
            removal_policy=RemovalPolicy.RETAIN,
        )
        client = pool.add_client(
            "Client",
            auth_flows=cognito.AuthFlow(user_password=True, user_srp=True),
            disable_o_auth=True,
            prevent_user_existence_errors=True,
            # An empty list would let users write every attribute, and so choose their tenant.
            write_attributes=cognito.ClientAttributes().with_standard_attributes(locale=True),
        )
        self.issuer = pool.user_pool_provider_url
        self.audience = client.user_pool_client_id
        CfnOutput(self, "PoolId", key="UserPoolId", value=pool.user_pool_id)
        CfnOutput(self, "ClientId", key="UserPoolClientId", value=client.user_pool_client_id)
