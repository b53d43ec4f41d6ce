import gc
import json
import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest
from hypothesis import settings

from crawler_factory.core.session import Options
from crawler_factory.core.settings import Settings
from crawler_factory.fetching.limits import Limits
from crawler_factory.job.job import Job
from crawler_factory.runtime.local.ports import local_ports
from tests.sites import Site
from tests.warm_commands import run_warm

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SECONDS_A_COMMAND = 150
_CONTRACT = "ALGOLIA_CONTRACT_"
REAL_ALGOLIA = {
    name.removeprefix(_CONTRACT): value for name, value in os.environ.items() if name.startswith(_CONTRACT)
}
"""Only tests/algolia/test_contract.py uses it."""

# A developer's own keys and settings must not send a test to a real service.
for name in [name for name in os.environ if name.startswith(("ALGOLIA_", "CRAWLER_FACTORY_", "AWS_"))]:
    if name != "CRAWLER_FACTORY_CHROMIUM" and not name.startswith(_CONTRACT):
        del os.environ[name]
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each command would compile the package again.
os.environ |= {
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "testing",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
}


@pytest.fixture(autouse=True, scope="module")
def small_heap():
    """Collecting the tests loads the CDK and moto, which the garbage collector would walk again and again."""
    gc.freeze()


@pytest.fixture
def serve():
    """Serves a dict of paths, or a function of one, on loopback until the test ends."""
    with ExitStack() as stack:
        yield lambda files, **options: stack.enter_context(Site(files, **options))


class CommandLine:
    def __init__(self, folder):
        self.folder = folder
        self.env = os.environ | {"CRAWLER_FACTORY_HOME": str(folder / "home")}
        self.is_cold = False
        """Set it where Python's own start matters, as it does for an encoding or the order of imports."""

    def elsewhere(self, name):
        """The same on another machine, with an empty home."""
        other = CommandLine(self.folder)
        other.env = self.env | {"CRAWLER_FACTORY_HOME": str(self.folder / name)}
        return other

    def start(self, *args, **options):
        pipe = subprocess.PIPE
        defaults = {
            "stdin": subprocess.DEVNULL,
            "stdout": pipe,
            "stderr": pipe,
            "text": True,
            "cwd": self.folder,
        }
        command = [sys.executable, "-m", "crawler_factory", *map(str, args)]
        return subprocess.Popen(command, env=self.env, **defaults | options)

    def __call__(self, *args, exits=0, **options):
        if options or self.is_cold:
            with self.start(*args, **options) as process:
                try:
                    out, err = process.communicate(timeout=SECONDS_A_COMMAND)
                finally:
                    process.kill()
            code = process.returncode
        else:
            code, out, err = run_warm(list(map(str, args)), self.env, self.folder, SECONDS_A_COMMAND)
        assert "Traceback" not in err, err
        assert code == exits, err
        return subprocess.CompletedProcess(args, exits, out, err)

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).stdout)

    def lines(self, *args, **options):
        return [json.loads(line) for line in self(*args, "--json", **options).stdout.splitlines()]

    def discover(self, site, *args, path="/", **options):
        return self.json("discover", site.origin + path, "--rate", 1000, *args, **options)

    def map(self, site, *args, path="/", **options):
        """The inventory's paths, sorted, and what was said about it."""
        run = self("map", site.origin + path, "--rate", 1000, *args, **options)
        return sorted(url.removeprefix(site.origin) for url in run.stdout.split()), run.stderr

    @contextmanager
    def serving(self):
        """Yields a function that starts `serve` with some settings, and returns its origin."""
        with ExitStack() as stack:

            def start(**settings):
                self.env |= {f"CRAWLER_FACTORY_{name}": value for name, value in settings.items()}
                log = stack.enter_context((self.folder / "serve.log").open("w"))
                server = stack.enter_context(self.start("serve", "--port", 0, stdout=log, stderr=log))
                stack.callback(server.terminate)
                while not (origin := re.search(r"http://[\d.:]+", (self.folder / "serve.log").read_text())):
                    assert server.poll() is None, (self.folder / "serve.log").read_text()
                    time.sleep(0.02)
                return origin[0]

            yield start

    def job(self, session):
        """The same session, opened in this process."""
        return Job(local_ports(Settings(home=self.folder / "home")), "local", session)

    def latest_session(self):
        return self.json("sessions")[0]["session"]


@pytest.fixture
def cli(tmp_path):
    return CommandLine(tmp_path)


@pytest.fixture
def new_job(tmp_path):
    """Starts a session in this process, with short pauses and any other limits that the test gives."""
    with ExitStack() as stack:

        def start(address, *, guard=None, at_keyboard=True, limits=None, **options):
            local = local_ports(Settings(home=tmp_path / "home"))
            brief = Limits(**{"pause_seconds": 0.02} | (limits or {}))
            ports = replace(local, guard=guard or local.guard, limits=brief)
            chosen = Options(**{"rate": 1000, "job": "map"} | options)
            return stack.enter_context(Job.start(ports, "local", address, chosen, at_keyboard=at_keyboard))

        yield start
