"""What the studio answers to requests that are odd, or that come too late. No browser is needed."""

import asyncio
import re

import pytest

from courriel.settings import Settings
from courriel_studio.app import create_studio
from courriel_studio.shell.forms import MAX_FORM_BYTES
from courriel_studio.workspace.images import Image
from courriel_studio.workspace.live import Changes
from tests.support.projects import mjml, write_file, write_mail
from tests.support.starters import studio_client


@pytest.mark.parametrize(
    ("url", "status", "shown"),
    [
        ("/preview/note.html", 200, "<body>1 &lt; 2"),
        ("/preview/note.pdf", 404, "There is nothing here"),
        ("/templates/note?view=raw", 200, "max_message_bytes"),
        ("/undo/forgotten", 204, ""),
    ],
)
def test_an_odd_address_gets_a_clear_answer(url, status, shown):
    write_file("templates/note/subject.txt", "A note")
    write_file("templates/note/body.txt", "1 < 2" + " and so on" * 500)
    client = studio_client(max_message_bytes=2000)
    del client.headers["HX-Request"]
    answer = client.get(url)
    assert answer.status_code == status
    assert shown in answer.text


@pytest.mark.parametrize(
    ("url", "form", "shown"),
    [
        ("/tests", {"mail": "hello", "to": "a@example.com " * 200}, "too many addresses"),
        ("/editor/fix", {"file": "templates/hello/body.txt", "line": 1}, "changed since it was"),
        ("/undo", {"token": "forgotten"}, "can no longer be undone"),
    ],
)
def test_a_form_that_cannot_be_obeyed_says_why(url, form, shown):
    write_mail()
    assert shown in studio_client().post(url, data=form).text


@pytest.mark.parametrize("file", ["body.mjml", "samples/default.json"])
def test_the_page_of_a_mail_whose_file_is_a_link_out_shows_none_of_it(file):
    path = write_mail() / file
    path.unlink()
    path.symlink_to(write_file("elsewhere.txt", "Private words").resolve())
    page = studio_client().get("/templates/hello", params={"edit": f"templates/hello/{file}"}).text
    assert "outside the templates" in page
    assert "Private words" not in page


def test_a_finding_gets_a_capital_unless_it_opens_with_the_users_name():
    body = mjml('{{ ink }} <a href="http://example.com/">{{ ink }}</a>')
    write_mail(body=body, text="http://example.com/", sample={"ink": "Red"})
    page = studio_client().get("/findings/hello").text
    classes = {text: name for name, text in re.findall(r'<p class="spacer (\w*)">\s*(\w+)', page)}
    assert classes.pop("ink") == ""
    assert set(classes.values()) == {"sentence"}


@pytest.mark.parametrize("path", ["/status/hello", "/findings/hello"])
def test_a_mail_is_not_checked_for_a_page_that_has_closed(path):
    write_mail()
    scope = {"type": "http", "method": "GET", "path": path, "headers": [(b"host", b"localhost")]}
    sent = []

    async def receive():
        return {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)

    asyncio.run(create_studio(Settings(), Changes())(scope, receive, send))
    assert sent[0]["status"] == 204


def test_a_form_over_the_limit_is_refused():
    body = b"to=" + b"a" * MAX_FORM_BYTES
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    assert studio_client().post("/tests", content=body, headers=headers).status_code == 413


@pytest.mark.parametrize(
    ("data", "size"),
    [
        (b'<svg viewBox="0 0 40 20.4"/>', (40, 20)),
        (b'<svg width="100%"/>', (0, 0)),
        (b"\x89PNG\r\n\x1a\n and no more", (0, 0)),
    ],
)
def test_an_image_has_the_size_that_it_states_or_none(data, size):
    image = Image.of("picture", data)
    assert (image.width, image.height) == size
