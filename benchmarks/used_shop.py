"""The sample shop, crawled, exported, pushed and then changed, for trials to start from."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.generated_site import Site
from crawler_factory.algolia import VARIABLES
from crawler_factory.testing import StandIn
from crawler_factory.testing.sample_shop.site import files_of

MOST_SECONDS = 300
FORMATS = ("jsonl", "parquet", "warc", "markdown")
ADVERT = b"<p>Sign up to our letter today and get a tenth off your very first order with us.</p>" * 2
"""It comes after the discovery, so that `check --fix` has something to mend."""
CRAWLER = """new Crawler({ startUrls: ["https://a.example/"], actions: [{
  indexName: "a", pathsToMatch: ["https://a.example/**"], recordExtractor: () => [{ text: "%s" }],
}] });""" % ("word " * 2000)


@dataclass
class Shop:
    home: Path
    out: Path
    """Where commands are run, and write."""
    kept: Path
    algolia: StandIn
    session: str = ""

    def start(self, command: str, **options: Any) -> subprocess.Popen[str]:
        arguments = command.replace("SESSION", self.session).split()
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        account = self.algolia.account
        keys = dict(zip(VARIABLES, [account.app_id, *account.revealed_keys()], strict=True))
        settings = {"CRAWLER_FACTORY_HOME": str(self.home), "CRAWLER_FACTORY_ALGOLIA_URL": self.algolia.url}
        return subprocess.Popen(
            [sys.executable, "-m", "crawler_factory", *arguments],
            cwd=self.out,
            env=os.environ | keys | settings | {"PYTHONUNBUFFERED": ""},
            text=True,
            **streams | options,
        )

    def run(self, command: str, **options: Any) -> subprocess.CompletedProcess[str]:
        return ended(self.start(command, **options))

    def must(self, command: str) -> str:
        done = self.run(command)
        assert done.returncode in (0, 3), f"{command}: {done.stderr}"
        return done.stdout

    def keep(self) -> None:
        for folder in (self.home, self.out):
            shutil.copytree(folder, self.kept / folder.name, dirs_exist_ok=True)

    def go_back(self) -> None:
        """To what was kept, with nothing at Algolia."""
        for folder in (self.home, self.out):
            for path in folder.iterdir():
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            shutil.copytree(self.kept / folder.name, folder, dirs_exist_ok=True)
        self.algolia.crawlers.by_id.clear()
        self.algolia.indices.by_name.clear()

    def files(self) -> dict[str, bytes]:
        paths = (path for path in self.out.rglob("*") if path.is_file())
        return {str(path.relative_to(self.out)): path.read_bytes() for path in paths}

    def at_algolia(self) -> object:
        crawlers = sorted(each.name for each in self.algolia.crawlers.by_id.values())
        return crawlers, {name: sorted(each.records) for name, each in self.algolia.indices.by_name.items()}


def ended(process: subprocess.Popen[str]) -> subprocess.CompletedProcess[str]:
    with process:
        try:
            out, err = process.communicate(timeout=MOST_SECONDS)
        finally:
            process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


@contextmanager
def used_shop(site: Site, root: Path) -> Iterator[Shop]:
    """`root` has the empty folders `home` and `out`."""
    for path, text in files_of(site.origin).items():
        (site.files if path.endswith((".xml", ".txt")) else site.pages)[path] = text.encode()
    with StandIn([site.origin]) as algolia:
        shop = Shop(root / "home", root / "out", root / "kept", algolia)
        (shop.out / "old.js").write_text(CRAWLER)
        shop.session = json.loads(shop.must(f"discover {site.origin} --rate 1000 --json"))["session"]
        shop.must("push SESSION --yes")
        for kind in FORMATS:
            shop.must(f"export SESSION --format {kind} --to {kind}")
        for command in (
            "review SESSION export copy",
            "review SESSION export site",
            "search-box SESSION --to box",
        ):
            shop.must(command)
        for path in [path for path in site.pages if path.startswith("/blog/")]:
            site.pages[path] = site.pages[path].replace(b"</p>", b"</p>" + ADVERT, 1)
        shop.must("review SESSION field all shelf --constant Tea")
        shop.must("review SESSION rename Docs Manual")
        shop.must("crawl SESSION --fresh")
        shop.must("push SESSION --yes")
        shop.keep()
        yield shop
