"""What every step is given: one session, its ports and its lock."""

from typing import TYPE_CHECKING

from crawler_factory.core.exports import lazy_exports

if TYPE_CHECKING:
    from .job import Job, Ports
    from .lock import FOR_EVER, POLL_SECONDS, Lock, LockTimeoutError, session_lock
else:
    __getattr__ = lazy_exports(__name__)

__all__ = ["FOR_EVER", "POLL_SECONDS", "Job", "Lock", "LockTimeoutError", "Ports", "session_lock"]
