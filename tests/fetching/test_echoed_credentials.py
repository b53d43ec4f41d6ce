import html
import json
from base64 import b64encode, urlsafe_b64encode
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st
from isal import isal_zlib

from crawler_factory.core.session import Options
from crawler_factory.core.settings import Settings
from crawler_factory.discovery.probe.landing import land
from crawler_factory.fetching.credentials import Credentials, parse_credentials
from crawler_factory.fetching.errors import FetchError
from crawler_factory.fetching.response import Response
from crawler_factory.job.job import Job
from crawler_factory.runtime.local.ports import local_ports
from tests.browsing import needs_browser, shell
from tests.sites import Reply, moved, page, urlset

PASSWORD, COOKIE, TOKEN = 'grün & "früh" <7/7>', "s:91c4e07b2a/x", "tk/55+e1d09c?~7a=="
SPELLINGS = {
    "plain": str,
    "JSON": lambda text: json.dumps(text)[1:-1],
    "PHP's JSON": lambda text: json.dumps(text)[1:-1].replace("/", "\\/"),
    "JSON in an attribute": lambda text: html.escape(json.dumps(text)[1:-1]),
    "HTML": html.escape,
    "HTML twice": lambda text: html.escape(html.escape(text)),
    "HTML names": lambda text: html.escape(text).replace("ü", "&uuml;").replace("/", "&#x2F;"),
    "HTML numbers": lambda text: "".join(f"&#{ord(letter)};" for letter in text),
    "path": quote,
    "form": quote_plus,
    "form twice": lambda text: quote_plus(quote_plus(text)),
    "Latin-1 form": lambda text: quote_plus(text, encoding="latin-1"),
    "misread": lambda text: text.encode().decode("latin-1"),
    "base64": lambda text: b64encode(text.encode()).decode().rstrip("="),
    "base64 for URLs": lambda text: urlsafe_b64encode(text.encode()).decode().rstrip("="),
}


def credentials(basic_auth=None, *headers):
    return Credentials("https://teahouse.test", parse_credentials(basic_auth, headers))


OWNER = credentials(f"ann:{PASSWORD}", f"Cookie: lang=en; sid={quote(COOKIE)}", f"X-Key: Bearer {TOKEN}")


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_part_is_hidden_however_it_is_written(spelling):
    for secret in (PASSWORD, f"ann:{PASSWORD}", COOKIE, TOKEN):
        assert OWNER.hidden_in_text(f"<p>{SPELLINGS[spelling](secret)}</p>") == "<p>[hidden]</p>"


@pytest.mark.parametrize("before", ["", "a", "ab"])
def test_it_is_hidden_inside_a_longer_base64_text(before):
    dump = b64encode(f"{before}key={TOKEN};more".encode()).decode()
    assert len(OWNER.hidden_in_text(dump).replace("[hidden]", "")) <= len(dump) - len(TOKEN)


@pytest.mark.parametrize(
    ("password", "charset"),
    [("thé-à-5h", "cp1252"), ("пароль-77", "koi8-r"), ("合言葉2031", "shift_jis"), ("thé-à-5h", "utf-16")],
)
def test_it_is_hidden_in_the_pages_own_character_set(password, charset):
    body = f"<p>{password}</p>".encode(charset)
    assert credentials(f"ann:{password}").hidden_in(body).decode(charset) == "<p>[hidden]</p>"


@pytest.mark.parametrize(
    "echo",
    [
        "[PHP_AUTH_PW] => %s",
        '["PHP_AUTH_PW"]=>\n  string(6) "%s"',
        "<td>Password</td> <td class=v>%s</td>",
        "{&quot;userPassword&quot;:&quot;%s&quot;}",
        "Your password is %s.",
        "['ann', '%s']",
        "Cookie: gate=%s; x=1",
    ],
)
def test_an_ordinary_word_is_hidden_only_after_a_label(echo):
    owner, prose = credentials("ann:garden", "Cookie: gate=garden"), " A secret garden, for gardeners."
    assert owner.hidden_in_text(echo % "garden" + prose) == echo % "[hidden]" + prose


def test_a_short_password_that_is_no_word_is_hidden_wherever_it_stands_alone():
    assert credentials("ann:x9k2").hidden_in_text("Hi x9k2, ax9k2b") == "Hi [hidden], ax9k2b"


def test_preferences_and_the_sites_own_name_are_left_alone():
    owner = credentials("ann:teahouse.test", "Cookie: lang=en; theme=dark; page=1", "Accept: text/html")
    text = '<html lang="en" data-theme="dark"><a type="text/html" href="https://teahouse.test/?page=1">'
    assert owner.hidden_in_text(text) == text


@given(st.integers(0, 30_000), st.integers(50, 20_000))
def test_it_is_hidden_wherever_the_network_cuts_the_body(place, size):
    body = b"." * place + (TOKEN.encode() + b"." * 997) * 20
    chunks = (body[at : at + size] for at in range(0, len(body), size))
    response = OWNER.hidden_in_response(Response("https://teahouse.test/", 200, {}, chunks))
    assert b"".join(response.chunks) == body.replace(TOKEN.encode(), b"[hidden]")


def test_what_came_before_a_break_is_still_given():
    def chunks():
        yield f"<p>{TOKEN}</p>".encode()
        raise FetchError("broken", "the connection broke off")

    given = []
    with pytest.raises(FetchError):
        for chunk in OWNER.hidden_in_response(Response("https://teahouse.test/", 200, {}, chunks())).chunks:
            given.append(chunk)
    assert b"".join(given) == b"<p>[hidden]</p>"


def test_nothing_stored_or_printed_has_what_addresses_and_headers_repeat(cli, serve):
    key = "5be0c1d27f9a"
    files = {
        "/robots.txt": f"User-agent: *\nDisallow: /closed\nSitemap: @/sitemap.xml?k={key}\n",
        "/sitemap.xml": urlset("/", "/moved", "/shut", "/headed", f"/listed?k={key}"),
        "/": page(f"/linked?k={key}", "/moved", "/shut", "/headed", text=f"Sent {key}."),
        "/moved": moved(f"/landed?k={key}"),
        "/shut": moved(f"/closed?k={key}"),
        "/landed": page(title="Landed", head=f'<link rel="canonical" href="/landed?c={key}">'),
        "/headed": Reply(
            page(), headers={"Link": f'</x?k={key}>; rel="canonical"', "Set-Cookie": f"{key}=1"}
        ),
    }
    site = serve(lambda request: files.get(request.path.partition("?")[0]))
    found = cli.discover(site, "--header", f"Cookie: theme=dark; sid={key}")
    assert f"/landed?k={key}" in site.paths
    crawl = cli("crawl", found["session"], "--json")
    assert key not in json.dumps(found) + crawl.stdout + crawl.stderr
    for file in (cli.folder / "home").rglob("*"):
        if file.is_file() and "secrets" not in file.parts:
            data = file.read_bytes()
            assert key.encode() not in (isal_zlib.decompress(data) if "pages" in file.parts else data), file


@needs_browser
def test_it_is_hidden_in_what_a_pages_scripts_fetch(serve, tmp_path):
    script = "fetch('/me').then(r => r.text()).then(t => root.innerHTML = '<h1>Hello</h1><p>' + t + '</p>')"
    site = serve({"/": shell(script), "/me": html.escape(PASSWORD)})
    ports = local_ports(Settings(home=tmp_path, allow_networks="127.0.0.1/32"))
    with Job.start(ports, "local", site.origin, Options(rate=1000), headers=OWNER.headers) as job:
        assert "<p>[hidden]</p>" in land(job)[0].page.text
