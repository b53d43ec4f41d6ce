"""What `warm_commands` loads once. Nothing here may read the environment, which differs by command."""

import gc
from importlib import import_module
from pkgutil import walk_packages

import algoliasearch.search.client  # noqa: F401

import crawler_factory
from crawler_factory.core.model import Model

NOT_LOADED = {
    "__main__",
    "aws",
    "worker",
    "document_worker",
    "mcp",
    "browser",
    "dynamodb",
    "s3",
    "meaning",
    "encoder",
}

for module in walk_packages(crawler_factory.__path__, "crawler_factory."):
    if not NOT_LOADED.intersection(module.name.split(".")):
        import_module(module.name)


def _build(model):
    for each in model.__subclasses__():
        each.model_rebuild()
        _build(each)


_build(Model)
gc.freeze()
