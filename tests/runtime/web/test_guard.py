"""Other addresses are only named here, to a test client. Nothing is bound or sent."""

import socket
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.web import addresses
from lipread.web.state import lasting_token
from tests.runtime.web.support import TOKEN, Served

LAN = "http://192.168.1.9:8765"


@pytest.fixture(scope="module")
def local():
    return Served()


@pytest.fixture(scope="module")
def public():
    return Served("0.0.0.0")


def status(served, path="/api/state", method="GET", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return served.app.test_client().open(path, method=method, headers=headers).status_code


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:81", "127.0.0.1:8765", "[::1]:8765"])
def test_loopback_needs_the_token_too(local, host):
    assert status(local, "/api/picture", Host=host) == 401
    assert status(local, Host=host, Authorization=f"Bearer {TOKEN}") == 200


@pytest.mark.parametrize(
    "host", ["other.example", "localhost.other.example", "127.0.0.1.other.example", "localhost@x"]
)
def test_a_foreign_host_is_refused_even_with_the_token(local, public, host):
    assert status(local, Host=host) == status(local, "/", Host=host) == 403
    assert status(public, Host=host, Authorization=f"Bearer {TOKEN}") == 403


def test_the_machines_own_names_count_only_with_a_token(local, public):
    for host in ("192.168.1.9:8765", socket.gethostname().partition(".")[0] + ".local:8765"):
        assert status(public, Host=host, Authorization=f"Bearer {TOKEN}") == 200
        assert status(local, Host=host) == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site", "Sec_Fetch_Dest": "document"},
    ],
)
def test_other_sites_are_refused(local, headers):
    assert status(local, "/api/picture", **headers) == 403
    assert status(local, "/api/read", "POST", **headers) == 403


def test_a_link_from_elsewhere_opens_the_page_but_cannot_frame_it(local):
    assert (
        status(local, f"/?token={TOKEN}", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="document")
        == 200
    )
    assert status(local, "/", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="iframe") == 403
    headers = local.client.get("/").headers
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert headers["Cache-Control"] == "no-store"


def test_every_route_needs_the_token(public):
    rules = list(public.app.url_map.iter_rules())
    for rule in rules:
        path = rule.build(
            {"filename": "page.js", "take": "1", "sound_id": "1"}, append_unknown=False
        )[1]
        method = "POST" if "POST" in rule.methods else "GET"
        assert status(public, path, method) == 401, path
    assert len(rules) > 10


@given(st.text())
def test_no_other_text_passes_for_the_token(public, text):
    response = public.app.test_client().get("/", query_string={"token": text})
    assert response.status_code == 401
    assert TOKEN not in str(response.headers) + response.text


def test_the_link_leaves_a_cookie_that_scripts_cannot_read(public):
    client = public.app.test_client()
    assert "HttpOnly" in client.get(f"/?token={TOKEN}", base_url=LAN).headers["Set-Cookie"]
    assert client.get("/api/state", base_url=LAN).status_code == 200


def test_a_ticket_works_once(public):
    link = f"/?token={public.guard.ticket()}"
    assert [status(public, link), status(public, link)] == [200, 401]


def test_the_token_lasts_is_private_and_is_replaced_when_damaged(tmp_path):
    token = lasting_token()
    path = tmp_path / "xdg_state_home/lipread/token"
    assert lasting_token() == token == path.read_text()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.write_text("")
    assert len(lasting_token()) >= 22
    assert lasting_token() != token


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.168.1.9", "pi.local", "0", ""])
def test_other_addresses_get_a_qr_code(host):
    assert not addresses.is_loopback(host)


def test_links_name_addresses_that_a_phone_can_use():
    assert addresses.page_urls("fd00::1", 80) == ["http://[fd00::1]:80/"]
    urls = addresses.page_urls("0.0.0.0", 80)
    assert urls[-1].endswith(".local:80/")
    assert not any("//0.0.0.0" in url or "//127." in url for url in urls)
