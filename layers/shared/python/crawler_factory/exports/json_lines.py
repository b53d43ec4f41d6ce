"""The records as JSON Lines, in a file for each category."""

import json
from contextlib import ExitStack
from typing import IO

from crawler_factory.blueprint import blueprint_numbered
from crawler_factory.exports.sink import Sink
from crawler_factory.exports.source import Source
from crawler_factory.exports.summary import Written


def write_json_lines(source: Source, sink: Sink) -> Written:
    blueprint = blueprint_numbered(source.job.store, source.listing.blueprint_version)
    keys = {category.name: category.key for category in blueprint.categories}
    written, files = (
        Written(to_delete=[id for entry in source.gone() for id in entry.ids]),
        dict[str, IO[bytes]](),
    )
    with ExitStack() as stack:
        for pages in source.batches():
            for page in pages:
                name = f"{keys.get(page.crawled.category or '', 'other')}.jsonl"
                if name not in files:
                    files[name] = stack.enter_context(sink.open(name))
                files[name].writelines(map(as_line, page.records))
                written.count_records_of(page, source)
    return written


def as_line(value: object) -> bytes:
    """Some readers take these three for the end of a line."""
    text = json.dumps(value, ensure_ascii=False)
    for mark in "\x85\u2028\u2029":
        text = text.replace(mark, f"\\u{ord(mark):04x}")
    return text.encode(errors="replace") + b"\n"
