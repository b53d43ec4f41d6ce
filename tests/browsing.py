"""What the tests of the browser share: the mark that skips them, walls, and a client-rendered shell."""

import os
from dataclasses import replace

import pytest

from crawler_factory.fetching.browser.installed import find_chromium
from crawler_factory.fetching.errors import FetchError
from crawler_factory.job.job import Job
from tests.sites import Reply


def _lacking():
    try:
        find_chromium(None)
    except FetchError as error:
        return str(error)
    return ""


needs_browser = pytest.mark.skipif(bool(_lacking()) and not os.environ.get("CI"), reason=_lacking())

HTML = {"Content-Type": "text/html"}
SCRIPT = {"Content-Type": "text/javascript"}


def is_browser(request):
    return "Chrome/" in request.headers["User-Agent"] and "Accept-Language" in request.headers


def browsers_only(files, walled=lambda path: True):
    return lambda request: (
        Reply("Forbidden", 403)
        if walled(request.path) and not is_browser(request)
        else files.get(request.path)
    )


def shell(script):
    return f'<!doctype html><title>App</title><div id="root"></div><script>{script}</script>'


def with_ports(job, **ports):
    return Job(replace(job.ports, **ports), "local", job.session.id)
