"""Makes a package's surface lazy, so that `--help` and the walker Lambda load only what they use."""

import ast
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path


def lazy_exports(package: str) -> Callable[[str], object]:
    """A module `__getattr__` that carries out the package's `if TYPE_CHECKING:` imports on first use."""

    def load(name: str) -> object:
        home = _homes(package).get(name)
        if home is None:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(home, package), name)

    return load


@cache
def _homes(package: str) -> dict[str, str]:
    """By exported name, the module that defines it."""
    source = Path(sys.modules[package].__file__ or "").read_text("utf-8")
    homes: dict[str, str] = {}
    for block in ast.parse(source).body:
        if isinstance(block, ast.If):
            for statement in block.body:
                if isinstance(statement, ast.ImportFrom):
                    module = "." * statement.level + (statement.module or "")
                    homes |= {alias.name: module for alias in statement.names}
    return homes
