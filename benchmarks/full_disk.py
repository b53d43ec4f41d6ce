"""Runs each command on a disk that is full, or soon will be. The disks are small, and in memory.

unshare -rm python -m benchmarks.full_disk [WORD ...]    (Linux; only the commands that have such a word)
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.generated_site import served
from benchmarks.used_shop import FORMATS, Shop, used_shop

ROOMY = 64 * 2**20
IN_THE_HOME = {
    "crawl SESSION --fresh --json": (0, 36, 100, 200, 400),
    "check SESSION": (0, 40, 100),
    "check SESSION --fix": (60, 120, 300, 600),
    "search SESSION tea": (0, 40, 100),
    "export SESSION --format markdown --to markdown": (0, 32),
    "push SESSION --yes": (0, 44, 100, 200),
    "apply site --yes": (0, 100, 300, 500),
    "review SESSION export copy": (0, 36),
    "review site rename Blog Journal": (100, 300, 500),
    "search-box SESSION --to page": (0, 32),
}
"""Each with the KB of room to try it in."""
IN_THE_OUTPUT = {
    **{f"export SESSION --format {kind} --to {kind}": (0, 8, 20) for kind in FORMATS},
    "import old.js --to old": (0, 8),
    "review SESSION export copy": (0, 40, 150),
    "review site rename Blog Journal": (0, 40, 150),
    "search-box SESSION --to page": (0, 8),
}
ON_STANDARD_OUTPUT = (
    "crawl SESSION --fresh --json",
    "check SESSION",
    "search SESSION tea",
    "export SESSION --format jsonl --to jsonl",
    "push SESSION --yes --json",
    "apply site --yes",
    "import old.js --to old",
    "review SESSION export copy",
    "search-box SESSION --to page",
)


@contextmanager
def small_disk(folder: Path) -> Iterator[None]:
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={ROOMY}", "none", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def with_room(folder: Path, kilobytes: int) -> Iterator[None]:
    (filler := folder / "filler").write_bytes(bytes(shutil.disk_usage(folder).free - 1024 * kilobytes))
    try:
        yield
    finally:
        filler.unlink()


def state_of(shop: Shop) -> object:
    """Without what differs from run to run: a WARC file's ids, keys, and the numbers of versions."""
    files = {
        name: re.sub(rb'[0-9a-f]{32}|"version": \d+', b"", data) if not name.endswith(".gz") else b""
        for name, data in shop.files().items()
    }
    return files, shop.at_algolia()


def faults_of(shop: Shop, command: str, full: Path | None, kilobytes: int, wanted: object) -> Iterator[str]:
    """With no folder that is `full`, standard output is."""
    shop.go_back()
    before = shop.files()
    if full:
        with with_room(full, kilobytes):
            done = shop.run(command)
    else:
        with Path("/dev/full").open("w") as nowhere:
            done = shop.run(command, stdout=nowhere)
    last = (done.stderr.splitlines() or [""])[-1]
    print(f"{command}, {full.name if full else 'stdout'}, {kilobytes} KB: {done.returncode} {last[:200]}")
    if "Traceback" in done.stderr or "Exception ignored" in done.stderr:
        yield f"a traceback: {done.stderr[-1500:]}"
    if not (full and done.returncode in (0, 3)):
        if done.returncode != 1 or not re.search("No space left on device|disk is full", last):
            yield "it did not end with 1 and the cause"
        if full and (changed := {name for name, _ in before.items() ^ shop.files().items()}):
            yield f"files changed: {sorted(changed)[:6]}"
        if (again := shop.run(command)).returncode not in (0, 3):
            yield f"it failed with room too: {again.stderr[-300:]}"
    if state_of(shop) != wanted:
        yield "the end differs from that of a run with room"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, served(latency=0) as site:
        home, out, faults = Path(folder, "home"), Path(folder, "out"), 0
        trials = [(each, home, room) for each, rooms in IN_THE_HOME.items() for room in rooms]
        trials += [(each, out, room) for each, rooms in IN_THE_OUTPUT.items() for room in rooms]
        trials += [(each, None, 0) for each in ON_STANDARD_OUTPUT]
        trials = [each for each in trials if not sys.argv[1:] or set(sys.argv[1:]) & set(each[0].split())]
        with small_disk(home), small_disk(out), used_shop(site, Path(folder)) as shop:
            wanted = {}
            for command, full, kilobytes in trials:
                if command not in wanted:
                    shop.go_back()
                    shop.must(command)
                    wanted[command] = state_of(shop)
                for fault in faults_of(shop, command, full, kilobytes, wanted[command]):
                    print(f"  FAULT: {fault}")
                    faults += 1
    print(f"{len(trials)} trials, {faults} faults")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
