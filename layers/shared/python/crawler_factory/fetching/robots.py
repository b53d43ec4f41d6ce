"""One origin's robots.txt, as it applies to one agent."""

import re
from functools import cached_property

from protego import Protego

from crawler_factory.core.model import Model
from crawler_factory.urls import normalise

AGENT = "CrawlerFactory"
USER_AGENT = f"{AGENT}/1.0 (maps a site to set up its search)"

_STARTS_WITH_HOST = re.compile(r"(?:[\w-]+\.)+[A-Za-z]{2,}(?::\d+)?/|[\w.-]+:\d+/")
_AGENT_LINE = re.compile(r"\s*user[- ]?agent(?:\s*:|\s)\s*([^*#\s].*)", re.IGNORECASE)


class RobotsFile(Model):
    url: str
    """Where it was found, after redirects."""
    status: int
    text: str = ""

    @property
    def was_refused(self) -> bool:
        return self.status in (401, 403)


class Robots:
    def __init__(self, file: RobotsFile, agent: str = AGENT) -> None:
        self.file = file
        self._agent = agent
        self._rules = Protego.parse("\n".join(_as_seen_by(agent, line) for line in file.text.splitlines()))

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, self._agent)

    @cached_property
    def crawl_delay(self) -> float | None:
        return self._rules.crawl_delay(self._agent)

    @property
    def sitemaps(self) -> list[str]:
        scheme = self.file.url.partition(":")[0]
        lines = (
            f"{scheme}://{line}" if _STARTS_WITH_HOST.match(line) else line for line in self._rules.sitemaps
        )
        return list(dict.fromkeys(filter(None, (normalise(line, self.file.url) for line in lines))))

    def patterns(self, directive: str) -> list[str]:
        """The `allow` or `disallow` patterns of our group. Protego has no public way to list them."""
        group = self._rules._get_matching_rule_set(self._agent)
        return [rule.value._pattern for rule in group._rules if rule.field == directive] if group else []


def _as_seen_by(agent: str, line: str) -> str:
    """RFC 9309 matches the whole product token. Protego would take a group for "Crawler" as ours."""
    if not (named := _AGENT_LINE.match(line)):
        return line
    is_ours = re.match(rf"{re.escape(agent)}(?![\w-])", named[1], re.IGNORECASE)
    return f"User-agent: {agent if is_ours else 'another'}"
