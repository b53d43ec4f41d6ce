"""The one way to a site. Every request, and every redirect, passes robots.txt, the limiter and the guard."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace

from crawler_factory.core.session import Session
from crawler_factory.fetching.ai_use import noting_reservation
from crawler_factory.fetching.browser.installed import find_chromium
from crawler_factory.fetching.copies import Copies
from crawler_factory.fetching.credentials import Credentials
from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.exchange import Ask, Exchanges
from crawler_factory.fetching.guard import Guard
from crawler_factory.fetching.ladder import Ladder, Level, Wanted
from crawler_factory.fetching.limiter import Limiter, Slot
from crawler_factory.fetching.limits import Limits
from crawler_factory.fetching.response import Response
from crawler_factory.fetching.robots import USER_AGENT, Robots, RobotsFile
from crawler_factory.fetching.rules import Rules
from crawler_factory.fetching.wire import Wire
from crawler_factory.storage import SessionStore
from crawler_factory.urls import host_of, normalise, origin_of
lazy from crawler_factory.fetching.browser.browser import Browser

ATTEMPTS = 3
REQUESTS_TO_RENDER = 20
"""A page is given the time that so many would wait for the limiter, on top of its own."""
HEADERS = {
    "User-Agent": USER_AGENT,
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Encoding": "gzip",
}


class Fetcher:
    def __init__(
        self,
        store: SessionStore,
        session: Session,
        *,
        rate: float,
        guard: Guard,
        limiter: Limiter,
        limits: Limits,
        credentials: Credentials,
        chromium: str | None,
        copies: Copies | None = None,
    ) -> None:
        self.limits = limits
        self.credentials = credentials
        self.ladder = Ladder(store, session)
        self.renders = not (session.options.job == "map" and session.options.sitemaps_only)
        self.store = store
        self._copies = copies
        self._guard = guard
        self._limiter = limiter
        self._chromium = chromium
        self._rate = rate
        self._wire = Wire(guard, limits)
        self._rules = Rules(store)
        self._exchanges = Exchanges(self._slot, self.ladder)
        self._browser: Browser | None = None
        self._browser_lock = threading.Lock()
        self._sites_in_browser: frozenset[str] = frozenset()

    def open(
        self,
        url: str,
        limit: int,
        *,
        obey: bool = True,
        attempts: int = ATTEMPTS,
        wanted: Wanted = "guess",
        conditions: Mapping[str, Mapping[str, str]] | None = None,
    ) -> AbstractContextManager[Response]:
        """The answer at the end of `url`'s redirects, whatever its status. Its body comes inflated.

        The owner's credentials are hidden in all of it, and in any error.
        Without `obey`, robots.txt is not asked: that is for the sitemaps that it names.
        """
        return self._follow(url, Ask(wanted if obey else "sitemap", limit, attempts, conditions=conditions))

    def render(self, response: Response, body: bytes) -> str:
        seconds = self.limits.render_seconds + REQUESTS_TO_RENDER * self.interval(origin_of(response.url))
        return self._browser_for(response.url).render(response, body, seconds)

    def robots(self, origin: str) -> Robots:
        if self.ladder.transport == "none":
            return Robots(RobotsFile(url=f"{origin}/robots.txt", status=404))
        return self._rules.of(origin, self._open_robots)

    def interval(self, origin: str) -> float:
        """Seconds between the starts of two requests."""
        return max(1 / self._rate, self._rules.crawl_delay(origin))

    def admit(self, url: str) -> AbstractContextManager[Slot]:
        """Leave for a request that a page in the browser makes."""
        if not (address := normalise(url)):
            raise FetchError("redirect", "it is not a web address")
        is_on_site = any(f".{host_of(address)}".endswith(f".{site}") for site in self._sites_in_browser)
        # An interstitial in front of robots.txt cannot wait for the rules that it is hiding.
        if is_on_site and not self._rules.is_being_fetched(origin_of(address)):
            self._obey(address)
        return self._slot(address)

    def close(self) -> None:
        self._wire.close()
        if self._browser:
            self._browser.close()
            self._browser = None

    def _open_robots(self, url: str, in_browser: bool = False) -> AbstractContextManager[Response]:
        return self._follow(url, Ask("robots", self.limits.robots_bytes, ATTEMPTS, in_browser))

    @contextmanager
    def _follow(self, url: str, ask: Ask) -> Iterator[Response]:
        if self.ladder.transport == "none":
            raise FetchError("blocked", "the site refuses us, so only the seed list is used")
        trail: list[str] = []
        cookies: dict[str, dict[str, str]] = {}  # Some sites redirect until their cookie comes back.
        while True:
            jar = cookies.setdefault(origin_of(url), {})
            try:
                if ask.wanted == "page":
                    self._rules.read_again_if_closed(url, self._open_robots)
                if ask.obeys:
                    self._obey(url)
                elif ask.wanted == "sitemap":  # No rule closes it, but the Crawl-delay holds.
                    self._rules.recall(origin_of(url))
                with self._open_one(url, jar, ask) as response:
                    if response.location is None:
                        response.redirected_from = trail
                        if ask.wanted == "page":
                            response = replace(response, chunks=noting_reservation(response, self.store))
                        yield self.credentials.hidden_in_response(response)
                        return
            except FetchError as error:
                error.url = url
                self.credentials.hide_in_error(error)
                raise
            trail.append(url)
            jar.update(response.cookies)
            target = normalise(response.location, url)
            if target is None:
                raise FetchError("redirect", "it redirects to something that is not a web address")
            if len(trail) > self.limits.redirects or trail.count(target) > 1:
                raise FetchError("redirect", "it redirects in a loop")
            url = target

    @contextmanager
    def _open_one(self, url: str, cookies: Mapping[str, str], ask: Ask) -> Iterator[Response]:
        if ask.in_browser or self.ladder.transport == "browser":
            with self._in_browser(url, ask) as response:
                yield response
            return
        copies = None if ask.wanted == "robots" or ask.conditions is not None else self._copies
        copy = copies.earlier(url) if copies else None
        headers = HEADERS | (copy.conditions if copy else dict((ask.conditions or {}).get(url, {})))
        if cookies:
            headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in cookies.items())
        headers = self.credentials.added_to(headers, url)
        with ExitStack() as held:
            try:
                response = held.enter_context(self._exchanges.over(self._wire, url, headers, ask))
            except FetchError as error:
                if not self._calls_for_browser(error, url, ask):
                    raise
                refusal = error
            else:
                response = copies.settle(response, copy) if copies else response
                refusal = response.as_error()
                if not (refusal.is_refusal and self._calls_for_browser(refusal, url, ask)):
                    if response.ok and ask.wanted == "page":
                        self.ladder.note_plain_page(url)
                    yield response
                    return
        with self._trial(url, ask, refusal) as response:
            yield response

    @contextmanager
    def _trial(self, url: str, ask: Ask, refusal: FetchError) -> Iterator[Response]:
        """The session moves to the browser only if the browser is let in."""
        with ExitStack() as held:
            try:
                response = held.enter_context(self._in_browser(url, replace(ask, attempts=1)))
                if response.as_error().is_refusal:
                    raise response.as_error()
            except FetchError as error:
                if error.cause in ("robots", "crawl_delay"):  # The browser was shown rules, so it is in.
                    self.ladder.reach(Level.BROWSER, "browser")
                    raise
                self.ladder.note_failed_trial(ask.wanted)
                lacks_browser = error.cause == "no_browser"
                after = f"no browser could be tried: {error}" if lacks_browser else "a browser did no better"
                raise FetchError(refusal.cause, f"{refusal}, and {after}", refusal.status) from None
            self.ladder.reach(Level.BROWSER, "browser")
            yield response

    def _in_browser(self, url: str, ask: Ask) -> AbstractContextManager[Response]:
        browser = self._browser_for(url)
        if ask.obeys:
            self._rules.read_again_if_refused(origin_of(url), lambda file: self._open_robots(file, True))
            self._obey(url)
        return self._exchanges.in_browser(browser, url, ask)

    def _calls_for_browser(self, error: FetchError, url: str, ask: Ask) -> bool:
        robots_refused = self._rules.was_refused(origin_of(url))
        return self.ladder.calls_for_browser(error, ask.wanted, robots_refused=robots_refused)

    def _browser_for(self, url: str) -> Browser:
        with self._browser_lock:
            self._sites_in_browser |= {host_of(url).removeprefix("www.")}
            if self._browser and not self._browser.is_alive:
                self._browser.close()
                self._browser = None
            if not self._browser:
                path = find_chromium(self._chromium)

                self._browser = Browser(path, self._guard, self.limits, self.credentials, self)
            return self._browser

    def _obey(self, url: str) -> None:
        if not self.robots(origin_of(url)).allows(url):
            raise FetchError("robots", "robots.txt does not allow it")

    def _slot(self, url: str) -> AbstractContextManager[Slot]:
        delay = self._rules.crawl_delay(origin_of(url))
        return self._limiter.slot(host_of(url), 1 / self._rate, delay)
