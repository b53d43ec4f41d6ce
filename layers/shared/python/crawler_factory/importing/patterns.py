"""DocSearch's configs name URLs by regular expressions, found anywhere in one. The Crawler takes globs."""

import re
from itertools import product

from crawler_factory.blueprint import escape

_VARIABLE = re.compile(r"\(\?P<(\w+)>[^)]*\)")
_TOKEN = re.compile(r"\.\*\??|\.\+\??|\\d|\[[\w-]+\]|\\\W|[^\\\[\](){}|*+?^$]")
_ANYTHING = "{*,*/*,*/**/*}"


def with_variables(url: str, variables: dict[str, list[str]]) -> list[tuple[str, dict[str, str]]]:
    """A URL for each choice of values, with that choice."""
    names = list(dict.fromkeys(_VARIABLE.findall(url)))
    choices = (
        dict(zip(names, values, strict=True)) for values in product(*(variables[name] for name in names))
    )
    return [(_filled(url, choice), choice) for choice in choices]


def _filled(url: str, choice: dict[str, str]) -> str:
    return _VARIABLE.sub(lambda found: str(choice[found[1]]), url)


def globs_for(expression: str) -> list[str] | None:
    """None if globs cannot say it. A bare dot is taken for a dot, as those who write these mean it."""
    body = expression.removeprefix("^").removesuffix("$")
    is_closed, tokens = expression.endswith("$"), _TOKEN.findall(body)
    if "".join(tokens) != body or not body:
        return None
    while tokens[-1:] and tokens[-1].startswith(".*"):
        is_closed, tokens = False, tokens[:-1]
    while tokens[:1] and tokens[0].startswith(".*"):
        tokens = tokens[1:]
    glob = "".join(map(_as_glob, tokens)) if tokens else "*"
    if not glob.startswith(("http:", "https:")):
        glob = f"**{glob}" if glob.startswith("/") else f"**/*{glob}"
    if is_closed:
        return [glob]
    return [f"{glob}**"] if glob.endswith("/") else [f"{glob}*", f"{glob}*/**"]


def _as_glob(token: str) -> str:
    if token.startswith((".*", ".+")):
        return _ANYTHING
    if token == r"\d":
        return "[0-9]"
    return token if token.startswith("[") else escape(token[-1])
