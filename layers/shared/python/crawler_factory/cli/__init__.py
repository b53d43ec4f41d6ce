"""The command line. Results go to standard output; progress and problems go to standard error."""

import os
import signal
import sys

from crawler_factory.cli.commands import app
from crawler_factory.cli.exits import Exit
from crawler_factory.cli.text import printable
from crawler_factory.errors import CrawlerFactoryError, UsageError


def main() -> None:
    try:
        app()
    except CrawlerFactoryError as error:
        print(
            "\n".join(map(printable, [*str(error).splitlines(), *getattr(error, "__notes__", ())])),
            file=sys.stderr,
        )
        sys.exit(Exit.USAGE if isinstance(error, UsageError) else Exit.FAILED)
    except SystemExit as ending:
        if ending.code == 128 + signal.SIGINT:
            os._exit(128 + signal.SIGINT)  # Without waiting for threads that are waiting for a slow site.
        raise
