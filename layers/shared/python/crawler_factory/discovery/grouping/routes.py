"""Writes down which URLs each group has, in as few routes as will also hold for tomorrow's pages."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from crawler_factory.blueprint import Route
from crawler_factory.core.gap import Gap
from crawler_factory.discovery.grouping.subclusters import Subcluster
from crawler_factory.discovery.inventory.tree import Node, Path, PathTree
from crawler_factory.urls import ANY, REST, is_hidden, is_language, is_version, named, names_in

NODES_FOR_A_CATCH_ALL = 3
"""A group at this many nodes of a folder gets the whole folder, less what others have in it."""
SHARE_OF_THE_SITE = 0.8
"""It takes this much more to be given the whole site."""


@dataclass
class _Rule:
    steps: Path
    group: str
    selector: str | None = None
    families: list[str] = field(default_factory=list)


def settle_rivals(subclusters: list[Subcluster]) -> list[Gap]:
    """Where types subcluster a node, each must be told apart by a selector or a list, or give way."""
    gaps = []
    for main, *rivals in _by_node(subclusters).values():
        for rival in rivals:
            if rival.content_type == main.content_type:
                continue
            others = [other for other in (main, *rivals) if other.content_type != rival.content_type]
            rival.selector = _telling_mark(rival, others)
            if not rival.selector and (rival.is_minority or rival.whole is None):
                gaps.append(
                    Gap(
                        kind="mixed",
                        about=rival.content_type,
                        detail=main.content_type,
                        url=next((s.url for s in rival.samples), None),
                        count=rival.count,
                    )
                )
                rival.content_type, rival.samples = main.content_type, []
                rival.confidence, rival.is_kept = 0, main.is_kept
    return gaps


def _by_node(subclusters: list[Subcluster]) -> dict[tuple[int, Path], list[Subcluster]]:
    nodes = defaultdict(list)
    for subcluster in sorted(subclusters, key=lambda subcluster: (subcluster.is_minority, -subcluster.count)):
        if not subcluster.is_single:
            nodes[subcluster.tree, subcluster.steps].append(subcluster)
    return nodes


def _telling_mark(subcluster: Subcluster, others: list[Subcluster]) -> str | None:
    theirs = [sample.marks for other in others for sample in other.samples]
    if len(subcluster.samples) < 2 or len(theirs) < 2:
        return None
    marks = frozenset.intersection(*(sample.marks for sample in subcluster.samples)).difference(*theirs)
    return min(marks, key=lambda mark: (not mark.startswith("body."), len(mark), mark), default=None)


def routes_of(trees: list[PathTree], groups: dict[str, list[Subcluster]]) -> list[Route]:
    owner = {id(subcluster): name for name, subclusters in groups.items() for subcluster in subclusters}
    subclusters = [subcluster for same in groups.values() for subcluster in same]
    routes: list[Route] = []
    # An area inside another comes first.
    for index, tree in sorted(enumerate(trees), key=lambda pair: -len(pair[1].area.root)):
        own = [subcluster for subcluster in subclusters if subcluster.tree == index]
        rules = _named_together([_Rule(each.steps, owner[id(each)]) for each in own if each.is_single])
        at_node: dict[Path, list[_Rule]] = {}
        sizes: dict[Path, Counter[str]] = {}
        for (_, steps), (main, *rivals) in _by_node(own).items():
            told = [
                _Rule(steps, owner[id(r)], r.selector, [] if r.is_minority else [r.family])
                for r in rivals
                if r.selector
            ]
            rest = "!" + ", ".join(sorted({rule.selector or "" for rule in told})) if told else None
            at_node[steps] = [*_one_each(told), _Rule(steps, owner[id(main)], rest)]
            sizes[steps] = Counter({owner[id(main)]: main.count})
            for rival in rivals:
                if not rival.selector and owner[id(rival)] != owner[id(main)]:
                    rules += [_Rule(tuple(map(named, path)), owner[id(rival)]) for path in rival.whole or ()]
        rules += _Pruner(at_node, sizes, is_subtree=bool(tree.area.path)).rules(tree.root, (), None)
        plain = [
            subcluster
            for subcluster in own
            if subcluster.content_type == "marketing" and len(subcluster.steps) == 1
        ]
        if plain and not any(rule.steps in ((ANY,), (REST,)) for rule in rules):
            rules.append(_Rule((ANY,), owner[id(plain[0])]))  # For tomorrow's page beside /about.
        for variant in (0, 1):  # All that are under a language come first, as in the tree.
            for rule in rules:
                if pattern := tree.patterns(rule.steps)[variant]:
                    routes.append(
                        Route(
                            pattern=pattern, group=rule.group, selector=rule.selector, families=rule.families
                        )
                    )
    return routes


def _named_together(singles: list[_Rule]) -> list[_Rule]:
    """One rule for all the pages that a group has been given by name in one folder."""
    names: dict[tuple[Path, str], list[str]] = defaultdict(list)
    rules = []
    for rule in singles:
        # In a glob's braces two dots make a range, and a language's name is folded in another way.
        if rule.steps and ".." not in rule.steps[-1] and not any(map(is_language, names_in(rule.steps[-1]))):
            names[rule.steps[:-1], rule.group] += names_in(rule.steps[-1])
        else:
            rules.append(rule)
    return rules + [_Rule((*folder, named(*sorted(same))), group) for (folder, group), same in names.items()]


def _one_each(rules: list[_Rule]) -> list[_Rule]:
    """One rule for each selector, so that no page is taken twice."""
    merged: dict[str | None, _Rule] = {}
    for rule in rules:
        if (first := merged.setdefault(rule.selector, rule)) is not rule:
            first.families += rule.families
    return list(merged.values())


@dataclass
class _Pruner:
    at_node: dict[Path, list[_Rule]]
    sizes: dict[Path, Counter[str]]
    is_subtree: bool

    def rules(self, node: Node, steps: Path, inherited: str | None) -> list[_Rule]:
        """The rules under a node, less those that a later catch-all for `inherited` makes needless."""
        if steps and any(map(is_hidden, names_in(steps[-1]))):
            inherited = None
        catch_all = self._catch_all(node, steps)
        usual = catch_all or inherited
        below: list[_Rule] = []
        for step, child in reversed(node.branches()):
            # A wildcard's rules would take this branch's URLs too, unless it has rules of its own.
            shadowed = any(not names_in(rule.steps[len(steps)]) for rule in below)
            below = self.rules(child, (*steps, step), None if shadowed else usual) + below
        own = self.at_node.get(steps, [])
        if len(own) == 1 and own[0].group == usual:
            own = []
        return [
            *own,
            *below,
            *([_Rule((*steps, REST), catch_all)] if catch_all and catch_all != inherited else []),
        ]

    def _catch_all(self, node: Node, steps: Path) -> str | None:
        if not all(map(names_in, steps)):
            return None
        held = [self.sizes[path] for path, _ in node.walk(steps) if path in self.sizes]
        urls = sum(held, Counter[str]())
        if not urls:
            return None
        group, count = urls.most_common(1)[0]
        places = [path for path, _ in node.walk(steps) if group in self.sizes.get(path, ())]
        if count >= SHARE_OF_THE_SITE * urls.total() and any(
            is_version(name) for step in node.children for name in names_in(step)
        ):
            return group  # The next version must match too.
        if steps or self.is_subtree:
            return group if len(places) >= NODES_FOR_A_CATCH_ALL else None
        spread = len({path[:1] for path in places}) >= NODES_FOR_A_CATCH_ALL
        return group if spread and count >= SHARE_OF_THE_SITE * urls.total() else None
