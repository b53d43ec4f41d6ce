"""`serve`."""

import socket

import uvicorn

from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.core.settings import Settings
from crawler_factory.interfaces.api.local_server import LocalServer
from crawler_factory.interfaces.cli.text import say


def serve(port: int) -> None:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise CrawlerFactoryError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or every answer waits 40 ms.
    port = listener.getsockname()[1]
    config = uvicorn.Config(
        LocalServer(Settings.from_environment(), port), lifespan="off", log_level="warning", ws="none"
    )
    say(f"Serving at http://127.0.0.1:{port}/ until Ctrl-C.")
    uvicorn.Server(config).run([listener])
