"""Finds the pages that have nearly another's text, in one pass over a site of any size."""

import re
from collections.abc import Sequence
from heapq import nsmallest
from zlib import crc32

from crawler_factory.crawl.saved import Record

SKETCH = 8
NEARLY_ALL = 0.85
KEYS = 2
"""A sketch is compared only with the first that had one of its smallest hashes."""
SHORTEST_SENTENCE = 25
_END_OF_SENTENCE = re.compile(r"[.!?] |[\n。]")


def sketch_of(records: Sequence[Record]) -> list[int]:
    """The smallest hashes of its sentences. Two texts share about as many of these as of their sentences."""
    text = "\n".join(str(record.get("content") or "") for record in records)
    sentences = {each for each in _END_OF_SENTENCE.split(text) if len(each) >= SHORTEST_SENTENCE}
    return nsmallest(SKETCH, (crc32(each.encode(errors="replace")) for each in sentences))


class NearCopies:
    def __init__(self) -> None:
        self._first_with: dict[int, tuple[str, tuple[int, ...]]] = {}

    def original_of(self, url: str, sketch: Sequence[int]) -> str | None:
        """The earlier page that this one is nearly a copy of. If there is none, it is remembered."""
        for key in sketch[:KEYS]:
            other, its = self._first_with.get(key, ("", ()))
            if len(set(sketch).intersection(its)) >= NEARLY_ALL * max(len(sketch), len(its)):
                return other
        own = url, tuple(sketch)
        for key in sketch[:KEYS]:
            self._first_with.setdefault(key, own)
        return None
