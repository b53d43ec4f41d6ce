"""The errors that a user may see. Each has a cause and, where there is a remedy, advice."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Advice:
    text: str
    """What to do, in words that hold for any front end."""
    command_line: str | None = None
    """The same with a command or an option, for those who have a terminal."""


@dataclass(frozen=True)
class Explanation:
    """An error as data, to be stored or sent."""

    cause: str
    advice: Advice | None = None

    def __str__(self) -> str:
        if self.advice is None:
            return self.cause
        return f"{self.cause} {self.advice.command_line or self.advice.text}"


class CrawlerFactoryError(Exception):
    """The job failed or was refused."""

    def __init__(self, cause: str, advice: Advice | None = None) -> None:
        super().__init__(cause, advice)
        self.explanation = Explanation(cause, advice)

    def __str__(self) -> str:
        return str(self.explanation)


class UsageError(CrawlerFactoryError):
    """What the user typed, set or handed over is not valid."""


class NotFoundError(CrawlerFactoryError):
    """No such session, or it has not got as far as what was asked for."""


class ConflictError(CrawlerFactoryError):
    """Somebody else changed it first, or it is in no state for this."""


class ExtractorError(CrawlerFactoryError):
    """An extractor did not compile, threw, or ran past the sandbox's limits."""


class RunawayError(ExtractorError):
    """An extractor ran past the sandbox's limit of time or memory, as it may well do on every page."""


class StorageError(CrawlerFactoryError):
    """The disk is full, or the state cannot be read or written for some other reason."""

    def __init__(self, place: object, cause: object) -> None:
        super().__init__(f"Cannot use {place}: {cause}. What was saved before is safe.")
        self.args = (place, str(cause))  # What a worker process pickles.
