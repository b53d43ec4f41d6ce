"""The errors that a user may see. Each message names the cause and, where there is one, the remedy."""


class CrawlerFactoryError(Exception):
    """The job failed or was refused."""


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
        super().__init__(place, str(cause))

    def __str__(self) -> str:
        return f"Cannot use {self.args[0]}: {self.args[1]}. What was saved before is safe."
