"""Recognises a session id under any name: a token in a page's links that is new at every visit."""

import re
from collections import defaultdict

from crawler_factory.content import Page, links_on
from crawler_factory.core.model import Model
from crawler_factory.fetching import visit
from crawler_factory.job import Job

PAGES_THAT_CARRY_IT = 2
# In the query, after a semicolon, or as a folder of the kind that ASP.NET writes: /(S(token))/.
_TOKEN = re.compile(
    r"(?<=[?&;])([\w.-]{1,30})=(?=[\w,.-]*\d)(?=[\w,.-]*[A-Za-z])([\w,.-]{12,})(?=$|[&;?/])|/\((S)\((\w{12,})\)\)"
)


class _Verdict(Model):
    is_a_session_id: bool


def without_session_ids(job: Job, page: Page, links: list[str]) -> tuple[list[str], list[str]]:
    """The links less their session ids, and the names of those. A new name costs one request for the site."""
    verdicts = job.store.documents("session-ids", _Verdict)
    names = []
    for name, tokens in _tokens_in(links).items():
        verdict = verdicts.get(name)
        if verdict is None and len(tokens) >= PAGES_THAT_CARRY_IT:
            verdict = _Verdict(is_a_session_id=_changes_at_each_visit(job, page, name, tokens))
            verdicts.add({name: verdict})
        if verdict and verdict.is_a_session_id:
            names.append(name)
            links = [without_token(link, name) for link in links]
    return list(dict.fromkeys(links)), names


def without_token(url: str, name: str) -> str:
    if name == "S" and "/(S(" in url:
        return re.sub(r"/\(S\(\w+\)\)", "", url)
    address, _, query = url.partition("?")
    address = re.sub(rf";{re.escape(name)}=[^/;]*", "", address)
    query = "&".join(pair for pair in query.split("&") if pair.partition("=")[0] != name)
    return f"{address}?{query}" if query else address


def _tokens_in(links: list[str]) -> dict[str, dict[str, set[str]]]:
    """By name, and then by what is left of the link."""
    tokens: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for link in links:
        for found in _TOKEN.finditer(link):
            name, token = found[1] or found[3], found[2] or found[4]
            tokens[name][without_token(link, name)].add(token)
    return tokens


def _changes_at_each_visit(job: Job, page: Page, name: str, tokens: dict[str, set[str]]) -> bool:
    """An id that names a page is the same on a second visit."""
    again = visit(job.fetcher, without_token(page.url, name)).page
    later = _tokens_in(links_on(again)).get(name, {}) if again else {}
    both = tokens.keys() & later.keys()
    return len(both) >= PAGES_THAT_CARRY_IT and all(tokens[link].isdisjoint(later[link]) for link in both)
