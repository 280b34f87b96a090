import re

import pytest

from buckler.table import limits
from buckler.web.server.listening import listen
from buckler.web.shared.addresses import Addresses

NOTE = {"revision": 0, "action": {"do": "note", "text": "hello"}}


@pytest.fixture
def fight(served):
    return served.create(example="ambush")


def test_without_the_gms_token_nothing_is_read_or_changed(served, fight):
    watch = fight.get()["watch"]
    players = watch.rpartition("/")[2]
    routes = [
        (method, re.sub(r"\{.*?\}", str(fight.id), path))
        for path, methods in served.gm.get("/openapi.json").json()["paths"].items()
        for method in methods
        if path.startswith("/api")
    ]
    pages = (
        "",
        "/log",
        "/report",
        "/look-ahead",
        "/advised",
        "/dialogs/players",
        "/dialogs/combatant/2",
    )
    routes += [("get", f"/fights/{fight.id}{page}") for page in pages]
    routes += [("get", "/"), ("get", "/openapi.json"), ("post", watch), ("delete", watch)]
    for token in ("", "wrong", players):
        cookie = {"Cookie": f"buckler-{served.port}={served.token}"}
        for given in (
            cookie,
            {"Accept": "text/html"},
            {"Authorization": f"Bearer {token}".strip()},
        ):
            with served.client(headers=given, params={"token": token}) as stranger:
                answers = {stranger.request(*route, json=NOTE).status_code for route in routes}
                assert answers == {401}
    assert fight.get()["revision"] == 0


def test_the_players_link_needs_its_own_token_and_nothing_more(served, fight):
    with served.client() as player:
        assert player.get(fight.get()["watch"]).status_code == 200
        for token in ("guess", "Zoë", served.token):
            for page in ("", "/state", "/events"):
                assert player.get(f"/watch/{token}{page}").status_code == 404


def test_the_printed_link_sets_no_cookie_and_ends_one_left_by_the_first_version(served):
    with served.client(headers={"Accept": "text/html"}) as browser:
        answer = browser.get(served.links["url"])
        assert (answer.status_code, answer.headers.get("set-cookie")) == (200, None)
        assert browser.get("/").status_code == 401
        old = browser.get("/", headers={"Cookie": f"buckler-8024={served.token}; other=1"})
        assert re.match(r'buckler-8024=""; .*Max-Age=0', old.headers["set-cookie"])


def test_a_token_in_the_address_reads_but_never_changes(served, fight):
    with served.client(params={"token": served.token}) as client:
        assert client.get(fight.path).status_code == 200
        assert client.post(f"{fight.path}/actions", json=NOTE).status_code == 401


@pytest.mark.parametrize("host", ["table.example", "127.0.0.1.table.example", "192.168.1.9"])
def test_another_host_name_is_refused(served, host):
    assert served.gm.get("/api/fights", headers={"Host": host}).status_code == 400


@pytest.mark.parametrize("origin", ["http://table.example", "null", "http://127.0.0.1:1"])
def test_a_write_from_another_origin_is_refused(served, fight, origin):
    def post(origin):
        return served.gm.post(f"{fight.path}/actions", json=NOTE, headers={"Origin": origin})

    assert post(origin).status_code == 403
    assert fight.get()["revision"] == 0
    assert post(served.base).status_code == 200


def test_every_answer_has_a_strict_content_security_policy(served, fight):
    for path in ("/", fight.get()["watch"], fight.path, "/nothing", "/static/gm/table.js"):
        policy = served.gm.get(path).headers["content-security-policy"]
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy


def test_a_request_past_the_limit_is_refused_with_or_without_a_length(served):
    body = b" " * (limits.REQUEST_BYTES + 1)
    for content in (body, iter([body])):
        with served.client(headers=served.gm.headers) as client:
            headers = {"Content-Type": "application/json"}
            answer = client.post("/api/fights", content=content, headers=headers)
            assert answer.status_code == 413
            assert f"{limits.FILE_BYTES:,} bytes" in answer.json()["error"]


def test_only_lan_listens_beyond_loopback_or_answers_to_other_names():
    for lan, address in ((False, "127.0.0.1"), (True, "0.0.0.0")):
        with listen(0, lan) as listener:
            assert listener.getsockname()[0] == address
    assert Addresses.find(80, lan=False).hosts == ["127.0.0.1", "localhost"]
    home = Addresses(80, ("192.168.1.9",))
    assert "192.168.1.9" in home.hosts
    assert home.shared == ["http://192.168.1.9:80"]
