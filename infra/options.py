"""A deployment's settings, each given as CDK context: `cdk deploy -c name=value`."""

from dataclasses import dataclass, fields

from constructs import Construct


@dataclass(frozen=True)
class Options:
    jwt_issuer: str = ""
    """The operator's own identity provider. Without one, the stack makes a Cognito pool."""
    jwt_audience: str = ""
    tenant_claim: str = "sub"
    alarm_email: str = ""
    model: str = ""
    model_url: str = ""
    model_key_secret: str = ""
    """The name of a secret in Secrets Manager, as is `mirror_key_secret`."""
    mirror_app_id: str = ""
    mirror_key_secret: str = ""

    def __post_init__(self) -> None:
        for option, needed in _NEEDS:
            if getattr(self, option) and not getattr(self, needed):
                raise ValueError(f"The setting {option} needs {needed} too: add -c {needed}=...")

    @classmethod
    def of(cls, scope: Construct) -> "Options":
        given = {field.name: scope.node.try_get_context(field.name) for field in fields(cls)}
        return cls(**{name: str(value) for name, value in given.items() if value})


_NEEDS = (
    ("jwt_issuer", "jwt_audience"),
    ("jwt_audience", "jwt_issuer"),
    ("model_url", "model"),
    ("model_key_secret", "model_url"),
    ("mirror_app_id", "mirror_key_secret"),
    ("mirror_key_secret", "mirror_app_id"),
)
