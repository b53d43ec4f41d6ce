"""Where a sitemap may be that nothing declares."""

from collections.abc import Iterable

from crawler_factory.core.shard import Shard
from crawler_factory.discovery.walk.leases import enqueue
from crawler_factory.job import Job
from crawler_factory.urls import language_root, origin_of

USUAL_NAME = "sitemap.xml"
OTHER_NAMES = (
    *("sitemap_index.xml", "sitemap-index.xml", "wp-sitemap.xml", "sitemap.xml.gz", "sitemap.txt"),
    *("sitemapindex.xml", "sitemap/sitemap.xml", "sitemap-0.xml"),
)


def guess_under_language_roots(job: Job, sitemaps: list[Shard]) -> list[str]:
    """Some generators write a sitemap for each language and declare only the first, or none."""
    roots = {root for shard in sitemaps for root in shard.language_roots} | set(job.session.language_roots)
    roots -= {language_root(shard.urls[0]) for shard in sitemaps if shard.has_entries}
    return enqueue(
        job, [Shard.of_sitemap(f"{root}/{USUAL_NAME}", "guessed") for root in _in_scope(job, roots)]
    )


def _in_scope(job: Job, roots: Iterable[str]) -> list[str]:
    return sorted(filter(None, map(job.scope.admit, roots)))


def folders_to_try(root: str) -> list[str]:
    """A sub-tree's own folder, then each one above it."""
    folders = [root]
    while folders[-1] != origin_of(root):
        folders.append(folders[-1].rpartition("/")[0])
    return folders
