"""The second step: asking the site for an item's likely paths."""

import re
from functools import cached_property

from crawler_factory.content import Content, bounded, words_in
from crawler_factory.core.deadline import Deadline
from crawler_factory.core.gap import GONE
from crawler_factory.fetching import Failure, Visit
from crawler_factory.job import Job
from crawler_factory.services.report.checklists import Item
from crawler_factory.services.report.manifest import PathProbe, ProbeOutcome
from crawler_factory.urls import without_index_file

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
                return probes, visit.result.destination
        return probes, None

    def _visit(self, url: str) -> Visit | ProbeOutcome:
        if saved := self._job.pages.saved(url):
            return saved
        if self._failures >= MOST_FAILURES:
            return "unreachable"
        if self._deadline.passed:
            return "out_of_time"
        visit = self._job.pages.visit(url)
        self._failures = 0 if visit.result.is_final else self._failures + 1
        return visit

    @cached_property
    def _control(self) -> Visit | ProbeOutcome:
        """How the site answers for a page that it cannot have."""
        return self._visit(self._root + NO_SUCH_PAGE)

    def _judge(self, visit: Visit, item: Item) -> ProbeOutcome:
        result = visit.result
        if isinstance(result, Failure) and result.cause == "robots":
            return "robots"
        if result.gaps:
            return "missing" if result.status in GONE else "unreachable"
        if isinstance(control := self._control, str):
            return control
        if not control.result.is_final:
            return "unreachable"
        if self._is_soft_404(visit, control, item):
            return "soft_404"
        return "found" if self._job.scope.on_site(result.destination) else "external"

    def _is_soft_404(self, visit: Visit, control: Visit, item: Item) -> bool:
        result = visit.result
        landed = without_index_file(result.destination.partition("?")[0])
        dead_ends = (self._root, self._job.session.home or self._root, control.result.url.partition("?")[0])
        if landed in map(without_index_file, dead_ends):
            return True
        if not visit.page:
            return not control.failure and control.result.content_type == result.content_type
        content = Content.of(bounded(visit.page))
        if _SAYS_MISSING.search(f"{content.title} {content.heading}"):
            return True
        if landed != without_index_file(result.asked):  # Sent on, perhaps only to the nearest page there is.
            is_named = any(slug in landed.lower() for slug in item.slugs)
            if not (is_named or item.wording.search(f"{content.title} {content.heading}")):
                return True
        if not control.page:
            return False
        echoed = set(words_in(f"{result.asked} {control.result.asked}".lower()))
        ours, theirs = set(content.words) - echoed, set(Content.of(bounded(control.page)).words) - echoed
        return len(ours & theirs) >= SAME_WORDS * len(ours | theirs)
