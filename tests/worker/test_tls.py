"""TLS with a private CA, always verified."""

import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
import trustme

from courriel import Settings
from courriel_worker.transports.seam import TransportError
from courriel_worker.transports.smtp.wire import Wire
from tests.support.providers import first_transport
from tests.support.relay import RecordingRelay
from tests.support.waiting import wait_until

AUTHORITY = trustme.CA()
both_schemes = pytest.mark.parametrize("scheme", ["smtp", "smtps"])


@pytest.fixture
def ca_file(tmp_path):
    AUTHORITY.cert_pem.write_to_path(tmp_path / "ca.pem")
    return tmp_path / "ca.pem"


def secure_relay(scheme, name="127.0.0.1", password="secret"):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    AUTHORITY.issue_cert(name).configure_cert(context)
    relay = RecordingRelay(tls=context, implicit_tls=scheme == "smtps", login=("me@x.fr", password))
    relay.url = f"{scheme}://me%40x.fr:{quote(password, safe='')}@127.0.0.1:{relay.port}"
    return relay.listen()


@pytest.mark.parametrize(("scheme", "password"), [("smtp", "p@ss/w:rd#%"), ("smtps", "sésame")])
def test_mail_travels_encrypted_with_the_same_guarantees(outbox, ca_file, scheme, password):
    with secure_relay(scheme, password=password) as relay:
        relay.on_mail = lambda so_far: so_far == 10 and "421 Enough"
        relay.on_rcpt = lambda address: address == "user7@example.com" and "550 5.1.1 Unknown"
        outbox.send_many(60)
        outbox.drain(smtp_url=relay.url, smtp_ca_file=ca_file, smtp_connections=2)
    assert (outbox.states(), outbox.attempts_spent()) == ({"sent": 59, "failed": 1}, 60)
    assert len(set(relay.recipients)) == len(relay.received) == 59
    assert all(mail.encrypted for mail in relay.received)
    assert set(relay.logins) == {("me@x.fr", password)}


@both_schemes
@pytest.mark.parametrize("fault", ["unknown authority", "other name"])
def test_bad_certificate_gets_no_password(outbox, ca_file, scheme, fault):
    name, trusted = ("127.0.0.1", None) if fault == "unknown authority" else ("x.test", ca_file)
    with secure_relay(scheme, name) as relay, pytest.raises(TransportError, match="not trusted"):
        first_transport(outbox.settings(smtp_url=relay.url, smtp_ca_file=trusted)).check(None)
    assert relay.logins == []


@pytest.mark.parametrize("relay", [{"login": ("me", "secret")}], indirect=True)
def test_relay_without_starttls_gets_no_password_and_no_mail(outbox, relay, caplog):
    outbox.send()
    with outbox.worker(smtp_url=f"smtp://me:secret@127.0.0.1:{relay.port}"):
        wait_until(lambda: "does not offer STARTTLS" in caplog.text)
    assert (relay.logins, relay.tries, outbox.states()) == ([], {}, {"queued": 1})


@pytest.mark.parametrize("relay", [{"login": ("me", "secret")}], indirect=True)
@pytest.mark.parametrize(
    ("start", "has_oauth", "reason"),
    [
        ("smtps://", False, "does not start with TLS"),
        ("smtp+insecure://me:s%C3%A9same@", False, "refuses the login"),
        ("smtp+insecure://me@", True, "does not offer XOAUTH2"),
    ],
)
def test_relay_that_cannot_be_used_says_why(relay, start, has_oauth, reason):
    oauth = {"token_url": f"http://127.0.0.1:{relay.port}", "client_id": "me", "scope": "mail"}
    url = f"{start}127.0.0.1:{relay.port}"
    settings = Settings.isolated(smtp_url=url, smtp_oauth=oauth if has_oauth else {})
    with pytest.raises(TransportError, match=reason):
        first_transport(settings).check(None)


def test_tls_record_that_holds_no_reply_does_not_end_the_connection():
    server, client = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    AUTHORITY.issue_cert("relay.test").configure_cert(server)
    AUTHORITY.configure_trust(client)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        ours, theirs = socket.create_connection(listener.getsockname()), listener.accept()[0]
    with ThreadPoolExecutor() as threads:
        accepting = threads.submit(server.wrap_socket, theirs, server_side=True)
        wire = Wire(client.wrap_socket(ours, server_hostname="relay.test"), 30)
    with accepting.result() as relay:  # TLS 1.3 has now sent its session tickets
        assert (wire.answers_within(0.05), wire.is_open) == (False, True)
        relay.sendall(b"250 OK\r\n")
        assert wire.read("MAIL").code == 250
    wire.hang_up()
