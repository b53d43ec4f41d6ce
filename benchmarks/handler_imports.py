"""The size of each Lambda layer, and the time to import each handler from its layers alone.

Run from the repository's root: python -m benchmarks.handler_imports
"""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

from infra.layer_builder import LAMBDA_PYTHON, LAYERS_OF, ROOT, Layer, build_layer, find_python

RUNS = 7
TIMED_IMPORT = """
import time
start = time.process_time()
from functions.{name}.handler import handler
print(time.process_time() - start)
"""


def build_layers(folder: Path, python: str) -> None:
    for layer in Layer:
        build_layer(layer, folder / layer, python)


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def run_as(name: str, code: str, layers: Path, python: str) -> str:
    """Runs code that can import only the standard library, the handlers, and this function's layers."""
    paths = [str(ROOT), *(str(layers / layer / "python") for layer in LAYERS_OF[name])]
    command = [find_python(python), "-I", "-S", "-B", "-c", f"import sys; sys.path[:0] = {paths!r}\n{code}"]
    environment = {
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "testing",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "CRAWLER_FACTORY_HOME": str(layers / "home"),
        "LAMBDA_TASK_ROOT": str(ROOT),  # Powertools loads X-Ray only where this is set.
    }
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=LAMBDA_PYTHON)
    python = parser.parse_args().python
    with tempfile.TemporaryDirectory() as scratch:
        layers = Path(scratch)
        build_layers(layers, python)
        sizes = {layer: megabytes(layers / layer) for layer in Layer}
        for layer, size in sizes.items():
            print(f"{layer:<12}{size:5.0f} MB")
        for name, its_layers in LAYERS_OF.items():
            runs = [float(run_as(name, TIMED_IMPORT.format(name=name), layers, python)) for _ in range(RUNS)]
            size = sum(sizes[layer] for layer in its_layers)
            print(f"{name:<12}{size:5.0f} MB{statistics.median(runs) * 1000:7.0f} ms of CPU to import")


if __name__ == "__main__":
    main()
