"""What was found on a site, as files: enough to make its session again in any home, with no request."""

import gzip
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from crawler_factory.algolia import ListingLinks
from crawler_factory.blueprint import Blueprint, Findings, latest_blueprint
from crawler_factory.core.errors import UsageError
from crawler_factory.core.model import Model
from crawler_factory.core.session import Session
from crawler_factory.core.shard import Part, Shard
from crawler_factory.crawl import CrawlFacts
from crawler_factory.discovery import SEEDS, Inventory, SiteStructure, read_part, write_part
from crawler_factory.fetching import RobotsFile, keep_as_earlier_robots, last_saved_robots
from crawler_factory.job import Job
from crawler_factory.review import findings_and_decisions

FACTS, URLS = "found/site.json", "found/urls.txt"
PACKED_FROM = 5 * 2**20
SITEMAPS_KEPT, URLS_OF_A_SITEMAP = 30, 20
OF_THE_SITE = {
    "url",
    "scheme_typed",
    "has_credentials",
    "options",
    "status",
    "transport",
    "ladder_level",
    "reservations",
    "home",
    "scope",
    "language_roots",
    "preflight",
    "answer",
    "gaps",
    "url_count",
}


class Snapshot(Model):
    format: Literal[1] = 1
    session: Session
    blueprint: Blueprint
    """As it was exported, with the decisions."""
    findings: Findings
    inventory: Inventory
    structure: SiteStructure
    facts: CrawlFacts
    listing_links: ListingLinks
    robots: dict[str, RobotsFile]
    sitemaps: list[tuple[Shard, list[str]]]
    """Some of them, each with a few of its URLs, by which a re-discovery sees that they have vanished."""
    seeds: str = ""

    @classmethod
    def of(cls, job: Job) -> Snapshot:
        blueprint, walked, read = (
            latest_blueprint(job.store),
            job.sibling(job.session.inventory_from),
            job.sibling(job.session.pages_from),
        )
        findings, blueprint.decisions = findings_and_decisions(job, blueprint)
        own = {name: value for name, value in job.session if name in OF_THE_SITE}
        inventory = Inventory.of(job)
        inventory.files = []
        return cls(
            session=Session(id="folder", created_at=datetime.fromtimestamp(0, UTC), stage="done", **own),
            blueprint=blueprint.model_copy(update={"findings": None}),
            findings=findings,
            inventory=inventory,
            structure=SiteStructure.of(job),
            facts=CrawlFacts.of(job.store),
            listing_links=ListingLinks.of(job, blueprint),
            robots={
                area.origin: file
                for area in job.session.scope
                if (file := last_saved_robots(read.store, area.origin))
            },
            sitemaps=list(_sitemaps_of(walked)),
            seeds=(job.store.read(SEEDS) or b"").decode(),
        )

    @classmethod
    def read(cls, folder: Path) -> Snapshot:
        try:
            return cls.model_validate_json((folder / FACTS).read_bytes().removeprefix(b"\xef\xbb\xbf"))
        except OSError as error:
            raise UsageError(
                f"Cannot read {folder / FACTS}: {error.strerror}. Export the site again."
            ) from None
        except ValidationError as error:
            is_newer = error.errors()[0]["loc"] == ("format",)
            why = (
                "is of a format that this Crawler Factory is too old for"
                if is_newer
                else "has been damaged. Restore it from git, or export the site again"
            )
            raise UsageError(f"{folder / FACTS} {why}.") from None

    def restore_in(self, job: Job, urls: bytes) -> None:
        """All but the blueprint."""
        store, by_family = job.store, defaultdict(list)
        for line in urls.decode(errors="replace").splitlines():
            url, _, family = line.partition("\t")
            if job.scope.on_site(url) and not re.search(r"\s", url):
                by_family[family].append(url)
        self.inventory.store_in(job, by_family)
        store.save(f"{job.results}/grouping", self.structure)
        self.facts.save(store)
        self.listing_links.save(store)
        for origin, file in self.robots.items():
            keep_as_earlier_robots(store, origin, file)
        for place, (shard, listed) in enumerate(self.sitemaps):
            shard.parts = [Part(name=f"kept-{place}", urls=len(listed))] if listed else []
            write_part(store, f"kept-{place}", listed)
        store.shards.add({shard.id: shard for shard, _ in self.sitemaps})
        if self.seeds:
            store.write(SEEDS, self.seeds.encode())


def snapshot_files(job: Job) -> dict[str, str | bytes]:
    inventory = Inventory.of(job)
    lines = sorted(f"{url}\t{file.family}\n" for file in inventory.files for url in inventory.urls_in(file))
    urls = "".join(lines).encode()
    listed = {URLS: urls} if len(urls) < PACKED_FROM else {f"{URLS}.gz": gzip.compress(urls, 4, mtime=0)}
    return {
        FACTS: Snapshot.of(job).model_dump_json(indent=1) + "\n",
        "found/.gitattributes": "* linguist-generated\n",
        **listed,
    }


def urls_in(folder: Path) -> bytes:
    try:
        packed = folder / f"{URLS}.gz"
        return gzip.decompress(packed.read_bytes()) if packed.exists() else (folder / URLS).read_bytes()
    except (OSError, EOFError) as error:
        raise UsageError(
            f"Cannot read {folder / URLS}: {error}. Restore it from git, or export the site again."
        ) from None


def _sitemaps_of(walked: Job) -> Iterator[tuple[Shard, list[str]]]:
    shards = sorted(
        (each for each in walked.store.shards.all("sitemap-") if each.url_count or each.children),
        key=lambda each: each.depth,
    )
    for shard in shards[:SITEMAPS_KEPT]:
        part = next((part for part in shard.parts if part.urls and not walked.session.pruned), None)
        yield (
            shard.model_copy(update={"parts": [], "lease": None}),
            read_part(walked.store, part.name)[:URLS_OF_A_SITEMAP] if part else [],
        )
