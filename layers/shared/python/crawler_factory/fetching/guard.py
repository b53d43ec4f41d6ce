"""The address guard: a site must not be able to make us call a private network."""

import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from crawler_factory.fetching.errors import FetchError

Resolver = Callable[[str], Sequence[str]]

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
# Public by the registry, but Azure answers on it from inside every machine.
_AZURE_HOST = IPv4Address("168.63.129.16")
# Older Pythons count most of this block as public.
_PROTOCOL_ASSIGNMENTS = IPv4Network("192.0.0.0/24")


def system_resolver(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        reserved = address.is_multicast or address == _AZURE_HOST or address in _PROTOCOL_ASSIGNMENTS
        return address.is_global and not reserved
    inner = (
        IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
    )
    return is_public(inner) if inner else address in _GLOBAL_UNICAST and address.is_global


@dataclass(frozen=True)
class Guard:
    trusted_origin: str | None = None
    allowed_networks: tuple[IPv4Network | IPv6Network, ...] = ()
    resolve: Resolver = system_resolver

    def addresses(self, host: str, port: int) -> list[str]:
        """Where `host` may be reached. Connect to these and not to the name, which may resolve anew."""
        try:
            found = list(dict.fromkeys(self.resolve(host)))
        except OSError, UnicodeError:
            raise FetchError("unknown_host", f"the host name {host} is not known") from None
        allowed = found if self._trusts(host, port) else [each for each in found if self._allows(each)]
        if not allowed:
            raise FetchError("private_address", f"{host} is a private address, which is never fetched")
        return allowed

    def _trusts(self, host: str, port: int) -> bool:
        if not self.trusted_origin:
            return False
        trusted = urlsplit(self.trusted_origin)
        return (host, port) == (trusted.hostname, trusted.port or (443 if trusted.scheme == "https" else 80))

    def _allows(self, text: str) -> bool:
        address = ip_address(text)
        return is_public(address) or any(address in network for network in self.allowed_networks)
