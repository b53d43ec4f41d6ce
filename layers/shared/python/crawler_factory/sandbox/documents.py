"""Reads a PDF or an Office file in a child process, under limits on time and memory."""

import json
import math
import os
import subprocess
import sys
import threading
from pathlib import Path

from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.sandbox.pool import child_environment

WORKER = Path(__file__).with_name("document_worker.py")
TIME_LIMIT_SECONDS = 30.0

_slots = threading.Semaphore(os.cpu_count() or 1)


class UnreadableDocumentError(CrawlerFactoryError):
    """Its message goes on from "The document was not read:"."""


def document_as_xhtml(data: bytes, seconds: float = TIME_LIMIT_SECONDS) -> str:
    command = [sys.executable, "-P", str(WORKER), str(math.ceil(seconds) + 1)]
    try:
        with _slots:
            child = subprocess.run(
                command, input=data, capture_output=True, timeout=seconds, env=child_environment()
            )
    except subprocess.TimeoutExpired:
        raise UnreadableDocumentError(f"reading it took over {seconds:g} seconds") from None
    if child.returncode:
        raise UnreadableDocumentError("it is broken, or needs too much memory")
    reply: dict[str, str] = json.loads(child.stdout)
    if "reason" in reply:
        raise UnreadableDocumentError(reply["reason"])
    return reply["xhtml"]
