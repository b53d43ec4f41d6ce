"""What every step is given: one session, its ports and its lock."""

lazy from .job import Job, Ports
lazy from .lock import FOR_EVER, POLL_SECONDS, Lock, LockTimeoutError, session_lock

__all__ = ["FOR_EVER", "POLL_SECONDS", "Job", "Lock", "LockTimeoutError", "Ports", "session_lock"]
