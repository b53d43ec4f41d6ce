"""Works out the repair. It changes only the findings, so all that a person has decided stays."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from crawler_factory.blueprint import Blueprint, Category, Group, Relearnt, Route, Router, latest_blueprint
from crawler_factory.check import Mender
from crawler_factory.discovery import site_chrome
from crawler_factory.extract import try_extractor
from crawler_factory.job import Job
from crawler_factory.review import as_learnt, findings_and_decisions, resolve
from crawler_factory.services.drift.fields import earlier_pages, fresh_pages
from crawler_factory.services.drift.mending import mend
from crawler_factory.services.drift.record import Change
from crawler_factory.services.drift.sections import Tally, new_documents, pages_of, sections_of


class Repair:
    def __init__(
        self, baseline: Job, fresh: Job, blueprint: Blueprint, old: Tally, new: Tally, *, complete: bool
    ) -> None:
        self.blueprint = blueprint
        """The repaired one, once `make` has run."""
        self._before, self._job = blueprint, fresh.sibling(blueprint.session)
        self._findings, self._decisions = findings_and_decisions(self._job, blueprint)
        self._ours = self._findings.blueprint
        self._baseline, self._fresh, self._found = baseline, fresh, latest_blueprint(fresh.store)
        self._roots = [area.root for area in fresh.session.scope]
        self._old, self._new, self._complete = old, new, complete

    def make(self, changes: list[Change]) -> list[str]:
        """Returns the diff."""
        broken = dict.fromkeys(change.group for change in changes if change.kind == "field" and change.group)
        lines = [line for id in broken for line in self._relearn(*self._before.owners()[id])]
        for id in dict.fromkeys(each.group for each in changes if each.kind == "check" and each.group):
            lines += self._mend(*self._before.owners()[id])
        added = self._add({change.section for change in changes if change.kind == "new_section"})
        added |= self._add_documents()
        self._ours.sitemaps |= self._found.sitemaps
        self._recount(added)
        if self._complete:
            self._remove()
        sources = {"pages_from": self._fresh.session.id}
        if self._complete:
            sources["inventory_from"] = self._fresh.session.id
            self._findings.splits = {}
        with self._job as once_approved:
            once_approved.session = once_approved.session.model_copy(update=sources)
            self.blueprint = resolve(once_approved, self._findings, self._decisions, self._before)
        lines += _changes_to_groups(self._before, self.blueprint)
        return lines or ["= take the site as it now is for later comparisons"]

    def _relearn(self, category: Category, group: Group) -> Iterator[str]:
        if group.extractor.is_edited:
            yield f"! the extractor {group.id} was edited by hand, so it is left for you to mend"
            return
        old = self._findings.extractor_of(group.id, category.content_type) or as_learnt(group)
        pages = fresh_pages(self._fresh, self._before, group, self._new)
        decided, earlier = (
            self._decisions.fields_of(category.key, group.id),
            earlier_pages(self._baseline, pages),
        )
        mending = mend(group, old, decided, pages, earlier, site_chrome(self._fresh))
        if mending.relearnt:
            # Those learnt for other types are of the old design too.
            self._findings.relearnt[group.id] = {category.content_type: mending.relearnt}
            yield f"~ learn the extractor {group.id} of {category.name} again"
        else:
            yield f"! keep the extractor {group.id} of {category.name}: no better one could be learnt"
        yield from mending.lines

    def _mend(self, category: Category, group: Group) -> Iterator[str]:
        """Its fields still fill, but `check` finds fault with its records."""
        pages = fresh_pages(self._fresh, self._before, group, self._new)
        old = self._findings.extractor_of(group.id, category.content_type) or as_learnt(group)
        if group.extractor.is_edited or not (
            mended := Mender(category, group, self._decisions, pages, {}).mend(old)
        ):
            yield f"! keep the extractor {group.id} of {category.name}: no better one could be learnt"
            return
        extractor, what = mended
        relearnt = Relearnt(
            extractor=extractor,
            samples=[page.url for page in pages],
            trial=try_extractor(extractor, pages),
            held_out=False,
        )
        self._findings.relearnt[group.id] = {category.content_type: relearnt}
        yield f"~ mend the extractor {group.id} of {category.name}. {what.change}"

    def _add(self, sections: set[str | None]) -> set[str]:
        """Takes over the fresh routes that lead to pages which had no place. Returns the new groups' ids."""
        router, stray = Router(self._found.routes), self._new.unmatched - self._old.unmatched
        if not (stray or sections):
            return set()
        to_homeless, to_placed = set(), set()
        for url in chain.from_iterable(urls for urls, _ in pages_of(self._fresh)):
            for route in router.choices(url)[:1]:
                if url in stray or sections.intersection(sections_of([url], self._roots)):
                    to_homeless.add(route.place)
                elif url not in self._new.unmatched:
                    to_placed.add(route.place)
        known = {route.place for route in self._before.routes}
        adopted: dict[str, str] = {}
        first: list[Route] = []
        for route in self._found.routes:
            if route.place not in to_homeless or route.place in known:
                continue
            if route.group not in adopted:
                adopted[route.group] = self._adopt(*self._found.owners()[route.group])
            ours = route.model_copy(update={"group": adopted[route.group]})
            if route.place in to_placed:  # Last, where it cannot take the pages that have a place.
                self._ours.routes.append(ours)
            else:
                first.append(ours)
        self._ours.routes[:0] = first
        return set(adopted.values())

    def _add_documents(self) -> set[str]:
        if not (found := new_documents(self._before, self._found)):
            return set()
        id = self._adopt(found, found.groups[0])
        routes = [route for route in self._found.routes if route.takes == "documents"]
        self._ours.routes += [route.model_copy(update={"group": id}) for route in routes]
        return {id}

    def _adopt(self, found: Category, group: Group) -> str:
        id = group.id
        while id in self._ours.owners() or id in self._before.owners() or id in self._decisions.groups:
            id += f"-v{self._before.version + 1}"
        if not (home := self._ours.with_key(found.key)):
            home = found.model_copy(update={"groups": []})
            self._ours.categories.append(home)
        home.groups.append(group.model_copy(update={"id": id}, deep=True))
        return id

    def _recount(self, added: set[str]) -> None:
        if added:
            counts = Tally(self._fresh, self._ours, self._roots).groups
        else:
            counts = self._by_found_group(self._new)
        for _, group in self._ours.owners().values():
            count = counts[group.id]
            if count > group.url_count or (count and (self._complete or group.id in added)):
                group.url_count = count
        if self._complete:
            self._ours.url_count = self._found.url_count

    def _remove(self) -> None:
        # A group that only a look at the page can tell apart has no count of its own, before or after.
        gone = self._by_found_group(self._old).keys() - self._by_found_group(self._new).keys()
        for category in self._ours.categories:
            category.groups = [group for group in category.groups if group.id not in gone]
        self._ours.categories = [category for category in self._ours.categories if category.groups]
        self._ours.routes = [route for route in self._ours.routes if route.group not in gone]
        self._ours.sitemaps = {family: [] for family in self._ours.sitemaps} | self._found.sitemaps

    def _by_found_group(self, tally: Tally) -> Counter[str]:
        """The parts of a group that a person has split count together."""
        counts: Counter[str] = Counter()
        for id, count in tally.groups.items():
            if count and (group := self._findings.group_behind(id)):
                counts[group.id] += count
        return counts


def _changes_to_groups(before: Blueprint, after: Blueprint) -> Iterator[str]:
    old, new = before.owners(), after.owners()
    for id, (category, group) in new.items():
        if id not in old:
            yield f"+ {group.url_count:,} pages to {category.name}, as the group {id}"
    for id, (category, group) in old.items():
        if id not in new:
            yield f"- the group {id} of {category.name}"
        elif (count := new[id][1].url_count) != group.url_count:
            yield f"~ {id} of {category.name}: {group.url_count:,} pages become {count:,}"
