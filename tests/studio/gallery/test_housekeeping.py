import re
from pathlib import Path

import pytest

from courriel.checks.checker import Checker
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from tests.support.projects import write_file, write_mail
from tests.support.starters import contents, copy_starter, studio_client
from tests.support.studio import write_catalog


@pytest.fixture
def client():
    copy_starter()
    return studio_client()


def undo(client, response):
    token = response.headers["hx-redirect"].partition("undo=")[2]
    return client.post("/undo", data={"token": token})


def draft(client, file, text):
    client.post("/drafts", data={"file": f"templates/{file}", "text": text, "version": "any"})


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("482913 is your sign-in", ["login_code"]),
        ("reinitialisez votre", ["password_reset"]),
        ("invitation atelier", ["invitation"]),
        ("%(code)s", []),
    ],
)
def test_search_reads_the_subjects_that_readers_see(client, query, found):
    answer = client.get("/switcher", params={"q": query}).text
    assert re.findall(r'href="/templates/([^"]+)"', answer) == found


def test_a_large_project_answers_at_once_and_then_in_full():
    write_catalog(".", "fr", {"Hello": "Bonjour"})
    for number in range(50):
        write_mail(f"news_{number}")
    write_mail("greeting", subject="{{ _('Hello') }} again")
    write_file(write_mail("unreadable") / "samples/default.json", "{,}")
    (write_mail("linked") / "subject.txt").unlink()
    Path("templates/linked/subject.txt").symlink_to(write_file("outside.txt", "again").resolve())
    client = studio_client()

    def found(query, **more):
        answer = client.get("/switcher", params={"q": query, **more}).text
        return re.findall(r'href="/templates/([^"]+)"', answer), "whole=1" not in answer

    assert found("again") == (["greeting"], False)
    assert found("bonjour") == ([], False)
    assert found("bonjour", whole=1) == (["greeting"], True)
    assert found("bonjour") == (["greeting"], False)
    assert found("unreadable", whole=1) == (["unreadable"], True)
    write_catalog(".", "fr", {"Hello": "Salut"})
    assert found("bonjour", whole=1) == ([], True)


def test_a_new_mail_opens_clean_in_each_format(client):
    write_catalog(".", "fr_CA", {})
    for format in ("MJML", "MARKDOWN", "HTML", "TEXT"):
        page = client.post("/mails", data={"name": format, "format": format}).headers["hx-redirect"]
        assert Path(page.partition("edit=")[2]).exists()
        assert Checker(Renderer(Settings())).mail(format) == []


def test_a_files_name_is_refused_as_a_mails(client):
    answer = client.post("/mails", data={"name": "invitation/body.txt"}).text
    assert "is kept for a mail&#39;s own files" in answer


def test_a_duplicate_has_the_draft_and_the_original_stays_as_it_was_saved(client):
    before = contents()
    draft(client, "invitation/subject.txt", "Draft\n")
    client.post("/mails", data={"name": "copy", "like": "invitation"})
    assert Path("templates/copy/subject.txt").read_text() == "Draft\n"
    assert before.items() <= contents().items()
    client.post("/mails", data={"name": "other", "like": "login_code"})
    assert contents()["templates/other/subject.txt"] == before["templates/login_code/subject.txt"]


@pytest.mark.parametrize(
    ("action", "gone"),
    [
        ("/mails/rename", "billing"),
        ("/mails/delete", "billing"),
        ("/samples/rename", "billing/invoice/samples/awkward.json"),
        ("/samples/delete", "billing/invoice/samples/awkward.json"),
    ],
)
def test_each_action_waits_for_a_draft_and_can_be_undone_once(client, action, gone):
    before, form = contents(), {"mail": "billing/invoice", "sample": "awkward", "name": "new"}
    draft(client, "billing/invoice/samples/awkward.json", "{}")
    assert "Save or discard" in client.post(action, data=form).text
    draft(client, "invitation/subject.txt", "The draft of another mail is no obstacle")

    done = client.post(action, data=form)

    assert not Path("templates", gone).exists()
    assert undo(client, done).headers["hx-redirect"].startswith("/templates/billing/invoice")
    assert contents() == before
    assert "can no longer be undone" in undo(client, done).text


def test_a_sample_is_not_renamed_over_another(client):
    before, form = contents(), {"mail": "invitation", "sample": "awkward", "name": "default"}
    assert "exists already" in client.post("/samples/rename", data=form).text
    assert contents() == before


def test_undo_overwrites_nothing_and_a_mail_that_another_uses_stays(client):
    write_mail("a_link", text="See https://example.com/invitation/")
    done = client.post("/mails/delete", data={"mail": "invitation"})
    write_mail("invitation", subject="Newer")
    assert "a file is in the way" in undo(client, done).text
    assert Path("templates/invitation/subject.txt").read_text() == "Newer"
    assert len(list(Path(".courriel/trash").glob("*/invitation/samples/*.json"))) == 2

    write_mail("reminder", subject='{% include "invitation/subject.txt" %}')
    assert (
        "reminder/subject.txt uses"
        in client.post("/mails/delete", data={"mail": "invitation"}).text
    )
