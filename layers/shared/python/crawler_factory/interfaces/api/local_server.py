"""The dashboard and the API on one machine. With no sign-in, it answers no other host or site's pages."""

import asyncio
import json
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from crawler_factory.core.settings import Settings
from crawler_factory.interfaces.api.app import create_app, document_of
from crawler_factory.interfaces.api.static import static_file
from crawler_factory.runtime.local.background import ProcessLauncher
from crawler_factory.runtime.local.ports import TENANT, local_ports

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

MAX_BODY_BYTES = 6_000_000
"""As on Lambda."""


class LocalServer:
    """An ASGI application."""

    def __init__(self, settings: Settings, port: int) -> None:
        self.api = create_app(local_ports(settings), ProcessLauncher(), lambda _: TENANT, settings.cache)
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("localhost", "127.0.0.1")}

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        # A foreign Host is a name that was pointed at this machine; a foreign Origin is another site's page.
        if headers.get("host") not in self._hosts:
            return await _refuse(send, 403, "forbidden", "Use localhost or 127.0.0.1 as the host.")
        is_foreign = headers.get("origin", own := f"http://{headers['host']}") != own
        is_embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site") and scope[
            "path"
        ].startswith("/api")
        if is_foreign or is_embedded:
            return await _refuse(send, 403, "forbidden", "Another site's pages may not call this server.")
        if scope["method"] == "GET" and (file := static_file(scope["path"])):
            return await _send(send, 200, *file)
        body = bytearray()
        while True:
            message = await receive()
            body += message.get("body", b"")
            if len(body) > MAX_BODY_BYTES:
                return await _refuse(send, 422, "invalid", f"The body is over {MAX_BODY_BYTES:,} bytes.")
            if not message.get("more_body"):
                break
        try:
            # The routes block, so each request gets a thread.
            messages = await asyncio.to_thread(asyncio.run, self._answer(scope, bytes(body)))
        except UnicodeError:
            return await _refuse(send, 422, "invalid", "The request is not UTF-8.")
        for message in messages:
            await send(message)

    async def _answer(self, scope: Message, body: bytes) -> list[Message]:
        messages: list[Message] = []

        async def receive() -> Message:
            return {"body": body}

        async def send(message: Message) -> None:
            messages.append(message)

        await self.api.asgi_handler(scope, receive, send)
        return messages


async def _refuse(send: Send, status: int, kind: str, message: str) -> None:
    body = json.dumps({"kind": kind, "message": message}).encode()
    await _send(send, status, {"content-type": "application/json"}, body)


async def _send(send: Send, status: int, headers: dict[str, str], body: bytes) -> None:
    pairs = [(name.encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": status, "headers": pairs})
    await send({"type": "http.response.body", "body": body})


if __name__ == "__main__":  # Prints the OpenAPI document, from which the dashboard's types are made.
    print(json.dumps(document_of(LocalServer(Settings(), 0).api)))
