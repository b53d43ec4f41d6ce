"""Takes a checklist's item through the three steps, and says which one decided."""

from functools import partial

from crawler_factory.services.report.checklists import Item
from crawler_factory.services.report.manifest import ItemFinding
from crawler_factory.services.report.mentions import Mention
from crawler_factory.services.report.probing import Prober

_OBSTACLES = {
    "robots": "robots.txt bars a likely path.",
    "unreachable": "A likely path could not be read.",
    "out_of_time": "Time ran out before its paths were probed. Ask again to go on.",
}


def finding_of(
    item: Item, listed: str | None, prober: Prober, mention: Mention | None, doubt: str | None
) -> ItemFinding:
    """`doubt` says why the inventory cannot show that anything is absent."""
    finding = partial(ItemFinding, name=item.name)
    if listed:
        return finding(state="found", decided_by="inventory", because="In the inventory.", url=listed)
    probes, url = prober.probe(item)
    finding = partial(finding, probes=probes)
    if url and probes[-1].outcome == "external":
        return finding(state="external", decided_by="probe", because="Leads to another site.", url=url)
    if url:
        return finding(state="found", decided_by="probe", because="Answers at a likely path.", url=url)
    if mention:
        finding = partial(finding, decided_by="text", url=mention.url, quotation=mention.quotation)
        if mention.is_external:
            return finding(state="external", because="A menu links to it on another site.")
        return finding(state="mentioned", because="Named in a page's text.")
    obstacles = [_OBSTACLES[probe.outcome] for probe in probes if probe.outcome in _OBSTACLES]
    if because := next(iter(obstacles), doubt):
        return finding(state="not_assessed", decided_by=None, because=because)
    return finding(
        state="absent", decided_by="text", because="Not in the inventory, the text or its likely paths."
    )
