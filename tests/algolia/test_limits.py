"""Algolia's limits and its queue of tasks, which a small site on a quiet stand-in never meets."""

import threading
from collections import Counter
from itertools import groupby
from unittest import mock

import pytest

from crawler_factory.algolia import push_records, pushing
from crawler_factory.algolia.index_writing import IndexWriter
from crawler_factory.algolia.ledger import Ledger, MadeForSite
from crawler_factory.algolia.marks import recall
from crawler_factory.algolia.pushing import Pusher
from crawler_factory.algolia.search_api import SearchApi
from crawler_factory.algolia.synonyms import synonyms_differ
from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.crawl import begin_crawl
from crawler_factory.pipeline import CRAWL
from crawler_factory.runtime.local.runner import Unattended, run_track
from crawler_factory.testing.stand_in.index import LARGE, Index
from crawler_factory.testing.stand_in.queries import Searcher
from crawler_factory.testing.stand_in.server import StandIn
from tests.built_shop import PRODUCTS
from tests.shop import shop


@pytest.fixture
def algolia(monkeypatch):
    monkeypatch.setattr("crawler_factory.algolia.calls.FIRST_PAUSE_SECONDS", 0.001)
    with StandIn([]) as stand_in:
        yield stand_in


@pytest.fixture
def writer(algolia, new_job):
    ledger = Ledger(new_job("example.com").ports, "local", algolia.account.app_id)
    with ledger.locked():
        yield IndexWriter(SearchApi.of(algolia.account), ledger, MadeForSite(site="a"), overwrite=False)


def test_a_push_keeps_in_step_with_algolias_tasks(cli, serve, algolia, monkeypatch):
    monkeypatch.setattr("crawler_factory.crawl.planning.PAGES_A_BATCH", 12)
    monkeypatch.setattr(pushing, "RECORDS_A_CALL", 2)
    monkeypatch.setattr(pushing, "MOST_PENDING", 2)
    with cli.job(cli.discover(serve(shop()))["session"]) as job:
        begin_crawl(job)
        run_track(job, CRAWL, Unattended())
    ledger = Ledger(job.ports, job.store.ref.tenant, algolia.account.app_id)
    pusher, draft = Pusher(job, algolia.account, plan="free"), f"{PRODUCTS}.push-{ledger.id}"
    indices, answer = algolia.indices.by_name, algolia.indices.answer

    def fails(reason, step, trouble):
        """The trouble comes just before each such step on the copy."""

        def troubled(method, path, *rest):
            if path[1:3] == [draft, step]:
                trouble()
            return answer(method, path, *rest)

        with (
            mock.patch.object(algolia.indices, "answer", troubled),
            pytest.raises(CrawlerFactoryError, match=reason),
        ):
            pusher.push(1)
        assert draft in indices and not indices[PRODUCTS].records

    def lose_the_lock():
        if len(indices.get(draft, Index()).records) == 8:
            pusher._ledger._lock.release()

    fails("was deleted at Algolia", "batch", lambda: indices.pop(draft, None))
    fails("another build took over", "task", lose_the_lock)

    algolia.calls.clear()
    pusher.push(1)
    assert len(indices[PRODUCTS].records) == 8 and "searchableAttributes" in indices[PRODUCTS].settings
    steps = [call.split("/")[4] for call in algolia.calls if f"{draft}/" in call]
    assert [len(list(run)) for step, run in groupby(steps) if step == "batch"] == [2, 2]

    indices[PRODUCTS].records.popitem()
    monkeypatch.setattr(push_records, "good_pages_in", reads := mock.Mock(wraps=push_records.good_pages_in))
    pusher.push(1)
    assert sorted(Counter(call.args[1] for call in reads.call_args_list).values()) == [1, 2]

    monkeypatch.setattr(push_records, "is_out_of_time", lambda: True)
    with pytest.raises(CrawlerFactoryError, match="too large"):
        pusher.plan()


def test_no_key_is_made_for_no_index_since_it_would_reach_them_all(algolia, writer):
    assert (writer.search_key(), algolia.indices.keys) == (None, {})


def test_a_mark_stays_within_the_limit_on_user_data(algolia, writer):
    synonyms = [["tea", f"tea{number}"] for number in range(1000)]
    writer.write("shop", {}, synonyms)
    writer.mark("shop")
    assert len(algolia.indices.by_name["shop"].synonyms) == 1000
    assert not synonyms_differ("shop", synonyms, writer.made)
    recall(elsewhere := MadeForSite(site="a"), writer.search, ["shop"])
    assert synonyms_differ("shop", synonyms[:500], elsewhere)

    algolia.indices.open("full").settings["userData"] = {"theirs": "x" * 31_900}
    with pytest.raises(CrawlerFactoryError, match="no room for our mark"):
        writer.write("full", {}, [])


def test_the_stand_in_indexes_a_large_index_before_it_calls_the_write_published(algolia, monkeypatch):
    made, may_index = [], threading.Event()

    def slow(*arguments):
        made.append(may_index.wait(30))
        return Searcher(*arguments)

    monkeypatch.setattr("crawler_factory.testing.stand_in.index.Searcher", slow)
    search = SearchApi.of(algolia.account)
    requests = [{"action": "updateObject", "body": {"title": "tea"}}] * LARGE
    may_index.set()
    search.wait("draft", search.change("draft", requests))
    search.move("draft", "shop")
    assert made == [True]
    may_index.clear()
    search.change("shop", [{"action": "updateObject", "body": {"title": "coffee"}}])
    assert (len(search.search("shop", "tea")), search.search("shop", "coffee")) == (20, [])
    may_index.set()
