"""A child process that turns each PDF or Office file on its standard input into XHTML.

Algolia's crawler does this with Apache Tika, and the result has the same shape: the metadata as <meta>,
a <div class="page"> for each page of a PDF, and headings only where an Office file marks them.
"""

import io
import json
import multiprocessing
import os
import resource
import signal
import sys
import time
import zipfile
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from multiprocessing.connection import Connection
from xml.etree import ElementTree

import pypdfium2  # type: ignore[import-untyped]
lazy import anydoc
lazy from anydoc import Block, Inline

MEMORY_LIMIT = 768 * 2**20
MOST_CHARACTERS = 2_000_000
"""About what 750 records hold, in a script of three bytes a letter."""
LEAST_LETTERS_A_PAGE = 5
LARGEST_METADATA = 100_000
DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
# A fork has PDFium loaded already, but only Linux can be trusted with one.
_CONTEXT = (
    multiprocessing.get_context("fork") if sys.platform == "linux" else multiprocessing.get_context("spawn")
)


class UnreadableError(Exception):
    """With the reason."""


def read_pdf(data: bytes) -> tuple[dict[str, str], str]:
    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        raise UnreadableError("it is encrypted" if is_locked else "it is broken") from None
    pages, size = [], 0
    for page in pdf:
        # PDFium marks a hyphen that only ends a line.
        pages.append(page.get_textpage().get_text_range().replace("\ufffe", "").replace("\r\n", "\n"))
        page.close()
        if (size := size + len(pages[-1])) > MOST_CHARACTERS:
            break
    if sum(map(str.isalpha, "".join(pages))) < LEAST_LETTERS_A_PAGE * len(pages):
        raise UnreadableError("it has only pictures of text, as a scan has")
    metadata = {"title": pdf.get_metadata_value("Title"), "description": pdf.get_metadata_value("Subject")}
    return metadata, "".join(f'<div class="page"><p>{escape(text)}</p></div>' for text in pages)


def read_office_file(data: bytes) -> tuple[dict[str, str], str]:

    try:
        body = "".join(_blocks(anydoc.to_document(data).blocks))
    except anydoc.EncryptedError:
        raise UnreadableError("it is encrypted") from None
    except anydoc.ResourceLimitError:
        raise UnreadableError("it unpacks to too much") from None
    except anydoc.ConvertError:
        raise UnreadableError("it is broken, or is no PDF or Office file") from None
    if not body:
        raise UnreadableError("it has no text")
    return _office_metadata(data), body[:MOST_CHARACTERS]


def _blocks(blocks: list[Block]) -> Iterator[str]:
    for block in blocks:
        if text := (block.text or _text(block.content or [])).strip():
            tag = f"h{block.level}" if block.level else "p"
            yield f"<{tag}>{escape(text)}</{tag}>"
        yield from _blocks(block.blocks or [])
        for item in block.list.items if block.list else ():
            yield from _blocks(item.blocks)
        for row in block.table.grid if block.table else ():
            yield from (each for slot in row if slot.cell for each in _blocks(slot.cell.blocks))


def _text(inlines: list[Inline]) -> str:
    return "".join("\n" if it.kind == "line_break" else it.text or _text(it.content or []) for it in inlines)


def _office_metadata(data: bytes) -> dict[str, str]:
    """None from the formats before 2007, which are not ZIP files."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            name = "meta.xml" if "meta.xml" in archive.namelist() else "docProps/core.xml"
            root = ElementTree.fromstring(archive.open(name).read(LARGEST_METADATA))
    except zipfile.BadZipFile, KeyError, ElementTree.ParseError:
        return {}
    return {name: root.findtext(f".//{DUBLIN_CORE}{name}", "") for name in ("title", "description")}


def as_xhtml(data: bytes) -> str:
    metadata, body = read_pdf(data) if b"%PDF-" in data[:1024] else read_office_file(data)
    tags = "".join(
        f'<meta name="dc:{name}" content="{escape(value)}"/>' for name, value in metadata.items() if value
    )
    head = f"<head>{tags}<title>{escape(metadata.get('title', ''))}</title></head>"
    return f'<html xmlns="http://www.w3.org/1999/xhtml">{head}<body>{body}</body></html>'


def answer(data: bytes, seconds: float) -> bytes:
    """Each document gets a process of its own, so that none can touch the next."""
    start, (reading, writing) = time.monotonic(), _CONTEXT.Pipe(duplex=False)
    reader = _CONTEXT.Process(target=_read, args=(data, seconds, writing))
    reader.start()
    writing.close()
    reply = b"{}"
    with reading, suppress(EOFError, OSError):
        reply = reading.recv_bytes()
    reader.join()
    if time.monotonic() - start > seconds:
        return json.dumps({"reason": f"reading it took over {seconds:g} seconds"}).encode()
    return reply.replace(b"\n", b"")  # A second line would be taken for the next document's answer.


def _read(data: bytes, seconds: float, writing: Connection) -> None:
    signal.setitimer(signal.ITIMER_REAL, seconds)  # The kernel ends it, even if its parent is killed.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1):  # Standard input and output carry other documents.
        os.dup2(nowhere, descriptor)
    try:
        reply = {"xhtml": as_xhtml(data)}
    except UnreadableError as error:
        reply = {"reason": str(error)}
    writing.send_bytes(json.dumps(reply).encode())


def serve() -> None:
    if sys.platform == "linux":  # Elsewhere this limit does not cover mapped memory.
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Whoever started us may have had the timer's signal ignored or blocked.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
    for line in sys.stdin.buffer:
        data = b64decode(*json.loads(sys.stdin.buffer.readline()))
        sys.stdout.buffer.write(answer(data, json.loads(line)["seconds"]) + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
