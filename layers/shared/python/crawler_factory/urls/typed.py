"""An address as people type it."""

import ipaddress
import re
from typing import NamedTuple

from crawler_factory.core.errors import UsageError
from crawler_factory.urls.spelling import host_of, normalise

_SCHEME = re.compile(r"([a-z][a-z0-9+-]*)(?::/+|//)", re.IGNORECASE)
_HOST_NAME = re.compile(r"(?:[a-z0-9_][a-z0-9_-]{0,62}\.)+[a-z][a-z0-9-]{1,62}")
_SINGLE_LABEL = re.compile(r"[a-z0-9][a-z0-9_-]{0,62}")


class TypedAddress(NamedTuple):
    url: str
    scheme_typed: bool

    @property
    def names_a_machine(self) -> bool:
        """Typed as localhost or as an IP address, which nobody does by mistake."""
        return _names_a_machine(host_of(self.url))


def parse_typed(text: str) -> TypedAddress:
    def refuse(why: str) -> UsageError:
        return UsageError(f"{text[:100]!r} is not a web address: {why}. Type one such as example.com/docs.")

    tidy = text.strip().strip("<>\"'“”‘’").strip()
    scheme = _SCHEME.match(tidy)
    if scheme and scheme[1].lower() not in ("http", "https"):
        raise refuse("only http and https can be crawled")
    rest = tidy[scheme.end() :].lstrip() if scheme else tidy.removeprefix("//")
    if "@" in re.split(r"[/?#]", rest)[0]:
        raise UsageError("Leave the user name and password out of the address.")
    url = normalise(f"{scheme[1] if scheme else 'https'}://{rest}")
    if url is None:
        raise refuse("its host name or port is not valid" if rest else "it is empty")
    host = host_of(url)
    if _names_a_machine(host):
        # A development server seldom has a certificate.
        return TypedAddress(url if scheme else normalise(f"http://{rest}") or url, bool(scheme))
    if _HOST_NAME.fullmatch(host) or (scheme and _SINGLE_LABEL.fullmatch(host)):
        return TypedAddress(url, bool(scheme))
    raise refuse("its host name is not valid" if "." in host else "it lacks an ending such as .com")


def _names_a_machine(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return True
