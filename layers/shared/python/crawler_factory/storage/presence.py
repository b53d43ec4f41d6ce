"""Telling the living from the dead, so that work held by a killed process is taken over at once."""

import fcntl
import os
import secrets
import threading
from functools import cache
from pathlib import Path

_lock = threading.Lock()


@cache
def _sign_in(register: Path, _pid: int) -> tuple[int, str]:
    """Lock one byte of the register. The kernel lets go of it when this process ends, however it ends."""
    register.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor = os.open(register, os.O_RDWR | os.O_CREAT, 0o600)  # Never closed: that drops the lock.
    place = secrets.randbits(48)
    fcntl.lockf(descriptor, fcntl.LOCK_EX, 1, place)
    return descriptor, str(place)


class LocalPresence:
    def __init__(self, register: Path) -> None:
        self._register = register

    def me(self) -> str:
        with _lock:
            return _sign_in(self._register, os.getpid())[1]

    def is_gone(self, holder: str) -> bool:
        if holder == self.me():
            return False
        try:
            fcntl.lockf(
                _sign_in(self._register, os.getpid())[0], fcntl.LOCK_SH | fcntl.LOCK_NB, 1, int(holder)
            )
        except OSError:
            return False
        return True


class RemotePresence:
    """A Lambda cannot see whether another lives, so there everything held runs to its expiry."""

    def __init__(self) -> None:
        self._name = secrets.token_hex(8)

    def me(self) -> str:
        return self._name

    def is_gone(self, holder: str) -> bool:
        return False
