"""What a crawl will come to, from our own crawl or the sampled pages, set against the user's plan."""

from collections.abc import Callable
from statistics import mean

from crawler_factory.algolia.config import Crawler
from crawler_factory.algolia.findings import BuildFinding
from crawler_factory.algolia.plans import PLANS, RUNS_A_MONTH, SCHEDULE_HOURS
from crawler_factory.blueprint import Category, Group
from crawler_factory.core.model import Model
from crawler_factory.core.wording import counted

UNTESTED_PAGE_BYTES = 5000
WORTH_SAVING = 200
"""URLs a run."""
RENDERING_SECONDS = 3
"""A guess at how long a rendered page holds one of a crawler's slots."""


class CrawlForecast(Model):
    crawler: str
    urls: int
    records: int
    bytes: int
    hours: float
    fetched: int
    """URLs in one run, each of which is billed, whether or not it gives a record."""

    @classmethod
    def of(
        cls, crawler: Crawler, category: Category, visited: int, counted_for: Callable[[Group], float | None]
    ) -> CrawlForecast:
        """`counted_for` gives a group's records a page, if a crawl has counted them."""
        records = size = 0.0
        for group in category.groups:
            pages = crawler.url_count * group.url_count / max(1, category.url_count)
            sampled = mean([page.record_count for page in group.trial.pages] or [1])
            sampled_bytes = mean([page.bytes for page in group.trial.pages] or [UNTESTED_PAGE_BYTES])
            own_records = pages * (counted_for(group) or sampled)
            records += own_records
            size += own_records * sampled_bytes / (sampled or 1)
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
            fetched=visited,
            hours=round(seconds / 3600, 3),
        )


class Forecast(Model):
    plan: str
    schedule: str
    crawls: list[CrawlForecast]
    one_crawler: bool = False
    fetched_by_one: int = 0
    """URLs in a run, if one crawler fills all the indices."""

    @property
    def indices(self) -> int:
        """A running crawl has a temporary copy of each of its indices."""
        return 2 * len(self.crawls) if self.one_crawler else len(self.crawls) + bool(self.crawls)

    @property
    def peak_records(self) -> int:
        """With those of the temporary indices. A site's crawlers start on different days."""
        records = [crawl.records for crawl in self.crawls]
        return sum(records) + (sum(records) if self.one_crawler else max(records, default=0))

    @property
    def fetched(self) -> int:
        return self.fetched_by_one if self.one_crawler else sum(crawl.fetched for crawl in self.crawls)

    @property
    def fetched_a_month(self) -> int:
        return self.fetched * RUNS_A_MONTH[self.schedule]

    def schedule_that_fits(self) -> str:
        allowed, longest = PLANS[self.plan].crawls, max((crawl.hours for crawl in self.crawls), default=0)
        is_weekly = (not allowed or self.fetched * RUNS_A_MONTH["weekly"] <= allowed) and longest <= 7 * 24
        return "weekly" if is_weekly else "monthly"

    def in_words(self) -> list[str]:
        plan = PLANS[self.plan]
        lines = [
            f"{crawl.crawler}: {counted(crawl.urls, 'URL')}, about {counted(crawl.records, 'record')}, "
            f"{_size(crawl.bytes)}, {_time(crawl.hours)}"
            for crawl in self.crawls
        ]
        return [
            *lines,
            f"Indices: {self.indices} of the {plan.indices} on the {self.plan} plan, with temporary ones",
            f"Records: about {self.peak_records:,}{_of(plan.records)}, with those of temporary indices",
            (
                f"Crawled URLs: up to {self.fetched_a_month:,}{_of(plan.crawls)} "
                f"a month, on the schedule {self.schedule}"
            ),
        ]

    def findings(self) -> list[BuildFinding]:
        found = [
            BuildFinding(level="blocker", kind=kind, message=message)
            for kind, message in self._problems().items()
        ]
        plan = PLANS[self.plan]
        if not plan.blocks and plan.records and self.peak_records > plan.records:
            message = (
                f"Records past the plan's {plan.records:,} are billed, and "
                f"there will be about {self.peak_records:,}."
            )
            found.append(BuildFinding(level="warning", kind="records", message=message))
        if self.fetched - self.fetched_by_one >= max(WORTH_SAVING, self.fetched_by_one):
            message = (
                f"These crawlers fetch {self.fetched:,} URLs a run, as several read the same pages. "
                f"One crawler for all the indices would fetch {self.fetched_by_one:,}."
            )
            found.append(BuildFinding(level="warning", kind="one_crawler", message=message))
        return found

    def _problems(self) -> dict[str, str]:
        plan, between = PLANS[self.plan], SCHEDULE_HOURS[self.schedule]
        problems, cure = {}, "Exclude or merge categories, or name another plan."
        if self.indices > plan.indices:
            problems["indices"] = (
                f"{self.indices} indices are needed, and the plan has {plan.indices}. {cure}"
            )
        blocked = "Past that, Algolia blocks the application."
        if plan.blocks and plan.records and self.peak_records > plan.records:
            problems["records"] = (
                f"About {self.peak_records:,} records are needed, and the plan "
                f"has {plan.records:,}. {blocked} {cure}"
            )
        if plan.blocks and plan.crawls and self.fetched_a_month > plan.crawls:
            problems["crawls"] = (
                f"Up to {self.fetched_a_month:,} URLs would be crawled in a month, "
                f"and the plan has {plan.crawls:,}. {blocked} "
                "Choose a rarer schedule, one crawler or another plan, or push a local crawl instead."
            )
        if plan.total_bytes and (size := sum(crawl.bytes for crawl in self.crawls)) > plan.total_bytes:
            problems["size"] = (
                f"{_size(size)} of records is over the plan's {_size(plan.total_bytes)}. {cure}"
            )
        longest = max(self.crawls, key=lambda crawl: crawl.hours, default=None)
        if between and longest and longest.hours > between:
            takes = f"{longest.crawler} takes {_time(longest.hours)}"
            problems["schedule"] = f"{takes}, too long for a {self.schedule} schedule. Choose a rarer one."
        return problems


def _of(allowed: int | None) -> str:
    return f" of {allowed:,}" if allowed else ""


def _size(size: int) -> str:
    unit, name = next(
        pair for pair in ((10**9, "GB"), (10**6, "MB"), (1000, "KB")) if size >= pair[0] or pair[0] == 1000
    )
    return f"{size / unit:.1f} {name}"


def _time(hours: float) -> str:
    return f"{hours:.1f} h" if hours >= 1 else f"{max(1, round(hours * 60))} min"
