"""XOAUTH2, with a token endpoint on loopback."""

from urllib.parse import parse_qsl

import pytest
from aiosmtpd.smtp import AuthResult

from courriel import Settings, SettingsError
from courriel_worker.transports.seam import TransportError
from tests.support.http_server import Answer
from tests.support.providers import StandIn, first_transport
from tests.support.relay import RecordingRelay


@pytest.fixture
def relay():
    with RecordingRelay(login=("unused", "unused")) as server:
        server.is_good_token = lambda user, token: True
        server.url = server.url.replace("//", "//shop@example.com@")
        yield server.listen()


@pytest.fixture
def issuer():
    def issue(method, path):
        issuer.forms.append(dict(parse_qsl(issuer.requests[-1][3].decode())))
        number = len(issuer.forms)
        tokens = {"access_token": f"access-{number}", "refresh_token": f"refresh-{number}"}
        return Answer(200, {**tokens, "expires_in": issuer.life})

    with StandIn("resend") as issuer:
        issuer.on_request, issuer.forms, issuer.life = issue, [], 3600
        issuer.client = {"client_id": "shop", "client_secret": "client-secret"}
        issuer.oauth = {"token_url": f"{issuer.endpoint}/tenant/token", **issuer.client}
        yield issuer


def test_one_token_serves_every_connection(outbox, relay, issuer):
    outbox.send_many(20)
    outbox.drain(smtp_oauth=issuer.oauth | {"scope": "mail"})
    assert outbox.states() == {"sent": 20}
    assert set(relay.logins) == {("shop@example.com", "access-1")}
    assert issuer.forms == [{**issuer.client, "scope": "mail", "grant_type": "client_credentials"}]
    assert issuer.requests[0][1] == "/tenant/token"


def test_token_is_renewed_when_it_is_refused_or_about_to_expire(relay, issuer):
    oauth = issuer.oauth | {"refresh_token": "refresh-0"}
    transport = first_transport(Settings(smtp_url=relay.url, smtp_oauth=oauth))
    relay.is_good_token = lambda user, token: token != "access-1"
    with pytest.raises(TransportError, match=r"refuses the login: 535.*Check smtp_oauth"):
        transport.check(None)
    issuer.life = 30
    transport.check(None)
    transport.check(None)
    assert [token for _, token in relay.logins] == ["access-1", "access-2", "access-3"]
    assert [form["refresh_token"][-1] for form in issuer.forms] == ["0", "1", "2"]


@pytest.mark.parametrize("has_token", [True, False], ids=["XOAUTH2", "LOGIN"])
def test_relay_that_refuses_to_begin_a_login_is_sent_no_secret(issuer, has_token):
    async def refuse(server, arguments):
        return AuthResult(success=False, handled=False, message="454 4.7.0 Try later")

    with RecordingRelay(login=("", ""), auth_exclude_mechanism=["PLAIN"]) as relay:
        relay.is_good_token, relay.auth_XOAUTH2, relay.auth_LOGIN = any, refuse, refuse
        url = relay.listen().url.replace("//", "//me@" if has_token else "//me:s%C3%A9same@")
        oauth = issuer.oauth | {"scope": "mail"} if has_token else {}
        # A secret would be read as a command, and the reply would then be 500.
        with pytest.raises(TransportError, match=r"454 4\.7\.0 Try later"):
            first_transport(Settings(smtp_url=url, smtp_oauth=oauth)).check(None)


def test_issuer_that_refuses_is_quoted_without_the_secret(relay, issuer):
    refusal = {"error": "invalid_client", "error_description": "client-secret has expired"}
    issuer.on_request = lambda *_: Answer(401, refusal)
    settings = Settings(smtp_url=relay.url, smtp_oauth=issuer.oauth | {"scope": "mail"})
    with pytest.raises(TransportError, match=r"401 invalid_client \[secret\] has expired"):
        first_transport(settings).check(None)


@pytest.mark.parametrize(
    ("login", "change", "words"),
    [
        ("me@", {"scope": ""}, "scope or refresh_token"),
        ("me@", {"tenant": "x"}, "It takes token_url"),
        ("me@", {"token_url": "http://login.invalid/token"}, "must start with https"),
        ("me:password@", {}, "with no password"),
        ("", {}, "smtp://user@host"),
    ],
)
def test_wrong_settings(login, change, words):
    oauth = {"token_url": "http://localhost/token", "client_id": "shop", "scope": "mail"} | change
    with pytest.raises(SettingsError, match=words):
        first_transport(Settings(smtp_url=f"smtp://{login}localhost", smtp_oauth=oauth))
