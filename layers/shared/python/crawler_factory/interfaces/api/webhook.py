"""The tenant's webhook: where events go, and what became of them."""

from typing import Annotated

from pydantic import Field

from crawler_factory.core.model import Model
from crawler_factory.interfaces.api.context import Api
from crawler_factory.interfaces.api.errors import answers
from crawler_factory.pipeline import Delivery, Webhooks

LATEST = 100


class NewEndpoint(Model):
    url: Annotated[str, Field(max_length=2000)]


class SigningSecret(Model):
    secret: str
    """It is shown only this once."""


class WebhookView(Model):
    origin: str | None
    deliveries: list[Delivery]


def add_routes(api: Api) -> None:
    app = api.app

    def webhooks() -> Webhooks:
        return Webhooks(api.ports, api.tenant)

    @app.get("/api/webhook", summary="Where events go, and the latest", responses=answers(WebhookView))
    def webhook() -> WebhookView:
        return WebhookView(origin=webhooks().origin(), deliveries=webhooks().deliveries()[-LATEST:])

    @app.put("/api/webhook", summary="Send events to this URL", responses=answers(SigningSecret))
    def set_webhook(body: NewEndpoint) -> SigningSecret:
        return SigningSecret(secret=webhooks().set_endpoint(body.url))

    @app.delete("/api/webhook", summary="Send no more events", responses=answers(WebhookView))
    def remove_webhook() -> WebhookView:
        webhooks().remove_endpoint()
        return webhook()
