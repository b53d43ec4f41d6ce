"""The port for a language model, with adapters for OpenAI-compatible endpoints and for Bedrock."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

lazy import httpx

from crawler_factory.core.settings import Settings

ANSWER_TOKENS = 20
ANSWER_BYTES = 100_000

KeyReader = Callable[[], str | None]


class ModelError(Exception):
    """No answer. The message never holds a key."""


class LanguageModel(Protocol):
    @property
    def name(self) -> str: ...

    def ask(self, instruction: str, text: str) -> str: ...


def configured_model(settings: Settings, stored_key: KeyReader | None = None) -> LanguageModel | None:
    """`stored_key` is asked at each call, so a key can be changed without a restart."""
    if settings.model and settings.model_url:
        key = settings.model_key.get_secret_value if settings.model_key else stored_key
        return ChatCompletions(settings.model, settings.model_seconds, str(settings.model_url), key)
    return Bedrock(settings.model, settings.model_seconds) if settings.model else None


@dataclass(frozen=True)
class ChatCompletions:
    name: str
    seconds: float
    base_url: str
    read_key: KeyReader | None = field(repr=False)

    def ask(self, instruction: str, text: str) -> str:

        messages = [{"role": "system", "content": instruction}, {"role": "user", "content": text}]
        url, until, body = (
            f"{self.base_url.rstrip('/')}/chat/completions",
            time.monotonic() + self.seconds,
            b"",
        )
        key = self.read_key and self.read_key()
        headers = {"Authorization": f"Bearer {key.strip()}"} if key else {}
        # No temperature or token limit: reasoning models refuse the one and spend the other on thinking.
        request = {"model": self.name, "messages": messages}
        try:
            with httpx.stream("POST", url, json=request, headers=headers, timeout=self.seconds) as reply:
                if not reply.is_success:
                    raise ModelError(f"it answered {reply.status_code}")
                for chunk in reply.iter_bytes():
                    body += chunk
                    if time.monotonic() > until or len(body) > ANSWER_BYTES:
                        raise ModelError("its answer did not end")
            return str(json.loads(body)["choices"][0]["message"]["content"])
        except httpx.HTTPError as error:
            raise ModelError(type(error).__name__) from None
        except ValueError, LookupError, TypeError:
            raise ModelError("its answer was not a chat completion") from None


@dataclass(frozen=True)
class Bedrock:
    name: str
    seconds: float

    def ask(self, instruction: str, text: str) -> str:
        try:
            import boto3
            from botocore.config import Config
            from botocore.exceptions import BotoCoreError, ClientError
        except ImportError:
            raise ModelError("Bedrock needs the `aws` extra") from None

        config = Config(
            connect_timeout=self.seconds, read_timeout=self.seconds, retries={"total_max_attempts": 2}
        )
        try:
            reply = (
                boto3.Session()
                .client("bedrock-runtime", config=config)
                .converse(
                    modelId=self.name,
                    system=[{"text": instruction}],
                    messages=[{"role": "user", "content": [{"text": text}]}],
                    inferenceConfig={"maxTokens": ANSWER_TOKENS},
                )
            )
            return " ".join(block.get("text", "") for block in reply["output"]["message"]["content"])
        except ClientError as error:
            raise ModelError(f"it answered {error.response['Error']['Code']}") from None
        except (BotoCoreError, LookupError) as error:
            raise ModelError(type(error).__name__) from None
