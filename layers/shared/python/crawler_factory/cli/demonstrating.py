"""`demo`."""

from crawler_factory.cli.discovering import print_blueprint, run_here
from crawler_factory.cli.opening import open_ports
from crawler_factory.cli.text import say
from crawler_factory.demo.server import sample_site
from crawler_factory.job import Job
from crawler_factory.local.ports import TENANT
from crawler_factory.models.session import Options

OWN_SERVER_RATE = 200


def demo(*, as_json: bool) -> None:
    with sample_site() as origin:
        say(f"Serving a made-up tea shop at {origin} for the length of this demo.", "")
        with Job.start(open_ports(), TENANT, origin, Options(rate=OWN_SERVER_RATE), at_keyboard=True) as job:
            run_here(job, yes=True)
    next_steps = {
        f"build {job.session.id} --dry-run": "write each crawler's Algolia config",
        "discover example.com": "do the same for your own site",
    }
    print_blueprint(job, next_steps, as_json=as_json)
