"""`build`."""

from pathlib import Path

from crawler_factory.algolia.config import APP_ID_PLACEHOLDER, crawlers_of
from crawler_factory.algolia.editor import editor_source
from crawler_factory.cli.opening import open_job
from crawler_factory.cli.text import print_json, say
from crawler_factory.errors import CrawlerFactoryError
from crawler_factory.state.blueprints import latest_blueprint


def build(session: str, *, dry_run: bool, as_json: bool, out: Path) -> None:
    job = open_job(session)
    crawlers = crawlers_of(latest_blueprint(job.store), job.session)
    if not dry_run:
        raise CrawlerFactoryError(
            "This version does not call Algolia. Add --dry-run to get configs to paste into its editor."
        )
    if as_json:
        return print_json([crawler.model_dump() for crawler in crawlers])
    if not crawlers:
        raise CrawlerFactoryError("No category is selected, so there is no crawler to build.")
    files = {out / f"{crawler.name}.js": editor_source(crawler.config) for crawler in crawlers}
    try:
        # A file that differs may hold somebody's edits.
        if changed := [
            path for path, text in files.items() if path.exists() and path.read_bytes() != text.encode()
        ]:
            raise CrawlerFactoryError(
                f"{changed[0]} exists and differs. Remove it, or choose another folder with --out."
            )
        out.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            path.write_bytes(text.encode())
            print(path)
    except OSError as error:
        raise CrawlerFactoryError(f"Cannot write to {out}: {error.strerror}.") from None
    say(f"Paste each file into a new crawler's editor at Algolia, and fill in {APP_ID_PLACEHOLDER}.")
