"""The path tree: folders keep their names, and ids, dates and slugs become wildcards."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator

from crawler_factory.core.model import Model
from crawler_factory.core.session import Area
from crawler_factory.urls import (
    ANY,
    INDEX_NAME,
    NUMBER,
    Pattern,
    is_hidden,
    is_language,
    named,
    segments_of,
    starting,
    step_matches,
    step_regex,
)

PATHS_A_FOLDER = 3
"""A name with fewer paths through it is a slug, except at the top."""
TOP_FOLDERS = 100
MOST_SECTIONS = 400
PATHS_A_SECTION = 8
FOLDERS = 24
"""More like-sized folders side by side are values, such as brands or authors."""
TELLING_NAMES = 40
DEPTH = 24

Path = tuple[str, ...]
# A query counts up to its first value that is no plain word: index.php?view=article&id=
_PREFIX = re.compile(r"[^?]*\?(?:[^=&]*=[A-Za-z_.]{1,24}&){0,3}[^=&]*=?(?:[\w%]+:)?|[\w%]+:")
_SHORT_PREFIX = re.compile(r"[^?]*\?[^=&]*=?(?:[\w%]+:)?|[\w%]+:")
_INDEX_SERIES = re.compile("genindex-")  # Sphinx writes one for each letter.


class Node(Model):
    children: dict[str, Node] = {}
    """By step. A segment goes down the first that it matches, in the order of `branches`."""

    def branches(self) -> list[tuple[str, Node]]:
        return sorted(
            self.children.items(), key=lambda child: ("=^#*".index(child[0][0]), -len(child[0]), child[0])
        )

    def step_for(self, segment: str) -> str | None:
        if named(segment) in self.children:
            return named(segment)
        return next(
            (step for step, _ in self.branches() if step[0] != "=" and step_matches(step, segment)), None
        )

    def grow(self, paths: Iterable[Path], telling: Container[str] = (), depth: int = 0) -> None:
        """Add branches for the paths that have none. Those that had one keep it."""
        by_name: dict[str, list[Path]] = defaultdict(list)
        for path in paths:
            if path and depth < DEPTH:
                by_name[path[0]].append(path[1:])
        steps = {name: self.step_for(name) for name in by_name} if self.children else dict.fromkeys(by_name)
        steps |= _new_steps({name: by_name[name] for name in by_name if not steps[name]}, telling, depth)
        onward: dict[str, list[Path]] = defaultdict(list)
        for name, rests in by_name.items():
            onward[steps[name] or ANY] += rests
        for step, rests in onward.items():
            self.children.setdefault(step, Node()).grow(rests, telling, depth + 1)

    def walk(self, steps: Path = ()) -> Iterator[tuple[Path, Node]]:
        yield steps, self
        for step, child in self.branches():
            yield from child.walk((*steps, step))

    def regex(self) -> str:
        """Ends in one empty group for each node, in the order of `walk`, or matches the rest and no group."""
        return (
            "(?:/?$()|"
            + "".join(f"{step_regex(step)}{child.regex()}|" for step, child in self.branches())
            + ")"
        )


def _is_telling(name: str, telling: Container[str]) -> bool:
    stem = name.lower().partition(".")[0]
    return stem in telling or bool(INDEX_NAME.fullmatch(stem) and not _INDEX_SERIES.match(name))


def _new_steps(by_name: dict[str, list[Path]], telling: Container[str], depth: int) -> dict[str, str]:
    total = sum(map(len, by_name.values()))
    words = {name: rests for name, rests in by_name.items() if not name.isdigit() and "?" not in name}
    folders = [
        name for name, rests in words.items() if len(rests) >= PATHS_A_FOLDER or (not depth and any(rests))
    ]
    folders.sort(key=lambda name: (-len(words[name]), name))
    if len(folders) > (FOLDERS if depth else TOP_FOLDERS):
        typical = len(words[folders[len(folders) // 2]])
        stands_out = max(4 * typical, total // 100 if depth else 0)
        if not depth:  # At the top, any folder of some size may be a section with a type of its own.
            stands_out = min(stands_out, PATHS_A_SECTION)
        folders = [
            name
            for name in folders[: MOST_SECTIONS if not depth else TOP_FOLDERS]
            if len(words[name]) >= stands_out
        ]
    telling_names = sorted(name for name in words if _is_telling(name, telling))
    steps = {
        name: named(name) for name in [*folders, *telling_names[:TELLING_NAMES], *filter(is_hidden, by_name)]
    }
    steps |= {name: NUMBER for name in by_name if name.isdigit()}
    prefixed = _by_prefix([name for name in by_name if name not in steps])
    for prefix in sorted(prefixed, key=lambda prefix: -len(prefixed[prefix]))[:FOLDERS]:
        if len(prefixed[prefix]) >= PATHS_A_FOLDER or len(prefixed) <= FOLDERS:
            steps |= dict.fromkeys(prefixed[prefix], starting(prefix))
    return steps


def _by_prefix(names: list[str]) -> dict[str, list[str]]:
    """The longer prefix, where enough names share it for it to be a kind of page and not a page's name."""
    longer = {
        name: start[0] for name in names if ("?" in name or ":" in name) and (start := _PREFIX.match(name))
    }
    counts = Counter(longer.values())
    prefixed: dict[str, list[str]] = defaultdict(list)
    for name in names:
        if name in longer and counts[longer[name]] >= PATHS_A_FOLDER:
            prefixed[longer[name]].append(name)
        elif start := (name in longer and _SHORT_PREFIX.match(name)) or _INDEX_SERIES.match(name):
            prefixed[start[0]].append(name)
    return prefixed


class PathTree(Model):
    """One area's tree, with the languages lifted out of it."""

    area: Area
    languages: list[str] = []
    root: Node = Node()

    @classmethod
    def of(cls, area: Area, urls: list[str], telling: Container[str]) -> PathTree:
        heads = {path[0] for url in urls if len(path := segments_of(url, area.root)) > 1}
        tree = cls(area=area, languages=sorted(filter(is_language, heads)))
        tree.grow(urls, telling)
        return tree

    def grow(self, urls: Iterable[str], telling: Container[str] = ()) -> None:
        self.root.grow(dict.fromkeys(map(self.path_of, urls)), telling)

    def path_of(self, url: str) -> Path:
        """What a page's translations have in common."""
        segments = segments_of(url, self.area.root)
        return tuple(segments[1:] if segments and segments[0] in self.languages else segments)

    def sorter(self) -> Callable[[list[str]], tuple[dict[Path, list[str]], list[str]]]:
        """A function that sorts URLs by node, and sets aside those that go where the tree does not."""
        nodes = [steps for steps, _ in self.root.walk()]
        language = f"(?:{step_regex(named(*self.languages))})?+" if self.languages else ""
        match, start = re.compile(language + self.root.regex()).match, len(self.area.root)

        def sort(urls: list[str]) -> tuple[dict[Path, list[str]], list[str]]:
            by_group: dict[int | None, list[str]] = defaultdict(list)
            for url in urls:
                by_group[match(url, start).lastindex].append(url)  # type: ignore[union-attr]
            return {nodes[group - 1]: same for group, same in by_group.items() if group}, by_group[None]

        return sort

    def patterns(self, steps: Path) -> tuple[Pattern | None, Pattern]:
        """For the pages at `steps`: those under a language, if there are any, and those under none."""
        top = Pattern(self.area.origin, tuple(map(named, segments_of(self.area.root, self.area.origin))))
        return top.then(named(*self.languages), *steps) if self.languages else None, top.then(*steps)
