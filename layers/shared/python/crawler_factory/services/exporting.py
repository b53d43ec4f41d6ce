"""Exports the latest crawl: to a folder, or a part at a time."""

from collections.abc import Callable, Mapping
from pathlib import Path

from crawler_factory import exports
from crawler_factory.core.errors import NotFoundError, UsageError
from crawler_factory.core.wording import counted
from crawler_factory.crawl import crawl_state
from crawler_factory.exports import ExportSummary, Folder, Sink, Source, Written, Zip
from crawler_factory.job import Job
from crawler_factory.services.ai_access import must_be_open_to_ai
from crawler_factory.services.unreplaced import unreplaced

WRITERS: dict[str, Callable[[], Callable[[Source, Sink], Written]]] = {
    "jsonl": lambda: exports.write_json_lines,
    "parquet": lambda: exports.write_parquet,
    "warc": lambda: exports.write_warc,
    "markdown": lambda: exports.write_markdown,
}
"""Functions, so that a format's libraries are loaded only for it."""


def export_to_folder(job: Job, kind: str, folder: Path, since: int | None = None) -> ExportSummary:
    source = _source(job, kind, since, None)
    with Folder(folder, f"{kind}-changes" if since else kind).writing() as sink:
        return _export(source, kind, sink)


def export_part(job: Job, kind: str, part: int, since: int | None = None) -> tuple[ExportSummary, bytes]:
    """A ZIP file of what an export of that part's pages would write."""
    sink = Zip()
    return _export(_source(job, kind, since, part), kind, sink), sink.as_bytes()


def _source(job: Job, kind: str, since: int | None, part: int | None) -> Source:
    if kind not in WRITERS:
        raise UsageError(f"There is no format {kind!r}. The formats are: {', '.join(WRITERS)}.")
    if kind == "markdown":  # It is made for language models.
        must_be_open_to_ai(job)
    try:
        return Source(job, since, part)
    except NotFoundError:
        if job.session.pruned and not since and not part:
            raise NotFoundError(f"Session {job.session.id} was pruned, and its crawls with it.") from None
        raise


def _export(source: Source, kind: str, sink: Sink) -> ExportSummary:
    job, listing = source.job, source.listing
    with unreplaced(job, listing):
        written = WRITERS[kind]()(source, sink)
    notes = {
        f"That crawl was limited to {counted(listing.limit or 0, 'page')}.": listing.limit,
        "A later crawl is limited or unfinished, and is not in it.": crawl_state(job.store).number
        > listing.number,
        (
            "The blueprint has changed since. Crawl again for the records to follow."
        ): job.session.blueprint_version > listing.blueprint_version,
        (
            f"Left out {counted(written.without_response, 'page')} with "
            f"no saved response. Crawl again for those."
        ): written.without_response,
    }
    summary = ExportSummary(
        kind=kind,
        session=job.session.id,
        site=job.session.url,
        crawl=listing.number,
        since=source.since,
        parts=source.parts,
        pages=written.pages,
        deleted=len(written.to_delete),
        notes=[note for note, holds in notes.items() if holds],
    )
    # Readers of a folder of data pass over the names that start with an underscore.
    if source.since:
        with sink.open("_deleted.txt") as file:
            file.write("".join(f"{id}\n" for id in written.to_delete).encode(errors="replace"))
    with sink.open("_export.json") as file:
        file.write(summary.model_dump_json(indent=2).encode() + b"\n")
    return summary


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    sink = Zip()
    for name, text in files.items():
        with sink.open(name) as file:
            file.write(text.encode() if isinstance(text, str) else text)
    return sink.as_bytes()
