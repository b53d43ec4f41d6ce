"""Plain output."""

import json
import re
import sys
from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from crawler_factory.errors import CrawlerFactoryError

if TYPE_CHECKING:
    from crawler_factory.models.gap import Gap

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
SHOWN_GAPS = 15


def printable(text: object) -> str:
    """A site's text must not be able to steer the terminal."""
    return _CONTROL.sub(" ", str(text))


def say(*lines: str) -> None:
    sys.stderr.writelines(f"{printable(line)}\n" for line in lines)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_json_lines(values: Iterable[object]) -> None:
    sys.stdout.writelines(json.dumps(value) + "\n" for value in values)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def gap_lines(gaps: list["Gap"]) -> list[str]:
    lines = []
    for gap in gaps[:SHOWN_GAPS]:
        where = f"{gap.count:,} times, as at {gap.url}" if gap.count > 1 else gap.url
        lines.append(f"- {gap.reason}" + (f" ({where})" if gap.url else ""))
    return lines + [f"- and {len(gaps) - SHOWN_GAPS} more"] * (len(gaps) > SHOWN_GAPS)


def write_files(folder: Path, files: Mapping[str, str], replaceable: Container[str] = ()) -> None:
    """Writes all or none: a file that is there and differs may hold somebody's edits."""
    paths = {folder / name: text for name, text in files.items()}
    try:
        for path, text in paths.items():
            if (
                path.exists()
                and (found := path.read_text("utf-8", "replace")) != text
                and found not in replaceable
            ):
                raise CrawlerFactoryError(f"{path} exists and differs. Remove it, or choose another folder.")
        for path, text in paths.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
            print(path)
    except OSError as error:
        raise CrawlerFactoryError(f"Cannot write to {folder}: {error.strerror}.") from None
