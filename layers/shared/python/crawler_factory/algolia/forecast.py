"""What a crawl will come to, from the sampled pages, set against the user's plan."""

from statistics import mean

from crawler_factory.algolia.config import Crawler
from crawler_factory.algolia.findings import Finding
from crawler_factory.algolia.plans import PLANS, SCHEDULE_HOURS
from crawler_factory.blueprint import Category
from crawler_factory.core.model import Model
from crawler_factory.core.wording import counted

UNTESTED_PAGE_BYTES = 5000
RENDERING_SECONDS = 3
"""A guess at how long a rendered page holds one of a crawler's slots."""


class CrawlForecast(Model):
    crawler: str
    urls: int
    records: int
    bytes: int
    hours: float

    @classmethod
    def of(cls, crawler: Crawler, category: Category, visited: int) -> "CrawlForecast":
        records = size = 0.0
        for group in category.groups:
            pages = crawler.url_count * group.url_count / max(1, category.url_count)
            records += pages * mean([page.record_count for page in group.trial.pages] or [1])
            size += pages * mean([page.bytes for page in group.trial.pages] or [UNTESTED_PAGE_BYTES])
        seconds = (
            visited
            * (RENDERING_SECONDS if crawler.config.render_java_script else 1)
            / crawler.config.rate_limit
        )
        return cls(
            crawler=crawler.name,
            urls=crawler.url_count,
            records=round(records),
            bytes=round(size),
            hours=round(seconds / 3600, 3),
        )


class Forecast(Model):
    plan: str
    schedule: str
    crawls: list[CrawlForecast]

    @property
    def indices(self) -> int:
        """A running crawl has a temporary index too, which may count."""
        return len(self.crawls) + 1 if self.crawls else 0

    def in_words(self) -> list[str]:
        lines = [
            f"{crawl.crawler}: {counted(crawl.urls, 'URL')}, about {counted(crawl.records, 'record')}, "
            f"{_size(crawl.bytes)}, {_time(crawl.hours)}"
            for crawl in self.crawls
        ]
        allowed = f"{PLANS[self.plan].indices} on the {self.plan} plan"
        return [*lines, f"Indices: {self.indices} of the {allowed}, with a temporary one"]

    def findings(self) -> list[Finding]:
        plan, between = PLANS[self.plan], SCHEDULE_HOURS[self.schedule]
        problems, cure = {}, "Exclude or merge categories, or name another plan."
        if self.indices > plan.indices:
            problems["indices"] = (
                f"{self.indices} indices are needed, and the plan has {plan.indices}. {cure}"
            )
        if plan.total_bytes and (size := sum(crawl.bytes for crawl in self.crawls)) > plan.total_bytes:
            problems["size"] = (
                f"{_size(size)} of records is over the plan's {_size(plan.total_bytes)}. {cure}"
            )
        longest = max(self.crawls, key=lambda crawl: crawl.hours, default=None)
        if between and longest and longest.hours > between:
            takes = f"{longest.crawler} takes {_time(longest.hours)}"
            problems["schedule"] = f"{takes}, too long for a {self.schedule} schedule. Choose a rarer one."
        return [Finding(level="blocker", kind=kind, message=message) for kind, message in problems.items()]


def _size(size: int) -> str:
    unit, name = next(
        pair for pair in ((10**9, "GB"), (10**6, "MB"), (1000, "KB")) if size >= pair[0] or pair[0] == 1000
    )
    return f"{size / unit:.1f} {name}"


def _time(hours: float) -> str:
    return f"{hours:.1f} h" if hours >= 1 else f"{max(1, round(hours * 60))} min"
