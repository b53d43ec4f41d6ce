"""The CPU that classifying a page takes, beside trafilatura's extraction, and how fast `crawl` goes.

python -m benchmarks.page_speed DATA    (needs trafilatura; DATA holds pages/wcxb.tar.xz)
"""

import json
import random
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import trafilatura

import crawler_factory as cf
from benchmarks.generated_site import served
from benchmarks.map_speed import METER

CLASSIFIED = 200
CRAWLED = (400, 1600)


def cpu_ms(work: Callable[[bytes], object], pages: list[bytes]) -> float:
    work(pages[0])
    start = time.process_time()
    for html in pages:
        work(html)
    return (time.process_time() - start) * 1000 / len(pages)


def time_crawl(pages: list[bytes]) -> None:
    with served(latency=0) as site, tempfile.TemporaryDirectory() as home:
        paths = [f"/news/story-{number}" for number in range(max(CRAWLED))]
        site.files["/sitemap.xml"] = "\n".join(site.origin + path for path in paths).encode()
        site.pages = {path: pages[number % len(pages)] for number, path in enumerate(paths)}

        def run(*arguments: str) -> subprocess.CompletedProcess[bytes]:
            command = [sys.executable, "-c", METER, sys.executable, "-m", "crawler_factory", *arguments]
            env = {"CRAWLER_FACTORY_HOME": home}
            return subprocess.run(
                [*command, "--json", "--rate", "1000"], capture_output=True, env=env, check=True
            )

        session = json.loads(run("discover", f"{site.origin}/news").stdout)["session"]
        for limit in CRAWLED:
            start = time.perf_counter()
            crawl = run("crawl", session, "--limit", str(limit))
            read = len({json.loads(line)["url"].partition("#")[0] for line in crawl.stdout.splitlines()})
            rate, peak = read / (time.perf_counter() - start), int(crawl.stderr.split()[-1]) / 1024
            print(f"crawl pages={read} pages_a_second={rate:.1f} peak_mb={peak:.0f}")


def main() -> None:
    with tarfile.open(Path(sys.argv[1], "pages", "wcxb.tar.xz")) as archive:
        files = [archive.extractfile(member) for member in archive if member.name.endswith(".html")]
        pages = [file.read() for file in files if file]
    sample = random.Random(0).sample(pages, CLASSIFIED)
    ours = cpu_ms(lambda html: cf.classify_pages([cf.Page("https://site.example/a", html)]), sample)
    theirs = cpu_ms(trafilatura.extract, sample)
    print(f"classify_ms={ours:.1f} trafilatura_ms={theirs:.1f} share={ours / theirs:.2f}")
    time_crawl([html for html in pages if 135_000 < len(html) < 165_000 and b"noindex" not in html])


if __name__ == "__main__":
    main()
