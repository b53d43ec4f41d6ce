"""Advice that several errors give."""

from crawler_factory.core.errors import Advice

LIST_SESSIONS = Advice("Choose one from the list of sessions.", "`crawler-factory sessions` lists them.")


def resume(session: str) -> Advice:
    return Advice("Resume it first.", f"`crawler-factory resume {session}` goes on with it.")


def rediscover(session: str) -> Advice:
    return Advice(
        "Check the site for changes.", f"`crawler-factory rediscover {session}` walks the site again."
    )
