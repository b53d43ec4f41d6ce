"""The base of every model."""

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    # Built on first use: a command that touches few models starts sooner.
    model_config = ConfigDict(defer_build=True, extra="forbid")
