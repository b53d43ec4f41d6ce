"""The packaging hook: builds the JavaScript that ships from npm, so that none of it is kept in git."""

import compileall
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "layers/shared/python/crawler_factory"
# Each npm project, what its build writes (relative to it), and where that goes in the package.
PROJECTS = (
    (f"{PACKAGE}/sandbox/js", "../bundle", f"{PACKAGE}/sandbox/bundle"),
    ("dashboard", "dist", f"{PACKAGE}/dashboard_files"),
)


class BuildJavaScript(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name != "wheel":
            return
        if version == "editable":  # pip compiles a wheel's files, but not these.
            compileall.compile_dir(Path(self.root, PACKAGE), quiet=1)
        npm = shutil.which("npm")
        if npm is None:
            raise SystemExit(
                "Building crawler-factory from source needs Node 26 or later, with npm, on PATH. "
                "Install Node and try again, or install a built wheel, which needs none."
            )
        for source, output, target in PROJECTS:
            # Built in a copy, so that node_modules never lands inside the package.
            with tempfile.TemporaryDirectory() as scratch:
                project = Path(scratch, "project")
                shutil.copytree(
                    Path(self.root, source), project, ignore=shutil.ignore_patterns("node_modules")
                )
                install = [npm, "ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"]
                subprocess.run(install, cwd=project, check=True)
                subprocess.run([npm, "run", "build"], cwd=project, check=True)
                shutil.copytree(project / output, Path(self.root, target), dirs_exist_ok=True)
            build_data["artifacts"].append(f"/{target}/")
