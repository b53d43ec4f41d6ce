"""A package is used through the names in its `__init__.py`. import-linter holds the order of the layers."""

import ast
import re
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

import crawler_factory
from crawler_factory.core.gap import Gap
from crawler_factory.core.gap_wording import WORDING, GapKind

PACKAGE = Path(crawler_factory.__file__).parent
WITH_A_SURFACE = sorted(
    file.parent.name for file in PACKAGE.glob("*/__init__.py") if "__all__" in file.read_text()
)


def test_no_module_reaches_into_another_package():
    reaching = []
    for file in PACKAGE.glob("*/**/*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("crawler_factory."):
                _, package, *inside = node.module.split(".")
                is_foreign = package != file.relative_to(PACKAGE).parts[0]
                # A service is a module of functions, and the front ends call those of its parts too.
                if is_foreign and inside and package in WITH_A_SURFACE and package != "services":
                    reaching.append(f"{file.relative_to(PACKAGE)}: {node.module}")
    assert len(WITH_A_SURFACE) > 10
    assert reaching == []


@pytest.mark.parametrize("name", WITH_A_SURFACE)
def test_every_exported_name_loads_and_no_module_hides_it(name):
    package = import_module(f"crawler_factory.{name}")
    assert {path.stem for path in (PACKAGE / name).iterdir()}.isdisjoint(package.__all__)
    for exported in package.__all__:
        getattr(package, exported)


def test_every_kind_of_gap_has_words_for_each_case():
    assert set(WORDING) == set(GapKind.__args__)
    for kind, cases in WORDING.items():
        assert all(Gap(kind=kind, case=case, detail="so").reason for case in cases)


def test_mypy_reads_every_cdk_service_that_the_stack_uses():
    root = Path(__file__).parent.parent
    _, followed = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["mypy"]["overrides"]
    source = "".join(file.read_text() for file in (root / "infra").rglob("*.py"))
    used = {f"aws_cdk.{name}" for name in re.findall(r"aws_cdk(?: import |\.)([a-z_0-9]+)", source)}
    assert used and used <= set(followed["module"])
