"""A URL pattern, simple enough that we can tell exactly whether two overlap."""

import re
from typing import NamedTuple

ANY = "*"
NUMBER = "#"
REST = "**"
"""Any number of further segments, or none. Only ever the last step."""


def named(*names: str) -> str:
    """The step for one of these segments. No normalised URL holds a `|`."""
    return "=" + "|".join(names)


def starting(prefix: str) -> str:
    return f"^{prefix}"


def names_in(step: str) -> list[str]:
    return step[1:].split("|") if step[0] == "=" else []


def segments_of(url: str, root: str) -> list[str]:
    """As a glob sees them: the query is part of the last, and a trailing slash makes none."""
    return url[len(root) :].removesuffix("/").split("/")[1:]


def is_hidden(segment: str) -> bool:
    """No wildcard of a glob matches a name that starts with a dot, as /wiki/.NET does, or an empty one."""
    return segment[:1] in ("", ".")


def step_matches(step: str, segment: str) -> bool:
    if step[0] == "=":
        return segment in names_in(step)
    if step[0] == "^":
        return segment.startswith(step[1:])
    return segment.isdigit() if step == NUMBER else not is_hidden(segment)


def step_regex(step: str) -> str:
    if step[0] == "=":
        return f"/(?:{'|'.join(map(re.escape, names_in(step)))})(?![^/])"
    if step[0] == "^":
        return f"/{re.escape(step[1:])}[^/]*+"
    return {NUMBER: r"/\d++(?![^/])", ANY: "/[^/.][^/]*+", REST: "(?:/[^/.][^/]*+)*+"}[step]


class Pattern(NamedTuple):
    origin: str
    steps: tuple[str, ...]

    @property
    def regex(self) -> str:
        return re.escape(self.origin) + "".join(map(step_regex, self.steps)) + "/?"

    def then(self, *steps: str) -> Pattern:
        return Pattern(self.origin, self.steps + steps)

    def overlaps(self, other: Pattern) -> bool:
        if self.origin != other.origin:
            return False
        for mine, theirs in zip((*self.steps, None), (*other.steps, None), strict=False):
            if REST in (mine, theirs):
                return True
            if mine is None or theirs is None:
                return mine == theirs
            if not _steps_overlap(mine, theirs):
                return False
        return False

    def shared_with(self, other: Pattern) -> Pattern | None:
        """What both match."""
        if not self.overlaps(other):
            return None
        steps: list[str] = []
        for place, (mine, theirs) in enumerate(zip((*self.steps, None), (*other.steps, None), strict=False)):
            if REST in (mine, theirs) or mine is None or theirs is None:
                return Pattern(self.origin, (*steps, *(other if mine == REST else self).steps[place:]))
            narrow, wide = sorted((mine, theirs), key=lambda step: ("=^#*".index(step[0]), -len(step)))
            names = [name for name in names_in(narrow) if step_matches(wide, name)]
            steps.append(named(*names) if names else narrow)
        return None

    def contains(self, other: Pattern) -> bool:
        if self.origin != other.origin:
            return False
        for mine, theirs in zip((*self.steps, None), (*other.steps, None), strict=False):
            if mine == REST:
                return not any(
                    step[0] in "=^" and any(map(is_hidden, step[1:].split("|"))) for step in other.steps
                )
            if mine is None or theirs in (None, REST):
                return mine == theirs
            names = names_in(theirs)
            if not (mine in (ANY, theirs) or (names and all(step_matches(mine, name) for name in names))):
                return False
        return False


def _steps_overlap(one: str, other: str) -> bool:
    for step, against in ((one, other), (other, one)):
        if step[0] == "=":
            return any(step_matches(against, name) for name in names_in(step))
        if step[0] == "^" and against != ANY and step_matches(against, step[1:]):
            return True
    return ANY in (one, other) or one == other
