"""Each command as a whole process."""

from functools import partial

from benchmarks.features.bench import Bench
from benchmarks.features.command_line import ANY_SIZE, call
from benchmarks.features.whole_crawl.queries import Queries
from crawler_factory.services.exporting import WRITERS


def run(bench: Bench, queries: Queries) -> None:
    session, folder = bench.session, bench.folder
    push = ("push", session, "--yes", "--plan", "premium")
    once = {
        "crawl": ("crawl", session),
        "crawl again": ("crawl", session),
        "the first search": ("search", session, queries.title),
        "check": ("check", session),
        **{
            f"export as {kind}": ("export", session, "--format", kind, "--to", folder / kind)
            for kind in WRITERS
        },
        "push": push,
        "push, with nothing changed": push,
    }
    for feature, arguments in once.items():
        bench.time_with_memory(feature, partial(call, *arguments))
    call("build", session, "--dry-run", "--out", folder / "configs", *ANY_SIZE)
    config, imports = min((folder / "configs").glob("*.js")), iter("abc")
    for feature, query in queries.by_feature().items():
        bench.time(feature, partial(call, "search", session, query))
    bench.time("review export", partial(call, "review", session, "export", folder / "site"))
    bench.time("apply --dry-run", partial(call, "apply", folder / "site", "--dry-run", "--json"))
    bench.time("import", lambda: call("import", config, "--to", folder / f"import-{next(imports)}"))
    bench.time_with_memory("check --fix", partial(call, "check", session, "--fix"))
