"""Changes in how the site lets a crawler in."""

from collections.abc import Iterator

from crawler_factory.core.gap import Gap
from crawler_factory.fetching import Level, last_saved_robots
from crawler_factory.job import Job
from crawler_factory.services.drift.record import Change

DIRECTIVES = ("allow", "disallow", "crawl-delay")


def rules_in(text: str) -> set[str]:
    """Each rule with its agent, so that comments, order and spacing make no difference."""
    rules: set[str] = set()
    agents: list[str] = []
    naming_agents = False
    for line in text.splitlines():
        name, _, value = (part.strip() for part in line.partition("#")[0].partition(":"))
        if (name := name.lower()) == "user-agent":
            agents = [*(agents if naming_agents else []), value.lower()]
            naming_agents = True
        elif name in DIRECTIVES:
            naming_agents = False
            rules |= {f"{name} {value} for {agent}" for agent in agents if value}
    return rules


def robots_changes(baseline: Job, fresh: Job) -> Iterator[Change]:
    for area in baseline.session.scope:
        old, new = (last_saved_robots(job.store, area.origin) for job in (baseline, fresh))
        if not old or not new or new.was_refused:
            continue
        if new.text.lstrip().startswith("<"):  # A page in the file's place, such as an outage's notice.
            continue
        before, after = rules_in(old.text), rules_in(new.text)
        lines = [f"+ {rule}" for rule in sorted(after - before)] + [
            f"- {rule}" for rule in sorted(before - after)
        ]
        if lines:
            message = f"The rules of {area.origin}/robots.txt have changed: {'; '.join(lines[:5])}."
            yield Change(kind="robots", message=message, examples=lines[:100])


def wall_changes(baseline: Job, fresh: Job, old_gaps: list[Gap], new_gaps: list[Gap]) -> Iterator[Change]:
    was, now = ([gap for gap in gaps if gap.kind == "blocked"] for gaps in (old_gaps, new_gaps))
    climbed = fresh.session.ladder_level > max(baseline.session.ladder_level, Level.THROTTLED)
    if climbed or (now and not was):
        why = fresh.session.error or (now[0].reason if now else "Only a browser is let in.")
        yield Change(kind="waf", message=f"The site has begun to refuse crawlers. {why}")
    elif fresh.session.stage != "done":
        yield Change(kind="unreachable", message=f"The site could not be discovered. {fresh.session.error}")
