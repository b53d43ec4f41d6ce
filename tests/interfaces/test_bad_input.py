import socket
import ssl

import pytest
import trustme

from crawler_factory.core.deadline import NEVER
from crawler_factory.core.errors import CrawlerFactoryError
from crawler_factory.discovery.probe.first_touch import probe_site
from crawler_factory.fetching.guard import Guard
from crawler_factory.urls.typed import parse_typed
from tests.sites import Reply, page


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.com", "https://example.com/"),
        ("  WWW.Example.COM/Docs/ ", "https://www.example.com/Docs/"),
        ("HTTP://example.com:80", "http://example.com/"),
        ("https//example.com", "https://example.com/"),
        ("https:/example.com", "https://example.com/"),
        ("https:// example.com", "https://example.com/"),
        ("<example.com.>", "https://example.com/"),
        ("bücher.example/a b#top", "https://xn--bcher-kva.example/a%20b"),
        ("example.com:8443/?utm_source=mail", "https://example.com:8443/"),
        ("localhost:3000", "http://localhost:3000/"),
        ("[::1]:3000", "http://[::1]:3000/"),
    ],
)
def test_addresses_as_people_type_them(typed, url):
    assert parse_typed(typed).url == url


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "it is empty"),
        ("my shop.com", "host name or port is not valid"),
        ("example", "lacks an ending"),
        ("example.c", "host name is not valid"),
        ("example..com", "host name or port is not valid"),
        ("ftp://example.com", "only http and https"),
        ("example.com:99999", "host name or port"),
        ("https://me:secret@example.com", "Leave the user name and password out"),
    ],
)
def test_a_malformed_address_is_wrong_usage(cli, typed, cause):
    said = cli("discover", typed, exits=2).stderr
    assert cause in said
    assert "secret" not in said
    assert len(said.splitlines()) == 1


def test_an_unknown_host(new_job):
    def knows_nothing(host):
        raise socket.gaierror

    with pytest.raises(CrawlerFactoryError, match=r"shop\.example is not known. Check the spelling"):
        probe_site(new_job("shop.example", guard=Guard(resolve=knows_nothing)), NEVER)


def test_a_refused_connection(cli):
    with socket.socket() as bound_but_not_listening:
        bound_but_not_listening.bind(("127.0.0.1", 0))
        said = cli("discover", f"127.0.0.1:{bound_but_not_listening.getsockname()[1]}", exits=1).stderr
    assert "the connection was refused. Check the address and the port" in said
    assert cli.json("sessions")[0]["status"] == "failed"


def test_a_certificate_must_be_trusted(cli, serve):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    site = serve({"/": page()}, tls=tls)
    assert "TLS failed" in cli.map(site, exits=1)[1]
    with authority.cert_pem.tempfile() as trusted:
        cli.env["SSL_CERT_FILE"] = trusted
        assert cli.map(site)[0] == ["/"]


def test_a_site_that_robots_txt_closes(cli, serve):
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /", "/": page()})
    assert "its robots.txt closes it" in cli.map(site, exits=1)[1]
    assert site.paths == ["/robots.txt"]


def test_a_failing_robots_txt_stops_the_job_until_it_answers(cli, serve):
    site = serve({"/robots.txt": Reply(status=500), "/": page()})
    assert "robots.txt answers 500" in cli.map(site, exits=1)[1]
    assert set(site.paths) == {"/robots.txt"}
    del site.files["/robots.txt"]
    assert cli("resume", cli.latest_session()).stdout == f"{site.origin}/\n"


def test_a_site_with_no_pages_can_be_resumed_once_it_has_some(cli, serve):
    site = serve({"/": Reply(status=500)})
    said = cli("discover", site.origin, "--rate", 1000, exits=1).stderr
    assert "Found no pages" in said
    assert "answered 500" in said
    site.files["/"] = page()
    assert cli.json("resume", cli.latest_session())["url_count"] == 1


@pytest.mark.parametrize("command", ["resume", "urls", "crawl", "build"])
@pytest.mark.parametrize("name", ["0123abcd", "../../etc"])
def test_an_unknown_session(cli, command, name):
    assert "`crawler-factory sessions` lists them" in cli(command, name, exits=1).stderr


def test_a_map_session_has_no_blueprint(cli, serve):
    cli.map(serve({"/": page()}))
    assert "only mapped its site" in cli("crawl", cli.latest_session(), exits=1).stderr


@pytest.mark.parametrize("rate", ["0", "-1", "nan", "fast"])
def test_a_bad_rate(cli, rate):
    assert "--rate" in cli("map", "localhost", "--rate", rate, exits=2).stderr


def test_a_home_that_cannot_be_written(cli):
    (cli.folder / "home").write_text("a file")
    assert "Cannot use" in cli("sessions", exits=1).stderr
