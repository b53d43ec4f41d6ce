import json

import pytest

from crawler_factory.core.errors import UsageError
from crawler_factory.core.session import Options
from crawler_factory.core.settings import Settings
from crawler_factory.discovery.probe.landing import UnreachableError, land
from crawler_factory.fetching.credentials import Credentials, parse_credentials
from crawler_factory.job.job import Job
from crawler_factory.runtime.local.ports import local_ports
from tests.aws import aws_account
from tests.browsing import browsers_only, is_browser, needs_browser, shell
from tests.sites import Reply, moved, page, walk_here

TOKEN = "token-3f9a1c7e55d0"


@pytest.fixture
def start(tmp_path):
    ports = local_ports(Settings(home=tmp_path, allow_networks="127.0.0.1/32"))
    return lambda address: Job.start(ports, "local", address, Options(rate=1000), headers={"X-Pass": TOKEN})


def test_both_forms_become_headers():
    assert parse_credentials("ann:p:w", ["X-Pass:  a b "]) == {
        "X-Pass": "a b",
        "Authorization": "Basic YW5uOnA6dw==",
    }


@pytest.mark.parametrize(
    ("basic_auth", "headers"),
    [
        ("hunter2", []),
        ("ann:hunter2\n", []),
        (None, ["hunter2"]),
        (None, ["X-Pass: hunter2\r\nX-More: 1"]),
        (None, ["X Pass: hunter2"]),
        (None, ["Host: hunter2"]),
        ("ann:hunter2", ["authorization: hunter2"]),
    ],
)
def test_bad_credentials_are_refused_without_being_repeated(basic_auth, headers):
    with pytest.raises(UsageError) as refusal:
        parse_credentials(basic_auth, headers)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("typed", "url", "is_sent"),
    [
        ("http://site.test", "https://site.test/a", True),
        ("https://site.test", "http://site.test/a", False),
        ("https://site.test", "https://www.site.test/a", False),
        ("https://site.test", "https://site.test:8443/a", False),
        ("https://site.test", "https://site.test.other.test/a", False),
    ],
)
def test_only_the_typed_origin_and_its_upgrade_get_them(typed, url, is_sent):
    assert bool(Credentials(typed, {"X-Pass": TOKEN}).added_to({}, url)) == is_sent


def test_they_outlive_the_process_in_one_private_file_and_nowhere_else(serve, start, tmp_path):
    site = serve(
        lambda r: page(text=f"Debug: {TOKEN}") if r.headers["X-Pass"] == TOKEN else Reply(status=401)
    )
    first = start(site.origin)
    with Job(first.ports, "local", first.session.id) as resumed:
        assert walk_here(resumed)[0] == ["/"]
        assert "Debug: [hidden]" in resumed.pages.saved(f"{site.origin}/").page.text
    files = [path for path in tmp_path.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()]
    assert [path.stat().st_mode & 0o777 for path in files] == [0o600]


def test_they_do_not_follow_a_redirect_elsewhere(serve, start):
    other = serve({"/": page()})
    with start(serve({"/": moved(f"{other.origin}/")}).origin) as job:
        assert land(job)[0].page
    assert not any(request.headers["X-Pass"] for request in other.requests)


@needs_browser
def test_the_browser_keeps_them_to_the_origin_too(serve, start):
    other = serve({"/moved": "x", "/direct": "x"})
    script = f"""for (const url of ['/out', '{other.origin}/direct']) fetch(url, {{mode: 'no-cors'}});
        root.innerHTML = '<h1>In</h1>'"""
    site = serve(browsers_only({"/": shell(script), "/out": moved(f"{other.origin}/moved")}))
    with start(site.origin) as job:
        land(job)
    assert all(request.headers["X-Pass"] == TOKEN for request in site.requests)
    assert {"/moved", "/direct"} <= set(other.paths)
    assert not any(request.headers["X-Pass"] for request in other.requests)


def test_a_login_asks_for_basic_auth_and_starts_no_browser(serve, new_job):
    site = serve(lambda _: Reply(status=401, headers={"WWW-Authenticate": 'Basic realm="staging"'}))
    with pytest.raises(UnreachableError, match="--basic-auth"):
        land(new_job(site.origin))
    assert not any(map(is_browser, site.requests))


def test_on_aws_they_are_in_secrets_manager_under_the_tenant():
    with aws_account() as ports:
        job = Job.start(ports, "acme", "site.test", Options(), headers={"X-Pass": TOKEN})
        assert json.loads(ports.secrets.get(f"acme/sessions/{job.session.id}/headers")) == {"X-Pass": TOKEN}
        assert ports.secrets.get(f"other/sessions/{job.session.id}/headers") is None
        for _ in range(2):
            job.forget_credentials()
        assert ports.secrets.get(f"acme/sessions/{job.session.id}/headers") is None
