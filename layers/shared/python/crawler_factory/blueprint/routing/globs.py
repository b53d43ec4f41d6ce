"""Patterns as the micromatch globs that Algolia takes, folded into as few as match the same URLs."""

import re
from collections import defaultdict
from collections.abc import Iterable

from crawler_factory.urls import ANY, FILE_TYPES, NUMBER, REST, Pattern, is_language, named, names_in

_SPECIAL = re.compile(r"[\\*?+@!(){}\[\],$^|]")
NAMES_A_GLOB = 200


def escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def globs_of(patterns: Iterable[Pattern]) -> list[str]:
    distinct = list(dict.fromkeys(patterns))
    needed = [
        one for one in distinct if not any(other is not one and other.contains(one) for other in distinct)
    ]
    folded = _fold_names(needed)
    globs, taken = [], set()
    for pattern in folded:
        # /{es,ja}/blog/* and /blog/* become {,/es,/ja}/blog/*.
        optional = next(
            (place for place in range(len(pattern.steps)) if _without(pattern, place) in folded), None
        )
        if optional is not None and _without(pattern, optional) not in taken and pattern not in taken:
            taken |= {pattern, _without(pattern, optional)}
            globs.append(_glob(pattern, optional))
    return sorted([*globs, *(_glob(pattern, None) for pattern in folded if pattern not in taken)])


def _without(pattern: Pattern, place: int) -> Pattern | None:
    names = names_in(pattern.steps[place])
    if not names or not all(map(is_language, names)):
        return None
    return Pattern(pattern.origin, pattern.steps[:place] + pattern.steps[place + 1 :])


def _fold_names(patterns: list[Pattern]) -> list[Pattern]:
    """Patterns that differ in one named step become one."""
    for place in reversed(range(max((len(pattern.steps) for pattern in patterns), default=0))):
        alike: dict[Pattern, list[str]] = defaultdict(list)
        others = []
        for pattern in patterns:
            names = names_in(pattern.steps[place]) if place < len(pattern.steps) else []
            # Inside braces, two dots make a range.
            if names and ".." not in pattern.steps[place] and not all(map(is_language, names)):
                alike[
                    Pattern(pattern.origin, (*pattern.steps[:place], ANY, *pattern.steps[place + 1 :]))
                ] += names
            else:
                others.append(pattern)
        for rest, names in alike.items():
            names = sorted(set(names))
            for start in range(0, len(names), NAMES_A_GLOB):
                step = named(*names[start : start + NAMES_A_GLOB])
                others.append(Pattern(rest.origin, (*rest.steps[:place], step, *rest.steps[place + 1 :])))
        patterns = others
    return patterns


def _glob(pattern: Pattern, optional: int | None) -> str:
    text = escape(pattern.origin)
    for place, step in enumerate(pattern.steps):
        names = [escape(name) for name in names_in(step)]
        if place == optional:
            text += "{," + ",".join(f"/{name}" for name in names) + "}"
        elif names:
            text += f"/{names[0]}" if len(names) == 1 else "/{" + ",".join(names) + "}"
        else:
            text += "/" + ({NUMBER: "+([0-9])", ANY: ANY, REST: REST}.get(step) or f"{escape(step[1:])}*")
    # After a star, micromatch allows a trailing slash by itself.
    return text if text.endswith("*") and not text.endswith("\\*") else text + "{,/}"


def of_documents(glob: str) -> str:
    """Only the documents under a folder, or the crawler would fetch every page there to learn its type."""
    endings = ",".join([*FILE_TYPES, *map(str.upper, FILE_TYPES)])
    return f"{glob}/*.{{{endings}}}{{,\\?*}}" if glob.endswith(REST) else glob


def short_glob(glob: str, origin: str) -> str:
    """Without the origin and the optional slash, and with a long list of names cut."""
    path = glob.replace("\\", "").removeprefix(origin).removesuffix("{,/}").replace("+([0-9])", "<n>") or "/"
    path = path.removesuffix("{,?*}")
    return re.sub(r"\{((?:[^,{}]*,){4})[^{}]*\}", r"{\1…}", path)
