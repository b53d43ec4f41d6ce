"""`demo`."""

from dataclasses import replace

from crawler_factory.algolia import RunControl, SearchApi, build, wait_until
from crawler_factory.core.session import Options
from crawler_factory.core.wording import counted
from crawler_factory.interfaces.cli.discovering import run_here
from crawler_factory.interfaces.cli.opening import open_ports
from crawler_factory.interfaces.cli.results import print_blueprint
from crawler_factory.interfaces.cli.terminal import Terminal
from crawler_factory.interfaces.cli.text import say
from crawler_factory.job import Job
from crawler_factory.runtime.local.ports import TENANT
from crawler_factory.testing import StandIn, sample_site

OWN_SERVER_RATE = 200
QUERY = "campfire"


def demo(*, as_json: bool) -> None:
    # The sample site is nothing to ask a paid language model about.
    ports = replace(open_ports(), language_model=None)
    with sample_site() as origin:
        say(f"Serving a made-up tea shop at {origin} for the length of this demo.", "")
        with Job.start(ports, TENANT, origin, Options(rate=OWN_SERVER_RATE), at_keyboard=True) as job:
            run_here(job, Terminal(asks=False))
            next_steps = {
                f"build {job.session.id} --dry-run": "write each crawler's Algolia config",
                "discover example.com": "do the same for your own site",
            }
            print_blueprint(job, next_steps, as_json=as_json)
            if not as_json:
                _build_crawl_and_search(job, origin)


def _build_crawl_and_search(job: Job, origin: str) -> None:
    print("\nOn a stand-in for Algolia, on this machine (no account is used)")
    with StandIn([origin]) as algolia, RunControl(job.ports, TENANT, algolia.account) as control:
        names = [crawler.name for crawler in build(job, algolia.account).crawlers]
        control.act("crawl", names)
        wait_until(lambda: not control.page(state="running").total, "crawling")
        for name in names:
            print(
                f"  Built and crawled {name}: {counted(len(algolia.indices.by_name[name].records), 'record')}"
            )
        for hit in SearchApi.of(algolia.account).search(names[0], QUERY):
            print(f'  Searching for "{QUERY}" finds {hit["title"]}, at {hit["url"]}')
