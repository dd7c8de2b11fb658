import signal
import socket
import subprocess
import sys

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from courriel import CourrielError
from courriel_studio.commands.listening import listen
from tests.support.processes import is_gone, run_courriel
from tests.support.projects import mjml, write_file, write_mail
from tests.support.studio import NO_DATABASE, mail_body, running_studio
from tests.support.waiting import wait_until


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=["term", "kill"])
def test_the_database_ends_with_the_studio(tmp_path, how):
    write_mail()
    with running_studio(tmp_path) as studio:
        assert httpx.post(f"{studio.url}/tests", data={"mail": "hello"}, timeout=60).is_success
        assert "postgresql://" in (url_file := tmp_path / ".courriel/database_url").read_text()
        children = psutil.Process(studio.pid).children(recursive=True)
        assert "postgres" in {child.name() for child in children if not is_gone(child)}
        with httpx.stream("GET", f"{studio.url}/events"):  # an open page must not hold it up
            status = studio.stop(how)

    wait_until(lambda: all(map(is_gone, children)))
    assert url_file.exists() == (how == signal.SIGKILL)
    assert status == (0 if how == signal.SIGTERM else -how)
    assert studio.output == f"courriel studio ready at {studio.url}\n"


def test_a_taken_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run_courriel("studio", "--port", port)
    assert result.stderr == f"Error: port {port} is in use. Choose another with --port.\n"


def test_an_address_that_cannot_be_listened_on_is_named():
    # An IPv6 socket of ours takes no IPv4 address, even in this form.
    with pytest.raises(CourrielError, match=r"cannot listen on ::ffff:127.*another --host"):
        listen("::ffff:127.0.0.1", 0)


def test_off_loopback_it_refuses_to_start_without_a_password():
    result = run_courriel("studio", "--host", "0.0.0.0", "--port", 0)
    assert (result.returncode, "COURRIEL_ADMIN_PASSWORD" in result.stderr) == (1, True)


def test_off_loopback_every_page_is_behind_the_password(page, tmp_path):
    folder = write_mail(text="Private")
    settings = {"admin_password": "correct horse", "database_url": NO_DATABASE}
    with running_studio(tmp_path, "--host", "0.0.0.0", **settings) as studio:
        url = studio.url.replace("0.0.0.0", "127.0.0.1")
        for path in ("/", "/preview/hello.html", "/events", "/inbox", "/outbox/", "/translate"):
            assert httpx.get(url + path).headers["location"].startswith("/login")
        assert httpx.post(f"{url}/mails", data={"name": "new"}).is_redirect

        page.goto(f"{url}/templates/hello")
        page.get_by_label("Password").fill("correct horse")
        page.keyboard.press("Enter")
        expect(mail_body(page)).to_have_text("Private")
        write_file(folder / "body.mjml", mjml("Live"))
        expect(mail_body(page)).to_have_text("Live")
        page.expected_errors.append("status of 401")  # for a refresh that the sign-out overtakes
        page.get_by_label("Sign out").click()
        expect(page.get_by_label("Password")).to_be_visible()
        page.close()


def test_the_first_page_waits_for_no_heavy_import():
    script = "import sys, courriel_studio.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    late = {"psycopg", "aiosmtpd", "email_validator", "courriel.checks.checker", "courriel_worker"}
    assert "courriel_studio.app" in loaded
    assert late.isdisjoint(loaded)


def test_the_interface_follows_the_browsers_language(studio):
    def gallery(languages):
        return httpx.get(studio.url, headers={"Accept-Language": languages}).text

    assert '<html lang="fr">' in gallery("de, en;q=0.5, fr-CA;q=0.8")
    assert "New mail" not in gallery("fr")
    for languages in ("de", "en-GB, fr", "fr;q=0", ";q=x,,*"):
        assert "New mail" in gallery(languages)
