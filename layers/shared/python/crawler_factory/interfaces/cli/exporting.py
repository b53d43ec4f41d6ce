"""`export`."""

from pathlib import Path

from crawler_factory.core.wording import counted
from crawler_factory.interfaces.cli.opening import open_job
from crawler_factory.interfaces.cli.text import print_json, say
from crawler_factory.services import export_to_folder


def export(session: str, format: str, folder: Path, since: int | None, *, as_json: bool) -> None:
    with open_job(session) as job:
        summary = export_to_folder(job, format, folder, since)
    if as_json:
        print_json(summary.model_dump(mode="json"))
    else:
        print(folder)
    to_delete = f", and {counted(summary.deleted, 'id')} to delete" if since else ""
    say(f"Wrote {counted(summary.pages, 'page')} of crawl {summary.crawl}{to_delete}.", *summary.notes)
