"""What a state machine caught, put into words for the session or operation that it ends."""

import json

from pydantic import Field

from crawler_factory.models.base import Model


class Failure(Model):
    error: str = Field(alias="Error")
    cause: str | None = Field(None, alias="Cause")

    @property
    def message(self) -> str:
        """Only a refusal's text is ours. Any other could hold a key, or a name from the account."""
        if self.error == "Refused":
            return str(json.loads(self.cause or "{}").get("errorMessage", self.error))
        return f"A step kept failing ({self.error}). What was done is saved, so it can be tried again."
