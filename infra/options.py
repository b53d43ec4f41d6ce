"""A deployment's settings, each given as CDK context: `cdk deploy -c name=value`."""

from dataclasses import dataclass, fields
from urllib.parse import urlsplit

from constructs import Construct


@dataclass(frozen=True)
class Options:
    jwt_issuer: str = ""
    """The operator's own identity provider. Without one, the stack makes a Cognito pool."""
    jwt_audience: str = ""
    jwt_token_url: str = ""
    """The provider's token endpoint, if it is not on the issuer's host."""
    tenant_claim: str = "sub"
    retention_days: str = "90"
    retry_seconds: str = "5"
    """The first pause after a failure."""
    poll_seconds: str = "20"
    """The longest pause between looks at the walk."""
    alarm_email: str = ""
    model: str = ""
    model_url: str = ""
    mirror_app_id: str = ""

    def __post_init__(self) -> None:
        for option, needed in _NEEDS:
            if getattr(self, option) and not getattr(self, needed):
                raise ValueError(f"The setting {option} needs {needed} too: add -c {needed}=...")
        for option, (least, most) in _RANGES.items():
            if not (getattr(self, option).isdecimal() and least <= int(getattr(self, option)) <= most):
                raise ValueError(f"The setting {option} is a whole number from {least} to {most}.")
        for option in ("jwt_issuer", "jwt_token_url", "model_url"):
            if getattr(self, option) and not getattr(self, option).startswith("https://"):
                raise ValueError(f"The setting {option} must start with https://, as keys go there.")

    @property
    def sign_in_origins(self) -> list[str]:
        """What the dashboard must reach to sign in with the operator's provider."""
        urls = [urlsplit(url) for url in (self.jwt_issuer, self.jwt_token_url) if url]
        return [f"{url.scheme}://{url.netloc}" for url in urls]

    @classmethod
    def of(cls, scope: Construct) -> Options:
        given = {field.name: scope.node.try_get_context(field.name) for field in fields(cls)}
        return cls(**{name: str(value) for name, value in given.items() if value not in (None, "")})


_NEEDS = (
    ("jwt_issuer", "jwt_audience"),
    ("jwt_audience", "jwt_issuer"),
    ("jwt_token_url", "jwt_issuer"),
    ("model_url", "model"),
)
_RANGES = {"retention_days": (0, 36500), "retry_seconds": (1, 120), "poll_seconds": (1, 3600)}
