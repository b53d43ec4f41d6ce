"""What we rely on of Algolia. It runs on the stand-in, and on a real account if these are set:

ALGOLIA_CONTRACT_APP_ID, _API_KEY, _CRAWLER_USER_ID, _CRAWLER_API_KEY, and _URL, a page on a verified domain.
It makes only things whose names start with `cf-contract-`, removes them, and starts no crawl.
"""

import secrets
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace

import pytest

from crawler_factory.algolia.account import Account
from crawler_factory.algolia.calls import AlgoliaError, wait_until
from crawler_factory.algolia.crawler_api import CrawlerApi
from crawler_factory.algolia.search_api import SearchApi
from crawler_factory.algolia.wanted import CRAWLER_ACL
from crawler_factory.testing.stand_in.server import StandIn
from tests.conftest import REAL_ALGOLIA
from tests.sites import page


@dataclass
class Service:
    account: Account
    url: str
    name: str
    search: SearchApi
    api: CrawlerApi


@pytest.fixture(params=["stand-in", *["real"] * bool(REAL_ALGOLIA)])
def service(request, serve):
    with ExitStack() as stack:
        if request.param == "real":
            keys = (
                REAL_ALGOLIA[name] for name in ("APP_ID", "API_KEY", "CRAWLER_USER_ID", "CRAWLER_API_KEY")
            )
            account, url = replace(Account.of(*keys), stand_in_url=None), REAL_ALGOLIA["URL"]
        else:
            site = serve({"/": page()})
            account, url = stack.enter_context(StandIn([site.origin])).account, f"{site.origin}/"
        name, search, api = (
            f"cf-contract-{secrets.token_hex(4)}",
            SearchApi.of(account),
            stack.enter_context(CrawlerApi(account)),
        )
        yield Service(account, url, name, search, api)
        for crawler in api.crawlers(name):
            api.delete(crawler["id"])
        for index in [each for each in search.indices() if each.startswith(name)]:
            search.delete_index(index)
        for key in [each for each in search.api_keys() if each.get("description") == name]:
            search.delete_key(key["value"])


def test_an_index_keeps_its_user_data_and_records_through_a_copy_and_a_move(service):
    search, name, draft = service.search, service.name, f"{service.name}.push"
    assert search.settings(name) == {}
    search.set_settings(name, {"userData": {"a": {"b": [1]}}, "searchableAttributes": ["title"]})
    records = [
        {"objectID": str(number), "title": f"Green tea {number}", "_digest": "d"} for number in range(1001)
    ]
    search.wait(name, search.change(name, [{"action": "updateObject", "body": each} for each in records]))
    search.copy(name, draft)
    search.wait(draft, search.change(draft, [{"action": "deleteObject", "body": {"objectID": "0"}}]))
    assert len(list(search.browse(name, ["_digest"]))) == 1001
    search.move(draft, name)
    assert search.settings(name)["userData"] == {"a": {"b": [1]}}
    assert [hit["_digest"] for hit in search.browse(name, ["_digest"])] == ["d"] * 1000
    [result] = search.search_each([{"indexName": name, "query": "grean tea", "getRankingInfo": True}])
    ranking = result["hits"][0]["_rankingInfo"]
    assert [ranking[key] for key in ("words", "nbTypos", "proximityDistance", "firstMatchedWord")] == [
        2,
        1,
        1,
        0,
    ]


def test_a_missing_index_is_copied_as_an_empty_one_and_is_not_moved(service):
    search, name, missing = service.search, service.name, f"{service.name}-missing"
    search.wait(name, search.change(name, [{"action": "updateObject", "body": {"objectID": "1"}}]))
    search.move(missing, name)
    assert len(list(search.browse(name, ["*"]))) == 1
    search.copy(missing, name)
    assert list(search.browse(name, ["*"])) == []


def test_a_key_is_made_once_and_reaches_only_its_indices(service):
    search, name = service.search, service.name
    for index in (name, f"{name}-other"):
        search.set_settings(index, {"distinct": False})
    key = search.key(name, ["search"], [name])
    assert search.key(name, ["search"], [name]) == key
    narrow = SearchApi.of(
        replace(Account.of(service.account.app_id, key), stand_in_url=service.account.stand_in_url)
    )

    def works():
        with suppress(AlgoliaError):
            return narrow.search(name, "") == []

    wait_until(works, "making the key")
    with pytest.raises(AlgoliaError) as refusal:
        narrow.search(f"{name}-other", "")
    assert refusal.value.status == 403


def test_a_crawler_keeps_its_config_and_key_and_is_tested_without_indexing(service):
    api, name = service.api, service.name
    extractor = {
        "__type": "function",
        "source": "({ url, $ }) => [{ path: url.pathname, parts: $('html').length }]",
    }
    config = {
        "appId": service.account.app_id,
        "apiKey": service.search.key(name, CRAWLER_ACL, [name, f"{name}.*"]),
        "rateLimit": 1,
        "startUrls": [service.url],
        "actions": [{"indexName": name, "pathsToMatch": [service.url], "recordExtractor": extractor}],
    }
    id = api.create(name, config, lambda: None)
    api.change_config(id, {"rateLimit": 2})
    live = api.get(id, with_config=True)
    assert live["createdAt"] and not live["reindexing"]
    assert {key: live["config"][key] for key in config} == config | {"rateLimit": 2}
    assert api.test(id, service.url)["records"][0]["records"][0]["parts"] == 1
    assert name not in service.search.indices()
    api.delete(id)
    wait_until(lambda: not api.crawlers(name), "deleting")
