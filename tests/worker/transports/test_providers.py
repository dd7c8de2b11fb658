"""What is one provider's own, the URLs, TLS, and a transport from another package."""

import json
import socket
import socketserver
import ssl
import subprocess
import sys
import threading
import time
from dataclasses import replace

import pytest
import trustme

from courriel import Settings, SettingsError
from courriel_worker.transports.seam import TransportError, Verdict
from tests.support.http_server import Answer
from tests.support.parcels import built, reply_to, send
from tests.support.projects import write_file
from tests.support.providers import KEY, StandIn, first_transport, resend_error, ses_error


def only(name):
    return pytest.mark.parametrize("provider", [name], indirect=True)


def in_production(url, **settings):
    """It only reads the settings, and opens no connection."""
    return first_transport(Settings(provider_url=url, environment="production", **settings))


@pytest.mark.parametrize(
    ("url", "origin", "key"),
    [
        ("POSTMARK://AbC-1/ \n", "https://api.postmarkapp.com", "AbC-1"),
        ("sendgrid://SG.aB.cD?region=EU", "https://api.eu.sendgrid.com", "SG.aB.cD"),
        ("mailgun://K%2Fy@mg.example.com?region=eu", "https://api.eu.mailgun.net", "K/y"),
        ("ses://AKID:a/B+c@eu-west-3", "https://email.eu-west-3.amazonaws.com", "a/B+c"),
        ("ses://us-gov-west-1", "https://email.us-gov-west-1.amazonaws.com", ""),
        ("resend://re_X?endpoint=https://mail.invalid:8443/", "https://mail.invalid:8443", "re_X"),
    ],
)
def test_url_is_read_as_people_paste_it(url, origin, key):
    transport = in_production(url)
    assert (transport.server.origin, transport.key) == (origin, key)


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("postmark://", "postmark://SERVER_TOKEN"),
        ("postmark://hunter2@default", "postmark://SERVER_TOKEN"),
        ("postmark://hunter2%0D%0AX: y", "postmark://SERVER_TOKEN"),
        ("postmrak://hunter2", "Did you mean 'postmark'"),
        ("pigeon://hunter2", "There are: brevo, mailgun"),
        ("mailgun://hunter2", "KEY@DOMAIN"),
        ("mailgun://hunter2@example.com/../x", "KEY@DOMAIN"),
        ("mailgun://hunter2@example.com?region=asia", "us or eu"),
        ("ses://AKID:hunter2", "KEY:SECRET@REGION"),
        ("resend://x?hunter2", "options are: endpoint"),
        ("brevo://hunter2?endpoint=http://api.invalid", "http:// on loopback"),
        ("brevo://x?endpoint=https://me:hunter2@api.invalid", "endpoint in provider_url is wrong"),
        ("brevo://hunter2?endpoint=https://[", "endpoint in provider_url is wrong"),
    ],
)
def test_wrong_url_is_explained_without_its_key(url, words):
    with pytest.raises(SettingsError, match=words) as caught:
        in_production(url)
    assert "hunter2" not in str(caught.value)


def test_two_first_transports_are_an_error():
    with pytest.raises(SettingsError, match=r"both set.*fallback_url"):
        in_production("resend://k", smtp_url="smtp://localhost")


@only("postmark")
def test_postmark_refusals_inside_a_200(provider):
    words = "will not deliver to these inactive addresses: b@example.com. Inactive recipients are"
    provider.on_mail = lambda _: Answer(200, {"ErrorCode": 0, "MessageID": "1", "Message": words})
    replies = send(provider.url, built(["ab@example.com", "B@example.com"]))
    assert {to: reply.verdict for to, reply in replies.items()} == {
        "ab@example.com": Verdict.ACCEPTED,
        "B@example.com": Verdict.MAILS_FAULT,
    }
    provider.on_mail = lambda _: Answer(200, {"ErrorCode": 405, "MessageID": "1", "Message": "No"})
    assert reply_to(provider.url).verdict is Verdict.TRANSPORTS_FAULT


@only("postmark")
def test_one_bad_address_does_not_fail_the_others(provider):
    refusal = Answer(422, {"ErrorCode": 300, "Message": "Invalid 'Cc' address: 'b@example.com'."})
    provider.on_mail = lambda mail: "b@example.com" in mail.recipients and refusal
    replies = send(f"{provider.url}&stream=news", built("ab@example.com", cc="b@example.com"))
    assert replies["b@example.com"].verdict is Verdict.MAILS_FAULT
    assert provider.recipients == ["ab@example.com"]
    assert json.loads(provider.requests[-1][3])["MessageStream"] == "news"


@only("sendgrid")
def test_sendgrid_tells_when_its_limit_resets(provider):
    provider.on_mail = lambda _: Answer(429, {}, {"X-RateLimit-Reset": int(time.time()) + 60})
    assert 40 < reply_to(provider.url).retry_after <= 60


@only("ses")
def test_ses_on_the_credentials_that_aws_finds(provider, monkeypatch):
    url = f"ses://eu-west-3?endpoint={provider.endpoint}&configuration_set=events"
    reply = reply_to(url)
    assert (reply.verdict, provider.requests) == (Verdict.TRANSPORTS_FAULT, [])
    assert "cannot get AWS credentials" in reply.text

    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "AKIDEXAMPLE")
    assert "AWS_SECRET_ACCESS_KEY" in reply_to(url).text
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", f"{KEY}/+")
    monkeypatch.setenv("AWS_SESSION_TOKEN", "session-token")
    assert reply_to(url).verdict is Verdict.ACCEPTED
    assert json.loads(provider.requests[-1][3])["ConfigurationSetName"] == "events"
    provider.on_mail = lambda _: ses_error(403, "InvalidSignatureException", "token:session-token")
    assert reply_to(url).text == "403 InvalidSignatureException token:[secret]"


@pytest.mark.parametrize(
    ("provider", "answer", "warning"),
    [
        ("ses", ses_error(403, "AccessDeniedException", "Not ses:GetAccount"), None),
        ("resend", resend_error(401, "restricted_api_key", "Only to send"), None),
        ("mailgun", Answer(401, b"Forbidden"), None),
        ("ses", Answer(200, {"ProductionAccessEnabled": False}), "sandbox"),
        ("postmark", Answer(200, {"DeliveryType": "Sandbox"}), "sandbox"),
        ("resend", Answer(200, {"data": []}), "example.com is not among"),
        ("mailgun", Answer(200, {"domain": {"state": "unverified"}}), "unverified"),
    ],
    indirect=["provider"],
)
def test_check_passes_a_key_that_may_only_send_and_warns_of_a_sandbox(provider, answer, warning):
    provider.on_request = lambda method, path: method == "GET" and answer
    said = first_transport(Settings(provider_url=provider.url)).check("shop@example.com")
    assert warning in said if warning else said is None
    assert provider.received == []


@pytest.mark.parametrize(
    ("provider", "answer", "words"),
    [
        ("ses", Answer(200, {"SendingEnabled": False}), "has paused this account"),
        ("sendgrid", Answer(200, {"scopes": ["stats.read"]}), "may not send mail"),
    ],
    indirect=["provider"],
)
def test_check_fails_for_an_account_that_cannot_send(provider, answer, words):
    provider.on_request = lambda method, path: answer
    with pytest.raises(TransportError, match=words):
        first_transport(Settings(provider_url=provider.url)).check(None)


@pytest.mark.parametrize(
    ("answer", "size", "verdict", "words"),
    [
        (b"", 2**24, Verdict.IN_DOUBT, "the request was cut off"),
        (b"HTTP/1.1 413 No\r\nContent-Length: 0\r\n\r\n", 2**24, Verdict.MAILS_FAULT, "413"),
        (b"220 This is SMTP\r\n", 0, Verdict.UNANSWERED, "the reply is not HTTP"),
    ],
    ids=["hangs up", "refuses by the headers", "not HTTP"],
)
def test_server_that_does_not_read_the_whole_request(answer, size, verdict, words):
    class Abrupt(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(65536)
            self.request.sendall(answer)
            while not size and self.request.recv(65536):
                pass

    with socketserver.TCPServer(("127.0.0.1", 0), Abrupt) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"mailgun://{KEY}@example.com?endpoint=http://127.0.0.1:{server.server_address[1]}"
        reply = reply_to(url, replace(built(), data=bytes(size)))
        server.shutdown()
    assert (reply.verdict, words in reply.text) == (verdict, True), reply


def test_server_that_stops_reading_is_given_up_on_with_the_mail_unsent():
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        url = f"mailgun://{KEY}@example.com?endpoint=http://127.0.0.1:{deaf.getsockname()[1]}"
        reply = reply_to(url, replace(built(), data=bytes(2**24)), smtp_timeout="200ms")
    assert (reply.verdict, "the request was cut off" in reply.text) == (Verdict.IN_DOUBT, True)


def test_wrong_proxy_or_file_of_certificates_is_named(monkeypatch):
    write_file("ca.pem", "Not a certificate")
    with pytest.raises(SettingsError, match=r"ca\.pem: cannot load smtp_ca_file"):
        in_production("resend://k", smtp_ca_file="ca.pem")
    monkeypatch.setenv("HTTPS_PROXY", "socks5://127.0.0.1")
    with pytest.raises(TransportError, match="HTTPS_PROXY must read"):
        in_production("resend://k?endpoint=https://api.invalid").connect()


@pytest.fixture
def secure(tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1", "api.invalid").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with StandIn("postmark", tls=context) as stand_in:
        yield stand_in


def test_untrusted_certificate_gets_no_key(secure):
    with pytest.raises(TransportError, match="certificate is not trusted"):
        reply_to(secure.url)
    assert secure.requests == []
    assert reply_to(secure.url, smtp_ca_file="ca.pem").verdict is Verdict.ACCEPTED


def test_https_proxy_is_used(secure, monkeypatch):
    asked = []

    def pump(source, sink):
        while data := source.recv(65536):
            sink.sendall(data)

    class Tunnel(socketserver.BaseRequestHandler):
        def handle(self):
            asked.append(self.request.recv(65536))
            with socket.create_connection(("127.0.0.1", secure.port)) as far:
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                back = threading.Thread(target=pump, args=(far, self.request))
                back.start()
                pump(self.request, far)
                far.shutdown(socket.SHUT_WR)
                back.join()

    with socketserver.TCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        serving = threading.Thread(target=proxy.handle_request)
        serving.start()
        monkeypatch.setenv("HTTPS_PROXY", f"http://me:pw@127.0.0.1:{proxy.server_address[1]}")
        url = f"postmark://{KEY}?endpoint=https://api.invalid"
        reply = reply_to(url, smtp_ca_file="ca.pem", redirect_to="zoe@example.com")
        serving.join()
    assert reply.verdict is Verdict.ACCEPTED
    assert asked[0].startswith(b"CONNECT api.invalid:443")
    assert b"Basic bWU6cHc=" in asked[0]


@only("postmark")
def test_another_package_adds_a_transport_and_it_is_guarded(provider, tmp_path, monkeypatch):
    write_file("pigeon.py", "from courriel_worker.transports.api.postmark import Postmark as Loft")
    write_file("pigeon-1.dist-info/METADATA", "Name: pigeon\nVersion: 1\n")
    write_file("pigeon-1.dist-info/entry_points.txt", "[courriel.transports]\npigeon = pigeon:Loft")
    monkeypatch.syspath_prepend(tmp_path)
    assert reply_to(provider.url.replace("postmark", "pigeon")).verdict is Verdict.ACCEPTED
    with pytest.raises(SettingsError, match=r"\(pigeon\) could mail real people"):
        first_transport(Settings(provider_url="pigeon://key"))


def test_smtp_worker_imports_no_http_library():
    program = """
import sys, courriel, courriel_worker.commands.worker as command
command.Worker(courriel.Settings(database_url="dbname=unused", smtp_url="smtp://localhost"))
assert not {"urllib3", "botocore"} & sys.modules.keys()
sys.modules["botocore"] = None
command.Worker(courriel.Settings(database_url="dbname=unused", provider_url="ses://eu-west-3"))
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "pip install 'courriel[ses]'" in result.stderr.splitlines()[-1]
