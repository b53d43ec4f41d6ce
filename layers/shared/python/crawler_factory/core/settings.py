"""The operator's settings, each read from an environment variable `CRAWLER_FACTORY_<NAME>`."""

import os
from pathlib import Path

from platformdirs import user_data_path
from pydantic import (
    Field,
    HttpUrl,
    IPvAnyNetwork,
    PositiveFloat,
    SecretStr,
    ValidationError,
    field_validator,
)

from crawler_factory.core.errors import UsageError
from crawler_factory.core.model import Model

PREFIX = "CRAWLER_FACTORY_"


class Settings(Model):
    home: Path = Field(default_factory=lambda: user_data_path("crawler-factory"))
    """Where sessions are kept on one machine."""
    content_types: Path | None = None
    """A TOML file that adds content types or changes the built-in ones."""
    chromium: str | None = None
    """The browser's program, if it is not on PATH under a usual name."""
    allow_networks: tuple[IPvAnyNetwork, ...] = ()
    """Private networks that may be crawled, separated by commas."""
    model: str | None = None
    """The language model for layer 8: a Bedrock model id, or a model at `model_url`."""
    model_url: HttpUrl | None = None
    """An OpenAI-compatible endpoint, up to and including /v1."""
    model_key: SecretStr | None = None
    model_seconds: PositiveFloat = 20
    embedding_model: str | None = None
    """For hybrid search: a folder, or a name on the Hugging Face hub."""
    retention_days: int = Field(90, ge=0, le=36500)
    """How long a replaced session keeps its shards and saved pages."""
    algolia_url: HttpUrl | None = None
    """A stand-in that takes the calls to both of Algolia's APIs."""
    mirror_app_id: str | None = None
    """The operator's own Algolia application, to which sessions, blueprints and tenants are copied."""
    mirror_api_key: SecretStr | None = None

    @field_validator("allow_networks", mode="before")
    @classmethod
    def _split_at_commas(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @property
    def cache(self) -> Path:
        """For what can be made again. No tenant's name starts with an underscore."""
        return self.home.expanduser() / "_cache"

    @classmethod
    def from_environment(cls) -> Settings:
        given = {name: value for name in cls.model_fields if (value := os.environ.get(PREFIX + name.upper()))}
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            raise UsageError(
                f"{PREFIX}{str(first['loc'][0]).upper()} is not valid: {first['msg']}."
            ) from None
