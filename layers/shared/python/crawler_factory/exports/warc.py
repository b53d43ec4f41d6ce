"""The responses as they were fetched, in WARC 1.1."""

import io
from datetime import datetime
from urllib.parse import quote

from warcio.statusandheaders import StatusAndHeaders  # type: ignore[import-untyped]
from warcio.warcwriter import WARCWriter  # type: ignore[import-untyped]

from crawler_factory.exports.sink import Sink
from crawler_factory.exports.source import Source
from crawler_factory.exports.summary import Written
from crawler_factory.fetching import USER_AGENT, Visit

NAME = "pages.warc.gz"
_PRINTABLE = "".join(map(chr, range(32, 127)))


def write_warc(source: Source, sink: Sink) -> Written:
    """There are no records of requests, since those may hold the owner's credentials."""
    written, seen_before = Written(to_delete=[entry.page_url for entry in source.gone()]), set[str]()
    with sink.open(NAME) as file:
        writer = WARCWriter(file, gzip=True, warc_version="1.1")
        about = {
            "software": "Crawler Factory",
            "format": "WARC File Format 1.1",
            "http-header-user-agent": USER_AGENT,
        }
        writer.write_record(writer.create_warcinfo_record(NAME, about))
        for page, note in source.with_notes(with_recordless=True):
            if not ((seen := page.saved(note)) and note.fetched_at):
                written.without_response += bool(page.entry.records)
                continue
            if seen.result.url in seen_before:  # Several addresses may end at it.
                continue
            seen_before.add(seen.result.url)
            write_response(writer, seen, note.fetched_at)
            written.pages += 1
    return written


def write_response(writer: WARCWriter, seen: Visit, fetched_at: datetime) -> None:
    headers = [
        (name.title(), quote(line, safe=_PRINTABLE))
        for name, value in (seen.headers | {"content-length": str(len(seen.body))}).items()
        for line in value.split("\n")
    ]
    record = writer.create_warc_record(
        seen.result.url,
        "response",
        payload=io.BytesIO(seen.body),
        length=len(seen.body),
        http_headers=StatusAndHeaders(f"{seen.result.status} OK", headers, protocol="HTTP/1.1"),
        warc_headers_dict={"WARC-Date": fetched_at.strftime("%Y-%m-%dT%H:%M:%S.%fZ")},
    )
    writer.write_record(record)
