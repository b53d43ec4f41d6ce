"""One running Chromium. Playwright belongs to one thread, so other threads hand it their calls."""

import asyncio
import os
import signal
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError, Future
from typing import Any

from playwright.async_api import Browser, Error, Playwright, async_playwright

from crawler_factory.fetching.browser.tunnel import Tunnel
from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.robots import USER_AGENT

Event = dict[str, Any]

CALL_SECONDS = 30
_FLAGS = (
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings"),
    # UDP would go round the tunnel.
    *("--disable-quic", "--webrtc-ip-handling-policy=disable_non_proxied_udp"),
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--js-flags=--max-old-space-size=512",
)
# Chromium's helper processes do not start in Lambda.
_LAMBDA_FLAGS = ("--no-zygote", "--single-process", "--disable-gpu")
_INHERITED = ("PATH", "HOME", "TMPDIR", "TZ", "LANG", "LC_", "LD_", "XDG_", "FONTCONFIG_", "SSL_CERT_")
"""The starts of the variables that it is given. The others may hold keys."""


class Chromium:
    """Every request that it makes, and every answer, waits until `on_paused` has dealt with it."""

    def __init__(self, path: str, tunnel: Tunnel, on_paused: Callable[[Event], None]) -> None:
        self._path = path
        self._tunnel = tunnel
        self._on_paused = on_paused
        self._in_lambda = "AWS_LAMBDA_FUNCTION_NAME" in os.environ
        self._is_stuck = False
        self._closing = asyncio.Event()
        started: Future[None] = Future()
        self._thread = threading.Thread(target=asyncio.run, args=(self._live(started),), daemon=True)
        self._thread.start()
        started.result()

    @property
    def is_alive(self) -> bool:
        return self._browser.is_connected() and not self._is_stuck

    def note_stuck_tab(self) -> None:
        """In a single process, one script that never ends holds up every tab."""
        self._is_stuck = self._in_lambda

    def begin[T](self, call: Coroutine[Any, Any, T]) -> Future[T]:
        if self._closing.is_set():
            call.close()
            raise FetchError("broken", "the browser was closed")
        return asyncio.run_coroutine_threadsafe(call, self._loop)

    def run[T](self, call: Coroutine[Any, Any, T], seconds: float = CALL_SECONDS) -> T:
        future = self.begin(call)
        try:
            return future.result(seconds)
        except TimeoutError:
            future.cancel()
            raise FetchError("too_slow", "the answer came too slowly") from None
        except Error, CancelledError:  # Playwright's message may quote the request's headers.
            raise FetchError("broken", "the browser broke off") from None

    def send(self, method: str, seconds: float = CALL_SECONDS, /, **parameters: Any) -> Event:
        return self.run(self.devtools.send(method, parameters), seconds)

    def close(self) -> None:
        if self._is_stuck and self._browser.is_connected():  # Asked to close, it would not answer.
            os.kill(self._pid, signal.SIGKILL)
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(CALL_SECONDS)

    async def _live(self, started: Future[None]) -> None:
        self._loop = asyncio.get_running_loop()
        try:
            server = await self._tunnel.listen()
            async with async_playwright() as playwright:
                self._browser = await self._launch(playwright, server.sockets[0].getsockname()[1])
                await self._prepare()
                started.set_result(None)
                await self._closing.wait()
                await self._browser.close()
            server.close()
        except Exception as error:
            if not started.done():
                said = str(error).partition("\n")[0]
                started.set_exception(FetchError("no_browser", f"{self._path} did not start ({said})"))

    async def _launch(self, playwright: Playwright, port: int) -> Browser:
        async def launch(sandboxed: bool) -> Browser:
            return await playwright.chromium.launch(
                executable_path=self._path,
                args=_FLAGS + _LAMBDA_FLAGS if self._in_lambda else _FLAGS,
                env={name: value for name, value in os.environ.items() if name.startswith(_INHERITED)},
                proxy={"server": f"socks5://127.0.0.1:{port}", "bypass": "<-loopback>"},
                chromium_sandbox=sandboxed,
                timeout=CALL_SECONDS * 1000,
            )

        try:
            return await launch(sandboxed=os.geteuid() != 0 and not self._in_lambda)
        except Error:  # Most containers have no room for Chromium's sandbox.
            return await launch(sandboxed=False)

    async def _prepare(self) -> None:
        # Playwright's own routing sees neither redirects nor every worker. The browser's session does.
        self.devtools = await self._browser.new_browser_cdp_session()
        version = await self.devtools.send("Browser.getVersion")
        if self._in_lambda:
            processes = (await self.devtools.send("SystemInfo.getProcessInfo"))["processInfo"]
            self._pid: int = next(each["id"] for each in processes if each["type"] == "browser")
        self.context = await self._browser.new_context(
            user_agent=f"{version['userAgent']} {USER_AGENT}",
            viewport={"width": 1366, "height": 768},
            locale="en-US",
            service_workers="block",
            accept_downloads=False,
        )
        self.devtools.on("Fetch.requestPaused", self._on_paused)
        stages = [{"requestStage": "Request"}, {"requestStage": "Response"}]
        await self.devtools.send("Fetch.enable", {"patterns": stages})
