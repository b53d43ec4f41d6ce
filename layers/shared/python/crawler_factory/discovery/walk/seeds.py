"""A seed list: URLs that the user hands over, as text or CSV, beside whatever the site declares."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

from w3lib.encoding import html_to_unicode

from crawler_factory.core.errors import UsageError
from crawler_factory.core.user_files import read_at_most
from crawler_factory.discovery.walk.entry_filter import EntryFilter, Filtered
from crawler_factory.fetching import MB
from crawler_factory.job import Job
from crawler_factory.urls import normalise

MAX_BYTES = 50 * MB
SEEDS = "seeds.txt"
_ADDRESS = re.compile(
    r"https?://\S.*|/.*|(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?/.*|www\.\S+", re.IGNORECASE
)
_HEADING = re.compile(r"(?:page |full )?(?:urls?|address|loc|link|(?:top )?pages?)", re.IGNORECASE)


def read_seed_file(path: Path) -> list[str]:
    data = read_at_most(path, MAX_BYTES, "Publish so many URLs as a sitemap instead.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path} is a workbook. Save it as CSV first.")
    return parse_seeds(html_to_unicode(None, data)[1], path.name)


def parse_seeds(text: str, name: str) -> list[str]:
    """The addresses in a list, or in the one column of a table that holds them."""
    rows = _rows(text, name)
    filled = Counter(place for _, row in rows for place, cell in enumerate(row) if _ADDRESS.fullmatch(cell))
    if not filled:
        raise UsageError(f"{name} has no URLs. Give one a line, such as https://example.com/a or /a.")
    first = next(at for at, (_, row) in enumerate(rows) if any(map(_ADDRESS.fullmatch, row)))
    headed = [place for _, row in rows[:first] for place, cell in enumerate(row) if _HEADING.fullmatch(cell)]
    columns = [place for place in headed if place in filled][:1] or list(filled)
    if len(columns) > 1 and sorted(filled.values())[-2] * 2 > max(filled.values()):
        raise UsageError(f"{name} has URLs in more than one column. Put `url` above the one to use.")
    column = max(columns, key=filled.__getitem__)
    cells = [(line, row[column]) for line, row in rows[first:] if column < len(row) and row[column]]
    last = max(line for line, cell in cells if _ADDRESS.fullmatch(cell))
    # What comes above the first address or below the last is a title or a total.
    for line, cell in cells:
        if "\n" in cell and _ADDRESS.match(cell):
            raise UsageError(f"In {name}, the quote before {cell.split()[0][:60]} is not closed on its line.")
        if "\ufffd" in cell and line <= last:
            raise UsageError(f"Line {line} of {name} is not UTF-8. Save the file as UTF-8.")
        if line < last and not (_ADDRESS.fullmatch(cell) or _HEADING.fullmatch(cell)):
            raise UsageError(
                f"Line {line} of {name} is not a URL: {cell[:60]!r}. Mend it, or start it with #."
            )
    return list(dict.fromkeys(" ".join(cell.split()) for _, cell in cells if _ADDRESS.fullmatch(cell)))


def _rows(text: str, name: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=_delimiter(text, name), skipinitialspace=True
    )
    try:
        rows = [(reader.line_num, [cell.strip().strip("\ufeff\u200b'<>") for cell in row]) for row in reader]
    except csv.Error as error:
        raise UsageError(f"Line {reader.line_num} of {name} cannot be read: {error}.") from None
    return [
        (line, row) for line, row in rows if any(row) and not (row[0].startswith("#") and len(row[0]) > 1)
    ]


def _delimiter(text: str, name: str) -> str:
    """A URL may hold commas and semicolons, so a list of nothing but URLs is not a table."""
    lines = [line.strip() for line in text[:100_000].splitlines()]
    listed = [line for line in lines if "/" in line and not line.startswith("#")]
    headings = [line for line in lines if line and "/" not in line and not line.startswith("#")]
    for delimiter in "\t;,|":
        if listed and sum(delimiter in line for line in listed) >= 0.9 * len(listed):
            bare = all(
                _ADDRESS.fullmatch(line) and " " not in line and line[-1] != delimiter for line in listed
            )
            if not bare or name.lower().endswith(".csv") or any(delimiter in line for line in headings):
                return delimiter
    return "\t"


def save_seeds(job: Job, seeds: list[str]) -> None:
    job.store.write(SEEDS, "\n".join(seeds).encode())


def has_seeds(job: Job) -> bool:
    return job.store.read(SEEDS, 0, 1) is not None


def seeds_of(job: Job) -> Filtered:
    """Those that are in scope and allowed. They are taken on trust, as a sitemap's entries are."""
    if not (data := job.store.read(SEEDS)):
        return Filtered()
    origin = job.session.scope[0].origin
    scheme = origin.partition(":")[0]
    lines = data.decode().split("\n")
    entries = [
        line if re.match(r"/|https?:", line, re.IGNORECASE) else f"{scheme}://{line}" for line in lines
    ]
    entry_filter = EntryFilter(job.scope, job.fetcher.robots, f"{origin}/")
    filtered = entry_filter.batch("\n".join(entries).replace("&", "&amp;"), Filtered("seeds"))
    for url in filter(None, (job.scope.on_site(normalise(url) or "") for url in filtered.lookalikes)):
        entry_filter.keep(url, filtered)
    return filtered


def copy_seeds(source: Job, target: Job) -> None:
    if listed := source.store.read(SEEDS):
        target.store.write(SEEDS, listed)
