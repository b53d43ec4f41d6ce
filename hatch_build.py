"""The packaging hook: bundles the sandbox's JavaScript from npm, so that none is kept in git."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SANDBOX = "layers/shared/python/crawler_factory/sandbox"


class BundleSandbox(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name != "wheel":
            return
        npm = shutil.which("npm")
        if npm is None:
            raise SystemExit(
                "Building crawler-factory from source needs Node 20 or later, with npm, on PATH. "
                "Install Node and try again, or install a built wheel, which needs none."
            )
        sandbox = Path(self.root, SANDBOX)
        # Built in a copy, so that node_modules never lands inside the package.
        with tempfile.TemporaryDirectory() as scratch:
            project = Path(scratch, "js")
            shutil.copytree(sandbox / "js", project, ignore=shutil.ignore_patterns("node_modules"))
            install = [npm, "ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"]
            subprocess.run(install, cwd=project, check=True)
            subprocess.run([npm, "run", "build"], cwd=project, check=True)
            shutil.copytree(Path(scratch, "bundle"), sandbox / "bundle", dirs_exist_ok=True)
        build_data["artifacts"].append(f"/{SANDBOX}/bundle/*")
