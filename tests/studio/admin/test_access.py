from contextlib import contextmanager

import httpx
import pytest

from courriel import Settings
from courriel_studio.admin import create_admin, login
from courriel_studio.admin.app import standalone_admin
from tests.support.processes import run_courriel
from tests.support.serving import serving

PAGES = ["/", "/rows", "/rows/1", "/dead-letters", "/dead-letters/replay"]
PROBES = ["/health", "/metrics"]
ACTIONS = ["/rows/1/cancel", "/rows/1/resend", "/rows/1/reschedule", "/dead-letters/replay"]


@contextmanager
def client_of(url, who=None):
    """`.form` holds the CSRF token that a page would have given it."""
    cookies = {"courriel_csrf": "token", **({"who": who} if who else {})}
    with httpx.Client(base_url=url, cookies=cookies, trust_env=False, verify=False) as client:
        client.form = {"csrf_token": "token"}
        yield client


@pytest.fixture
def standalone(outbox):
    app = standalone_admin(outbox.settings(admin_password="right"))
    with serving(app) as url, client_of(url) as client:
        yield client


def test_it_does_not_start_without_a_password_or_a_callback():
    result = run_courriel("admin", "--port=0", database_url="dbname=shop")
    assert result.returncode == 1
    assert "admin_password is not set" in result.stderr
    with pytest.raises(TypeError, match="authorize"):
        create_admin(Settings(database_url="dbname=shop"), authorize=None)


@pytest.mark.parametrize(("who", "status"), [(None, 403), ("stranger", 307), ("mistake", 500)])
def test_mounted_it_is_closed_to_all_but_a_user(outbox, mounted, who, status):
    outbox.send()
    for method, paths in (("GET", PAGES + PROBES), ("POST", ACTIONS)):
        for path in paths:
            with client_of(mounted, who) as client:
                response = client.request(method, path, data=client.form)
            assert (response.status_code, "zoe@" in response.text) == (status, False), path
    assert outbox.states() == {"queued": 1}


def test_a_reader_reads_everything_and_changes_nothing(outbox, mounted):
    outbox.send()
    with client_of(mounted, "reader") as client:
        assert {client.get(path).status_code for path in PAGES + PROBES} == {200}
        assert {client.post(path, data=client.form).status_code for path in ACTIONS} == {403}
        policy = client.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert outbox.states() == {"queued": 1}


def test_an_action_needs_a_post_from_our_own_form(outbox, mounted):
    outbox.send()
    with client_of(mounted, "camille") as client:
        assert client.get("/rows/1/cancel").status_code == 303
        for data, headers in [
            ({}, {}),
            ({"csrf_token": "autre é"}, {}),
            (client.form, {"Origin": "http://elsewhere.test"}),
            (client.form, {"Sec-Fetch-Site": "same-site"}),
        ]:
            assert client.post("/rows/1/cancel", data=data, headers=headers).status_code == 403
        assert outbox.states() == {"queued": 1}
        assert client.post("/rows/1/cancel", data=client.form).status_code == 303


def test_bad_input_gets_a_page_and_not_a_crash(outbox, mounted):
    outbox.send()
    with client_of(mounted, "camille") as client:
        for path, status in {
            "/nowhere": 404,
            "/rows/2": 404,
            f"/rows/{10**30}": 404,
            "/rows?since=yesterday": 400,
            "/rows?until=9999-12-31": 400,
            "/rows?before=x": 400,
            "/rows?q=%00": 400,
            "/rows?state=gone": 400,
            f"/rows?before={10**30}&state=sent": 200,
            "/?span=x": 200,
            "/suppressions?type=gone": 400,
        }.items():
            response = client.get(path)
            assert (response.status_code, "<main" in response.text) == (status, True), path
        for form in ({}, {"due_at": "9999-01-01T00:00", "priority": 0}, {"due_at": "2099-01-01"}):
            assert client.post("/rows/1/reschedule", data=client.form | form).status_code == 400
        for path, form, files, status in [
            ("/dead-letters/replay", {}, None, 400),
            ("/rows/1/cancel", {"seen": "x"}, None, 400),
            ("/rows/1/delete", {}, None, 404),
            ("/suppressions/import", {}, None, 400),
            ("/suppressions/import", {}, {"file": ("a.csv", b"no address")}, 400),
        ]:
            assert client.post(path, data=client.form | form, files=files).status_code == status
        assert client.post("/rows/1/cancel", data={"x": "y" * 20_000}).status_code == 413


def test_on_its_own_only_the_probes_are_open_and_they_tell_of_a_dead_worker(outbox, standalone):
    outbox.send()
    for response in [*map(standalone.get, PAGES), *map(standalone.post, ACTIONS)]:
        assert response.headers["location"].startswith("/login")
    assert standalone.get("/", headers={"HX-Request": "true"}).status_code == 401
    assert standalone.get("/health").status_code == 200
    outbox.conn.execute("UPDATE courriel.outbox SET due_at = now() - interval '1 hour'")
    assert standalone.get("/health").status_code == 503
    assert "\ncourriel_oldest_due_seconds 36" in standalone.get("/metrics").text


def test_with_the_database_away_it_answers_503_and_keeps_its_address_private(tmp_path):
    app = standalone_admin(Settings(database_url=f"host={tmp_path}", admin_password="right"))
    with serving(app) as url, client_of(url) as client:
        for response in map(client.get, PROBES):
            assert (response.status_code, str(tmp_path) in response.text) == (503, False)
        page = client.post("/login", data={"password": "right"}, follow_redirects=True)
    assert page.status_code == 503
    assert "The database does not answer" in page.text


def test_after_five_wrong_passwords_even_the_right_one_waits(standalone):
    tries = [standalone.post("/login", data={"password": word}) for word in [*"abcde", "right"]]
    assert [response.status_code for response in tries] == [403] * 5 + [429]
    assert 0 < int(tries[-1].headers["retry-after"]) <= login.WINDOW_SECONDS
    assert standalone.get("/").status_code == 303


def test_the_throttle_lifts_with_time_and_counts_all_clients_together():
    throttle = login.Throttle()
    for second in range(5):
        throttle.count_failure("one", second)
    assert [throttle.seconds_to_wait("one", now) for now in (10, 300)] == [290, 0]
    assert throttle.seconds_to_wait("other", 10) == 0
    for number in range(login.FAILURES_IN_ALL):
        throttle.count_failure(f"client {number}", 400)
    assert throttle.seconds_to_wait("other", 400) == 300


def test_login_leads_only_to_this_site_and_a_session_ends(standalone, monkeypatch):
    for wanted in ("//elsewhere.test", "/\\elsewhere.test", "https://elsewhere.test", "/\t/x"):
        response = standalone.post("/login", params={"next": wanted}, data={"password": "right"})
        assert response.headers["location"] == "/"
    assert standalone.get("/").status_code == 200
    monkeypatch.setattr(login, "SESSION_SECONDS", 0)
    standalone.post("/login", data={"password": "right"})
    assert standalone.get("/").status_code == 303


@pytest.mark.parametrize(
    ("action", "page"),
    [
        ("/rows/1/cancel", "/rows/1"),
        ("/suppressions/add", "/suppressions"),
        ("/suppressions/1/lift?all=1", "/suppressions?all=1"),
    ],
)
def test_an_action_that_a_login_interrupts_leads_to_its_page_undone(
    standalone, outbox, action, page
):
    outbox.send()
    login_page = standalone.post(action, data=standalone.form).headers["location"]
    answer = standalone.post(login_page, data={"password": "right"}, follow_redirects=True)
    assert answer.url.raw_path.decode() == page
    assert "Nothing was changed." in answer.text
    assert outbox.states() == {"queued": 1}


def test_a_huge_login_form_is_refused_whether_or_not_it_states_its_length(standalone):
    for content in (b"x" * 20_000, iter([b"x" * 10_000] * 2)):
        assert standalone.post("/login", content=content).status_code == 413
