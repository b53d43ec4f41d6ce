"""Builds the Lambda layers from wheels, without Docker, at the versions in requirements.txt."""

import re
import subprocess
import tempfile
import tomllib
from enum import StrEnum
from pathlib import Path

from uv import find_uv_bin

from infra.layer_trimming import trim

ROOT = Path(__file__).parent.parent
LAMBDA_PYTHON = "3.15"
PLATFORM = "x86_64-manylinux_2_28"


class Layer(StrEnum):
    LIBRARIES = "libraries"
    """What every function needs."""
    EXTRACTION = "extraction"
    """V8, Algolia's client, the locales and the readers of documents, which are most of the weight."""
    PACKAGE = "package"
    """crawler_factory itself, with the sandbox's bundle."""


LAYERS_OF = {
    "probe": (Layer.LIBRARIES, Layer.PACKAGE),
    "walker": (Layer.LIBRARIES, Layer.PACKAGE),
    "classify": tuple(Layer),
    "build": tuple(Layer),
    "api": tuple(Layer),
    "schedule": tuple(Layer),
}
EXTRACTION_LIBRARIES = {
    "algoliasearch",
    "babel",
    "firecrawl-anydoc",
    "markdownify",
    "mini-racer",
    "warcio",
    "price-parser",
    "pypdfium2",
    "rapidfuzz",
    "tomlkit",
}
COMMAND_LINE_LIBRARIES = {"rich", "typer", "uvicorn"}


def build_layer(layer: Layer, into: Path, python: str = LAMBDA_PYTHON) -> None:
    """Fills `into/python`, which Lambda mounts as /opt/python."""
    target = into / "python"
    install = [
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--link-mode=copy",
        f"--target={target}",
        *_for_lambda(python),
    ]
    if layer is Layer.PACKAGE:
        with tempfile.TemporaryDirectory() as wheels:
            _uv("build", "-q", "--wheel", f"--out-dir={wheels}", "--build-constraints=requirements.txt")
            _uv(*install, *map(str, Path(wheels).glob("*.whl")))
        # It names the wheel's temporary path, which would make each build a new layer.
        for origin in target.glob("*.dist-info/direct_url.json"):
            origin.unlink()
            origin.with_name("RECORD").unlink()
            origin.with_name("uv_cache.json").unlink(missing_ok=True)
    else:
        _uv(*install, *sorted(_pins_of(layer, python)))
    trim(target)
    _compile_bytecode(target, python)


def find_python(version: str) -> str:
    """The path of an installed interpreter of that version."""
    return _uv("python", "find", "--no-project", version).strip()


def _pins_of(layer: Layer, python: str) -> set[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = project["dependencies"] + project["optional-dependencies"]["aws"]
    names = {re.split(r"[^\w.-]", requirement)[0] for requirement in declared}
    shared = _resolve(names - EXTRACTION_LIBRARIES - COMMAND_LINE_LIBRARIES, python)
    return shared if layer is Layer.LIBRARIES else _resolve(EXTRACTION_LIBRARIES, python) - shared


def _resolve(names: set[str], python: str) -> set[str]:
    options = ["--constraints=requirements.txt", "--no-header", "--no-annotate", *_for_lambda(python)]
    return set(_uv("pip", "compile", "-", *options, stdin="\n".join(names)).split())


def _for_lambda(python: str) -> list[str]:
    return [f"--python-version={python}", f"--python-platform={PLATFORM}", "--only-binary=:all:"]


def _compile_bytecode(target: Path, python: str) -> None:
    # /opt is read-only, so Lambda would compile at every cold start. Zipping resets files' times,
    # so the bytecode must not be checked against them.
    options = ["-q", "-j0", "--invalidation-mode=unchecked-hash", "-s", str(target), "-p", "/opt/python"]
    subprocess.run([find_python(python), "-m", "compileall", *options, target], check=True)


def _uv(*arguments: str, stdin: str = "") -> str:
    command = [find_uv_bin(), "--no-python-downloads", *arguments]
    return subprocess.run(
        command, cwd=ROOT, input=stdin, stdout=subprocess.PIPE, text=True, check=True
    ).stdout
