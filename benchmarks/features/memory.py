"""The memory of the largest process that this one has started, at any remove. It needs Linux's /proc."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

SECONDS_BETWEEN_LOOKS = 0.05


@dataclass
class Peak:
    megabytes: float = 0


@contextmanager
def largest_process(*, counts_this_one: bool) -> Iterator[Peak]:
    """By looking often, since the kernel's own figure would hold a server's earlier peaks."""
    peak, is_over, me = Peak(), threading.Event(), os.getpid()

    def watch() -> None:
        while True:
            processes = [me, *_descendants(me)] if counts_this_one else _descendants(me)
            peak.megabytes = max([peak.megabytes, *map(_resident_megabytes, processes)])
            if is_over.wait(SECONDS_BETWEEN_LOOKS):
                return

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        is_over.set()
        watcher.join()


def _descendants(process: int) -> list[int]:
    children: list[int] = []
    with suppress(OSError):  # It may end at any moment.
        for thread in Path(f"/proc/{process}/task").iterdir():
            children += map(int, (thread / "children").read_text().split())
    return children + [each for child in children for each in _descendants(child)]


def _resident_megabytes(process: int) -> float:
    with suppress(OSError):
        # Until it has loaded its own program, a child shows its parent's memory.
        is_loading = Path(f"/proc/{process}/cmdline").read_bytes() == Path("/proc/self/cmdline").read_bytes()
        if process == os.getpid() or not is_loading:
            pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
            return pages * os.sysconf("SC_PAGE_SIZE") / 2**20
    return 0
