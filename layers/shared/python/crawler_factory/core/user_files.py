"""Reads a file that a person has named, up to a stated size."""

from pathlib import Path

from crawler_factory.core.errors import UsageError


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
