import re
import sys
from pathlib import Path

from benchmarks.handler_imports import build_layers, megabytes, run_as
from crawler_factory.extract.locales import WIDELY_USED, usual_conventions
from infra.layer_builder import LAYERS_OF, ROOT, Layer

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
MOST_MEGABYTES = 225
"""Lambda allows 250, and the rest is for libraries to grow in."""


def test_every_handler_imports_from_its_layers_alone(tmp_path: Path) -> None:
    build_layers(tmp_path, PYTHON)

    for name, layers in LAYERS_OF.items():
        assert sum(megabytes(tmp_path / layer) for layer in layers) < MOST_MEGABYTES
        code = f"import functions.{name}.handler, crawler_factory; print(crawler_factory.__file__)"
        assert run_as(name, code, tmp_path, PYTHON).startswith(str(tmp_path))

    # Steps import these late, so importing the handler does not show that they are there.
    late = (
        "import crawler_factory.discovery.walk.links, crawler_factory.discovery.walk.survey;"
        "import crawler_factory.crawl.shard_rows, crawler_factory.crawl.starting; print('found')"
    )
    assert run_as("walker", late, tmp_path, PYTHON) == "found\n"
    v8 = "from py_mini_racer import MiniRacer\nwith MiniRacer() as v8: print(v8.eval('6 * 7'))"
    assert run_as("classify", v8, tmp_path, PYTHON) == "42\n"

    # These are trimmed.
    trimmed = (
        "import algoliasearch.search.client, babel.numbers, rapidfuzz.process\n"
        "from crawler_factory.extract.locales import WIDELY_USED, usual_conventions\n"
        "conventions = [usual_conventions(tag) for tag in WIDELY_USED]\n"
        "print(ascii(conventions), babel.numbers.get_currency_precision('KWD'))"
    )
    conventions = [usual_conventions(tag) for tag in WIDELY_USED]
    assert run_as("build", trimmed, tmp_path, PYTHON) == f"{conventions!a} 3\n"

    source = ROOT / "layers/shared/python/crawler_factory"
    services = {
        name
        for path in source.rglob("*.py")
        for name in re.findall(r'\.client\("([\w-]+)"', path.read_text())
    }
    clients = f"import boto3; print(len([boto3.client(name, 'us-east-1') for name in {services}]))"
    assert run_as("api", clients, tmp_path, PYTHON) == "6\n"
    built = tmp_path / Layer.PACKAGE / "python/crawler_factory"
    data = [path.relative_to(source) for kind in ("toml", "json", "gz") for path in source.rglob(f"*.{kind}")]
    assert [path for path in data if "node_modules" not in path.parts and not (built / path).exists()] == []
    assert list(built.glob("sandbox/bundle/*.js"))
    assert list(built.glob("job/__pycache__/job.*.pyc"))
