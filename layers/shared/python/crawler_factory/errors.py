"""The errors that a user may see. Each message names the cause and, where there is one, the remedy."""


class CrawlerFactoryError(Exception):
    """The job failed or was refused."""


class UsageError(CrawlerFactoryError):
    """What the user typed, set or handed over is not valid."""


class NotFoundError(CrawlerFactoryError):
    """No such session, or it has not got as far as what was asked for."""


class ExtractorError(CrawlerFactoryError):
    """An extractor did not compile, threw, or ran past the sandbox's limits."""
