"""Machines that share no lock deploy one site at once. A seed decides whose call Algolia answers next."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.algolia.deploying import BuildRefusedError, Deployment
from crawler_factory.algolia.ledger import Ledger
from crawler_factory.algolia.wanted import Wanted
from crawler_factory.core.settings import Settings
from crawler_factory.runtime.local.ports import local_ports
from crawler_factory.testing.stand_in.server import APP_ID, StandIn

ORIGIN = "http://127.0.0.1:1"
EXTRACTOR = {"__type": "function", "source": "() => []"}
WANTED = Wanted(
    key="product",
    name="products",
    category="Products",
    config={
        "appId": APP_ID,
        "rateLimit": 1,
        "startUrls": [ORIGIN],
        "actions": [
            {"indexName": "products", "pathsToMatch": [f"{ORIGIN}/**"], "recordExtractor": EXTRACTOR}
        ],
        "initialIndexSettings": {"products": {"searchableAttributes": ["title"]}},
    },
    synonyms={"products": [["chai", "tea"]]},
)


class Turns:
    def __init__(self, seed, machines):
        self._random, self._changed, self._working = random.Random(seed), threading.Condition(), [*machines]
        self._steadiness = self._random.choice((0, 0.5, 0.85))
        self._next = self._random.choice(self._working)

    def take(self, machine, call):
        with self._changed:
            assert self._changed.wait_for(lambda: self._next == machine, timeout=60)
            answer = call()
            if self._random.random() >= self._steadiness:
                self._pass_on()
            return answer

    def leave(self, machine):
        with self._changed:
            self._changed.wait_for(lambda: self._next == machine, timeout=60)
            self._working.remove(machine)
            self._pass_on()

    def _pass_on(self):
        self._next = self._random.choice(self._working or [None])
        self._changed.notify_all()


def deploy(home, account, wanted=WANTED):
    """Returns what the plan was to do, and the ids and the search key that were then reported."""
    ledger = Ledger(local_ports(Settings(home=home)), "local", APP_ID)
    deployment = Deployment(account, ledger, ORIGIN, [ORIGIN])
    with CrawlerApi(account) as api, ledger.locked():
        made = ledger.site(ORIGIN)
        plan = deployment.plan(api, made, [wanted], "free")
        if plan.blockers:
            raise BuildRefusedError(plan.blockers)
        ids, search_key, _ = deployment.write(api, made, [wanted], "", lambda _: None)
    return plan.steps[0].action, ids, search_key


def deploy_at_once(homes, algolia, wanted, seed):
    turns = Turns(seed, homes)

    def deploy_in_turns(home):
        with StandIn([]) as door:  # A port of its own tells this machine's calls from the others'.
            door.answer = lambda *request: turns.take(home, lambda: algolia.answer(*request))
            try:
                return deploy(home, replace(algolia.account, stand_in_url=door.url), wanted)
            finally:
                turns.leave(home)

    with ThreadPoolExecutor(len(homes)) as pool:
        return list(pool.map(deploy_in_turns, homes))


def writing_to(index):
    return replace(
        WANTED, config=WANTED.config | {"actions": [WANTED.config["actions"][0] | {"indexName": index}]}
    )


@pytest.mark.parametrize("seed", range(16))
def test_machines_that_deploy_at_once_all_succeed_and_leave_one_working_crawler(tmp_path, seed):
    homes, reported = [tmp_path / name for name in "abc"[: 2 + seed % 2]], []
    with StandIn([ORIGIN]) as algolia:
        for index in ("products", "teas"):  # They create it, and then they change it.
            reported += deploy_at_once(homes, algolia, writing_to(index), seed)
            ((id, crawler),) = algolia.crawlers.by_id.items()
            assert algolia.indices.allows(crawler.config["apiKey"], "addObject", index)
            for _, ids, search_key in reported:
                assert ids == [id] and algolia.indices.allows(search_key, "search", index)
            assert deploy(tmp_path / f"after-{index}", algolia.account, writing_to(index))[:2] == (
                "keep",
                [id],
            )


def test_a_copy_that_a_killed_machine_left_is_deleted_but_a_namesake_is_not(tmp_path):
    with StandIn([ORIGIN]) as algolia, CrawlerApi(algolia.account) as api:
        _, ids, _ = deploy(tmp_path / "a", algolia.account)
        api.create(WANTED.name, WANTED.config, lambda: None)
        assert deploy(tmp_path / "b", algolia.account)[:2] == ("update", ids)
        assert list(algolia.crawlers.by_id) == ids

        api.create(WANTED.name, writing_to("theirs").config, lambda: None)
        with pytest.raises(BuildRefusedError, match="was not made here"):
            deploy(tmp_path / "b", algolia.account)
