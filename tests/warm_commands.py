"""Runs a command in a process of its own, forked from one that has loaded the package already.

Loading takes longer than most commands do, and the tests run thousands.
"""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["__main__", "tests.preloaded"], on_error="fail")


def run_warm(args, env, folder, seconds):
    """Returns the exit code, standard output and standard error."""
    with tempfile.TemporaryDirectory() as scratch:
        outputs = [Path(scratch, name) for name in ("out", "err")]
        process = _CONTEXT.Process(target=_run, args=(args, env, folder, outputs))
        process.start()
        process.join(seconds)
        process.kill()
        process.join()
        return process.exitcode, *(path.read_text() for path in outputs)


def _run(args, env, folder, outputs):
    from crawler_factory.interfaces.cli.main import main

    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), number)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(folder)
    sys.argv = ["crawler-factory", *args]
    main()
