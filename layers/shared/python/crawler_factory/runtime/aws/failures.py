"""What a state machine caught, put into words for the session or operation that it ends."""

import json
from contextlib import suppress

from pydantic import Field, TypeAdapter

from crawler_factory.core.errors import Advice, Explanation
from crawler_factory.core.model import Model

EXPLANATION = TypeAdapter(Explanation)


class Failure(Model):
    error: str = Field(alias="Error")
    cause: str | None = Field(None, alias="Cause")

    @property
    def explanation(self) -> Explanation:
        """Only a refusal's text is ours. Any other could hold a key, or a name from the account."""
        if self.error == "Refused":
            with suppress(KeyError, ValueError):
                return EXPLANATION.validate_json(json.loads(self.cause or "{}")["errorMessage"])
        return Explanation(
            f"A step kept failing ({self.error}).",
            Advice("What was done is saved, so it can be tried again."),
        )
