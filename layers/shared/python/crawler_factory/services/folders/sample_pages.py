"""A few pages of each group, kept in a site's folder, so that any home can tell what a redesign changed."""

import io
import lzma
import tarfile
from collections.abc import Iterator
from itertools import chain, zip_longest
from pathlib import Path

from pydantic import ValidationError

from crawler_factory.blueprint import latest_blueprint
from crawler_factory.content import Page
from crawler_factory.core.errors import UsageError
from crawler_factory.fetching import Visit, WebPage
from crawler_factory.job import Job

PAGES = "found/pages.tar.xz"
MOST_BYTES = 20 * 2**20
"""Before packing, which leaves about a twentieth, as pages share their template."""


def sample_page_files(job: Job) -> dict[str, bytes]:
    """Nothing for a site that was read with credentials, whose pages do not belong in git."""
    files = {} if job.session.has_credentials else dict(_members(job))
    if not files:
        return {}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz", preset=2) as archive:
        for name, data in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return {PAGES: packed.getvalue()}


def restore_sample_pages(job: Job, folder: Path) -> None:
    if not (folder / PAGES).exists():
        return
    try:
        with tarfile.open(folder / PAGES, "r:xz") as archive:
            files = {each.name: file.read() for each in archive if (file := archive.extractfile(each))}
        for name in (name.removesuffix(".json") for name in files if name.endswith(".json")):
            result = WebPage.model_validate_json(files[f"{name}.json"])
            job.pages.save(Visit(result, Page(result.url, files[f"{name}.html"], result.content_type)))
    except tarfile.TarError, lzma.LZMAError, EOFError, KeyError, ValidationError:
        raise UsageError(
            f"{folder / PAGES} has been damaged. Restore it from git, or export the site again."
        ) from None


def _members(job: Job) -> Iterator[tuple[str, bytes]]:
    """Every group's first page comes before any group's second."""
    groups = [group for category, group in latest_blueprint(job.store).owners().values() if category.selected]
    named = ([(f"{group.id}/{n}", url) for n, url in enumerate(group.samples)] for group in groups)
    size = 0
    for name, url in filter(None, chain.from_iterable(zip_longest(*named))):
        seen = job.pages.saved(url)
        if not (seen and seen.page and isinstance(seen.result, WebPage)):
            continue
        assert isinstance(seen.page.html, bytes)
        if (size := size + len(seen.page.html)) > MOST_BYTES:
            return
        yield f"{name}.json", seen.result.model_copy(update={"cookies": []}).model_dump_json().encode()
        yield f"{name}.html", seen.page.html
