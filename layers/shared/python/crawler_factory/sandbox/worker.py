"""The sandbox's child process: reads each request and its arguments as two lines of JSON, and asks V8.

Bare V8 has no network, files or processes, so only time and memory need limits.
"""

import json
import os
import resource
import sys
import threading
import time
from pathlib import Path
from typing import Any, NamedTuple

from py_mini_racer import JSEvalException, JSTimeoutException, MiniRacer

MEGABYTE = 2**20
HEAP_LIMIT = 512 * MEGABYTE
# Typed arrays live outside V8's heap, so the kernel has to refuse those.
PROCESS_LIMIT = 1536 * MEGABYTE
REPLY_LIMIT = 64 * MEGABYTE
REALMS_KEPT = 6


class Realm(NamedTuple):
    v8: MiniRacer
    answer: Any
    """The function of that name in js/entry.js."""


class Realms:
    """A V8 of its own for each extractor, so that none can change what another sees."""

    def __init__(self, bundle: str) -> None:
        self._bundle = bundle
        self._by_last_use: dict[str | None, Realm] = {}

    def get(self, name: str | None) -> Realm:
        realm = self._by_last_use.pop(name, None) or self._create()
        self._by_last_use[name] = realm
        if len(self._by_last_use) > REALMS_KEPT:
            self._by_last_use.pop(next(iter(self._by_last_use))).v8.close()
        return realm

    def _create(self) -> Realm:
        v8 = MiniRacer()
        v8.eval(self._bundle)
        v8.set_hard_memory_limit(HEAP_LIMIT)
        return Realm(v8, v8.eval("answer"))


def answer(realm: Realm, request: dict[str, Any], arguments: str) -> bytes:
    try:
        reply = str(realm.answer(request["function"], arguments, timeout_sec=request["seconds"])).encode()
        if request["realm"]:  # Waits for any promise that a person's code left running.
            realm.v8.eval("0", timeout_sec=request["seconds"])
    except JSTimeoutException:
        return runaway(f"ran for more than {request['seconds']:g} seconds{where(realm.v8)}")
    except JSEvalException:
        if realm.v8.was_hard_memory_limit_reached():
            return runaway(f"used more than {HEAP_LIMIT // MEGABYTE} MB of memory{where(realm.v8)}")
        return failure("threw something that cannot be shown")
    if len(reply) > REPLY_LIMIT:
        return failure(f"returned more than {REPLY_LIMIT // MEGABYTE} MB of records")
    return reply


def where(realm: MiniRacer) -> str:
    realm.set_hard_memory_limit(PROCESS_LIMIT)
    try:
        return f" and was stopped at line {realm.eval('currentLine', timeout_sec=2)!s}"
    except JSTimeoutException:
        return ", in a promise that it left running"


def failure(cause: str) -> bytes:
    return json.dumps({"error": cause}).encode()


def runaway(cause: str) -> bytes:
    return json.dumps({"error": cause, "runaway": True}).encode()


def end_with_parent(parent: int) -> None:
    """A closed pipe is not enough: a script may be running, or a fork of the parent may hold it open."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(0)


def serve(bundle: Path) -> None:
    if sys.platform == "linux":  # Elsewhere this limit does not cover mapped memory.
        resource.setrlimit(resource.RLIMIT_DATA, (PROCESS_LIMIT, PROCESS_LIMIT))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    threading.Thread(target=end_with_parent, args=(os.getppid(),), daemon=True).start()
    realms = Realms(bundle.read_text("utf-8"))
    try:
        for line in sys.stdin.buffer:
            request, arguments = json.loads(line), sys.stdin.buffer.readline().decode()
            sys.stdout.buffer.write(answer(realms.get(request["realm"]), request, arguments) + b"\n")
            sys.stdout.buffer.flush()
    finally:
        os._exit(0)  # Nothing needs saving, and taking V8 down as Python ends can hang for ever.


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
