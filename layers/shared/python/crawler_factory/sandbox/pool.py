"""The sandbox's child processes: started on demand, one a CPU at most, each serving one call at a time."""

import atexit
import json
import os
import selectors
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic_core import PydanticSerializationError, to_json

# A child stops its own script. This is for one that cannot, and covers its start too.
GRACE_SECONDS = 15
GARBLED = "changed how JavaScript writes JSON, so its answer cannot be read"


class ChildEndedError(Exception):
    """The child gave no answer."""


def _child_environment() -> dict[str, str]:
    # Lambda adds its layers to sys.path only after Python has started.
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}


class Child:
    def __init__(self, command: Sequence[Path]) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=_child_environment(),
            # Out of the terminal's reach: Ctrl-C is for the parent to handle.
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout

    def ask(self, request: dict[str, Any], arguments: bytes) -> dict[str, Any]:
        with suppress(BrokenPipeError):  # A dead child is reported below, by its silence.
            self._requests.write(b"%b\n%b\n" % (_as_json(request), arguments))
            self._requests.flush()
        with selectors.DefaultSelector() as selector:
            selector.register(self._replies, selectors.EVENT_READ)
            if not selector.select(request["seconds"] + GRACE_SECONDS):
                return {"error": f"ran for more than {request['seconds']:g} seconds", "runaway": True}
        line = self._replies.readline()
        if not line.endswith(b"\n"):
            raise ChildEndedError
        with suppress(ValueError):
            if isinstance(reply := json.loads(line), dict):
                return reply
        return {"error": GARBLED}

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._replies.close()
        with suppress(BrokenPipeError):
            self._requests.close()


class Pool:
    def __init__(self, *command: Path) -> None:
        """The children's script, and its arguments."""
        self._command = command
        self.reset()
        os.register_at_fork(after_in_child=self.reset)
        atexit.register(self.close)

    def reset(self) -> None:
        """Start empty. A forked process must share neither children nor locks with its parent."""
        self._idle: list[Child] = []
        self._slots = threading.Semaphore(os.cpu_count() or 1)
        self._lock = threading.Lock()

    def ask(self, request: dict[str, Any], arguments: list[Any]) -> dict[str, Any]:
        """A child gets each as a line of JSON, and has the request's "seconds" to answer with one."""
        given = _as_json(arguments)
        with self._slots:
            if child := self._take_idle():
                with suppress(ChildEndedError):  # Perhaps of what earlier calls left in it: try a new one.
                    return self._ask(child, request, given)
            try:
                return self._ask(Child(self._command), request, given)
            except ChildEndedError:
                return {"error": "ended its sandbox, most likely by using too much memory", "runaway": True}

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().stop()

    def _take_idle(self) -> Child | None:
        with self._lock:
            return self._idle.pop() if self._idle else None

    def _ask(self, child: Child, request: dict[str, Any], arguments: bytes) -> dict[str, Any]:
        try:
            reply = child.ask(request, arguments)
        except BaseException:
            child.stop()
            raise
        if "error" in reply:  # A script that failed may have left any amount of memory behind.
            child.stop()
        else:
            with self._lock:
                self._idle.append(child)
        return reply


def _as_json(value: object) -> bytes:
    try:
        return to_json(value)  # Several times as fast on a page.
    except PydanticSerializationError:  # Half of a surrogate pair, which UTF-8 cannot hold.
        return json.dumps(value).encode()
