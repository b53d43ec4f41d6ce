"""The MCP server, through the SDK's client. It always discovers at the default rate, so that is not timed."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from benchmarks.features.bench import PRODUCT, Bench


@contextmanager
def calling(bench: Bench) -> Iterator[Callable[..., None]]:
    """Yields a function that calls a tool on the session."""
    server = StdioServerParameters(command=PRODUCT[0], args=[*PRODUCT[1:], "mcp"], env=dict(os.environ))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

        def call(tool: str, **arguments: str) -> None:
            result = portal.call(client.call_tool, tool, {"session": bench.session, **arguments})
            assert not result.is_error, result

        yield call


def run(bench: Bench) -> None:
    with calling(bench) as call:
        bench.time("status", partial(call, "session_status"))
        bench.time("blueprint", partial(call, "read_blueprint"))
        bench.time("a page of URLs", partial(call, "list_urls"))
        bench.time("search", partial(call, "search_records", query="about"))
        bench.time("test an extractor", partial(call, "test_extractor", category=bench.category))
        bench.time("report again", partial(call, "read_report"))
