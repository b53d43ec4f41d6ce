"""The limits on one response. There is none on the number of URLs or on depth."""

from dataclasses import dataclass

MB = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    page_bytes: int = 10 * MB
    """The largest page that Algolia's crawler reads."""
    sitemap_bytes: int = 512 * MB
    """Inflated; ten times what the protocol allows."""
    robots_bytes: int = 2 * MB
    """RFC 9309 asks for at least 500 KiB."""
    resource_bytes: int = 20 * MB
    """A script or data that a page in the browser loads."""
    redirects: int = 10
    connect_seconds: float = 8
    silence_seconds: float = 20
    min_bytes_a_second: int = 2048
    response_seconds: float = 300
    render_seconds: float = 20
    interstitial_seconds: float = 10
    pause_seconds: float = 1
    """The middle of the first pause after a 429, which is jittered from half of this to twice it."""
    longest_wait_seconds: float = 120
    """A longer Retry-After or Crawl-delay is honoured by giving up for now."""
