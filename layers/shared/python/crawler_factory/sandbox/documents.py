"""Reads a PDF or an Office file in a child process, under limits on time and memory."""

from base64 import b64encode
from pathlib import Path

from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.sandbox.pool import Pool

TIME_LIMIT_SECONDS = 30.0

_pool = Pool(Path(__file__).with_name("document_worker.py"))


class UnreadableDocumentError(CrawlerFactoryError):
    """Its message goes on from "The document was not read:"."""


def document_as_xhtml(data: bytes, seconds: float = TIME_LIMIT_SECONDS) -> str:
    reply: dict[str, str] = _pool.ask({"seconds": seconds}, [b64encode(data).decode()])
    if "xhtml" not in reply:
        raise UnreadableDocumentError(reply.get("reason", "it is broken, or needs too much memory"))
    return reply["xhtml"]
