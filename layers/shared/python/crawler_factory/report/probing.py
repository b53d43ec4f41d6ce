"""The second step: asking the site for an item's likely paths."""

import re
from functools import cached_property

from crawler_factory.addresses.kinds import without_index_file
from crawler_factory.cascade.content import Content, bounded, words_in
from crawler_factory.deadline import Deadline
from crawler_factory.fetching.visits import Visit
from crawler_factory.job import Job
from crawler_factory.report.checklists import Item
from crawler_factory.report.manifest import PathProbe, ProbeOutcome

NO_SUCH_PAGE = "/no-such-page-5f1c9e"
SAME_WORDS = 0.8
MOST_FAILURES = 3
"""In a row. A site that is down is then left alone."""
_SAYS_MISSING = re.compile(r"\b404\b|not found|(?:not|n't) (?:be found|exist)|no longer available")


class Prober:
    def __init__(self, job: Job, deadline: Deadline) -> None:
        self._job = job
        self._deadline = deadline
        self._root = job.session.scope[0].root
        self._failures = MOST_FAILURES if job.session.transport == "none" else 0

    def probe(self, item: Item) -> tuple[list[PathProbe], str | None]:
        """What came of each path up to the first find, and where that led."""
        probes = []
        for url in (self._root + path for path in item.paths):
            visit = self._visit(url)
            outcome = visit if isinstance(visit, str) else self._judge(visit, item)
            probes.append(PathProbe(url=url, outcome=outcome))
            if isinstance(visit, Visit) and outcome in ("found", "external"):
                return probes, visit.facts.refresh or visit.facts.url
        return probes, None

    def _visit(self, url: str) -> Visit | ProbeOutcome:
        if saved := self._job.pages.saved(url):
            return saved
        if self._failures >= MOST_FAILURES:
            return "unreachable"
        if self._deadline.passed:
            return "out_of_time"
        visit = self._job.pages.visit(url)
        self._failures = 0 if visit.facts.is_final else self._failures + 1
        return visit

    @cached_property
    def _control(self) -> Visit | ProbeOutcome:
        """How the site answers for a page that it cannot have."""
        return self._visit(self._root + NO_SUCH_PAGE)

    def _judge(self, visit: Visit, item: Item) -> ProbeOutcome:
        facts = visit.facts
        if facts.cause == "robots":
            return "robots"
        if facts.cause or facts.unrendered:
            return "missing" if facts.status in (404, 410) else "unreachable"
        if isinstance(control := self._control, str):
            return control
        if not control.facts.is_final:
            return "unreachable"
        if self._is_soft_404(visit, control, item):
            return "soft_404"
        return "found" if self._job.scope.on_site(facts.refresh or facts.url) else "external"

    def _is_soft_404(self, visit: Visit, control: Visit, item: Item) -> bool:
        facts = visit.facts
        landed = without_index_file((facts.refresh or facts.url).partition("?")[0])
        dead_ends = (self._root, self._job.session.home or self._root, control.facts.url.partition("?")[0])
        if landed in map(without_index_file, dead_ends):
            return True
        if not visit.page:
            return not control.facts.cause and control.facts.content_type == facts.content_type
        content = Content.of(bounded(visit.page))
        if _SAYS_MISSING.search(f"{content.title} {content.heading}"):
            return True
        if landed != without_index_file(facts.asked):  # Sent on, perhaps only to the nearest page there is.
            is_named = any(slug in landed.lower() for slug in item.slugs)
            if not (is_named or item.wording.search(f"{content.title} {content.heading}")):
                return True
        if not control.page:
            return False
        echoed = set(words_in(f"{facts.asked} {control.facts.asked}".lower()))
        ours, theirs = set(content.words) - echoed, set(Content.of(bounded(control.page)).words) - echoed
        return len(ours & theirs) >= SAME_WORDS * len(ours | theirs)
