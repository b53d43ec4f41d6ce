"""Runs two commands at once, with the second starting at several points of the first.

python -m benchmarks.two_at_once [WORD ...]    (only the pairs that have such a word)
"""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.generated_site import served
from benchmarks.used_shop import Shop, ended, used_shop

CRAWL, MARKDOWN = "crawl SESSION --fresh --json", "export SESSION --format markdown --to markdown"
PAIRS = (
    (CRAWL, CRAWL),
    (CRAWL, "check SESSION --json"),
    (CRAWL, "search SESSION tea"),
    (CRAWL, MARKDOWN),
    (CRAWL, "export SESSION --format warc --to warc"),
    (CRAWL, "push SESSION --yes"),
    ("search SESSION tea", "search SESSION tea"),
    (MARKDOWN, MARKDOWN),
    ("push SESSION --yes", "push SESSION --yes"),
    ("apply site --yes", "apply site --yes"),
    ("check SESSION --fix", "review SESSION rename Products Teas"),
    ("check site --fix", "review site rename Products Teas"),
    ("review site rename Blog Journal", "review site rename Products Teas"),
)
STARTS = (0, 0.2, 0.4, 0.55, 0.7)
"""As shares of the time that the first takes alone."""
REFUSAL = re.compile("meanwhile|Another command|has changed|no longer the latest|crawled again")
Done = subprocess.CompletedProcess[str]


def gist(done: Done) -> str:
    return re.sub(r'"crawl": \d+|"\w+_at": "[^"]+"', "", done.stdout)


def faults_of(shop: Shop, pair: tuple[str, str], both: list[Done], alone: dict[str, Done]) -> Iterator[str]:
    for command, done in zip(pair, both, strict=True):
        if "Traceback" in done.stderr or done.returncode not in (0, 1, 3):
            yield f"{command} crashed: {done.stderr[-600:]}"
        elif done.returncode == 1:
            if not REFUSAL.search(done.stderr.splitlines()[-1]):
                yield f"{command} failed: {done.stderr[-300:]}"
        elif " rename " in command:
            if command.split()[-1] not in shop.must(command.partition(" rename ")[0]):
                yield f"{command} was lost"
        elif command.endswith("--fix"):
            if "repeated_text" in shop.must(command.replace("--fix", "--json")):
                yield f"{command} was lost"
        elif command.startswith(("crawl", "check", "search")) and gist(done) != gist(alone[command]):
            yield f"{command} printed something else than it does alone"
    if all(done.returncode == 1 for done in both):
        yield "both were refused"


def end_of(shop: Shop) -> object:
    return [name for name in sorted(shop.files()) if not name.startswith("site/")], shop.at_algolia()


def main() -> None:
    pairs = [each for each in PAIRS if not sys.argv[1:] or set(sys.argv[1:]) & set(" ".join(each).split())]
    with tempfile.TemporaryDirectory() as folder, served(latency=0) as site:
        for name in ("home", "out"):
            Path(folder, name).mkdir()
        with used_shop(site, Path(folder)) as shop:
            faults = sum(faults_in_pair(shop, pair) for pair in pairs)
    print(f"{len(pairs) * len(STARTS)} trials, {faults} faults")
    sys.exit(bool(faults))


def faults_in_pair(shop: Shop, pair: tuple[str, str]) -> int:
    shop.go_back()
    start, alone = time.monotonic(), {pair[0]: shop.run(pair[0])}
    seconds, count = time.monotonic() - start, 0
    alone[pair[1]], wanted = shop.run(pair[1]), end_of(shop)
    for share in STARTS:
        shop.go_back()
        first = shop.start(pair[0])
        time.sleep(share * seconds)
        second = shop.start(pair[1])
        with ThreadPoolExecutor(2) as pool:
            both = list(pool.map(ended, (first, second)))
        print(*pair, share, *(done.returncode for done in both), sep=" | ")
        is_wrong = all(done.returncode != 1 for done in both) and end_of(shop) != wanted
        faults = ["the end differs from that of one after the other"] if is_wrong else []
        for fault in [*faults, *faults_of(shop, pair, both, alone)]:
            print(f"  FAULT: {fault}")
            count += 1
    return count


if __name__ == "__main__":
    main()
