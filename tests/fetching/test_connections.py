"""Which connection a request goes over."""

import socket
import threading
from contextlib import closing
from ipaddress import ip_network

import pytest

from crawler_factory.fetching.guard import Guard
from crawler_factory.fetching.limits import Limits
from crawler_factory.fetching.wire import Wire
from tests.sites import Site


@pytest.fixture
def connected():
    """Has an entry for each connection that was made, since the guard looks each up."""
    return []


@pytest.fixture
def wire(connected):
    def resolve(host):
        connected.append(host)
        return ["127.0.0.1"]

    with closing(Wire(Guard(None, (ip_network("127.0.0.1/32"),), resolve), Limits())) as wire:
        yield wire


def body_of(wire, url):
    with wire.open(url, {}) as response:
        return b"".join(response.chunks)


def test_each_origin_keeps_its_own_connection(wire, connected):
    with Site({"/": "one"}) as one, Site({"/": "two"}) as two:
        assert [body_of(wire, f"{site.origin}/") for site in (one, two) * 2] == [b"one", b"two"] * 2
    assert len(connected) == 2


def test_a_connection_with_an_unread_answer_is_not_used_again(wire, connected):
    with Site({"/long": "x" * 500_000, "/": "short"}) as site:
        with wire.open(f"{site.origin}/long", {}):
            assert body_of(wire, f"{site.origin}/") == b"short"
        assert body_of(wire, f"{site.origin}/") == b"short"
    assert len(connected) == 2


def test_a_connection_that_the_server_has_closed_is_replaced(wire, connected):
    def answer_and_hang_up():
        with listener.accept()[0] as connection:
            connection.recv(4096)
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(20)
        for _ in range(2):
            server = threading.Thread(target=answer_and_hang_up)
            server.start()
            assert body_of(wire, f"http://127.0.0.1:{listener.getsockname()[1]}/") == b"hi"
            server.join()
    assert len(connected) == 2
