"""Reads a file that a person has named, up to a stated size."""

import re
from pathlib import Path

lazy from w3lib.encoding import read_bom

from crawler_factory.core.errors import UsageError

LARGEST_TEXT = 2**20


def read_at_most(path: Path, largest: int, if_larger: str = "") -> bytes:
    """`if_larger` is a sentence of advice."""
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > largest:
        raise UsageError(f"{path} is over {largest // 2**20} MB. {if_larger}".rstrip())
    return data


def read_text(path: Path, largest: int = LARGEST_TEXT) -> str:
    """In UTF-8, or in what its byte order mark says, with any line ends."""
    data = read_at_most(path, largest)
    encoding, mark = read_bom(data)
    try:
        text = data.removeprefix(mark or b"").decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        text = error.object[: error.start].decode(encoding or "utf-8") + "\0"
    text = re.sub(r"\r\n?", "\n", text)
    if "\0" in text:  # As UTF-16 has, without its mark.
        line = text.count("\n", 0, text.index("\0")) + 1
        raise UsageError(f"Line {line} of {path} is not UTF-8. Save the file as UTF-8.")
    return text
