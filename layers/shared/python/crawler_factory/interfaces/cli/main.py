"""Runs a command, and turns its errors into messages and exit codes."""

import io
import os
import signal
import sys

from crawler_factory.core.errors import CrawlerFactoryError, UsageError
from crawler_factory.interfaces.cli.commands import app
from crawler_factory.interfaces.cli.exits import Exit
from crawler_factory.interfaces.cli.text import printable


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A site's text may not fit the terminal's character set, but a file must lose none of it.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        _run()
    except CrawlerFactoryError as error:
        print(
            "\n".join(map(printable, [*str(error).splitlines(), *getattr(error, "__notes__", ())])),
            file=sys.stderr,
        )
        sys.exit(Exit.USAGE if isinstance(error, UsageError) else Exit.FAILED)
    except BrokenPipeError:  # Its reader, such as `head`, has had enough.
        os._exit(Exit.FAILED)
    except OSError as error:  # Such as a full disk behind standard output.
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
        print(f"Cannot go on: {printable(cause)}. Progress is saved.", file=sys.stderr, flush=True)
        os._exit(Exit.FAILED)
    except SystemExit as ending:
        if ending.code == 128 + signal.SIGINT:
            os._exit(128 + signal.SIGINT)  # Without waiting for threads that are waiting for a slow site.
        raise


def _run() -> None:
    try:
        app()
    finally:
        if sys.stdout:
            sys.stdout.flush()  # Left to Python's exit, a failure would be a traceback and the code 120.
