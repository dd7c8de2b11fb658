"""The workspace when files are odd, the system is at a limit, or the page has gone."""

import asyncio
import resource
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from starlette.requests import Request

from courriel import Mail, Settings
from courriel.errors import TemplateError
from courriel.project.mails import Project
from courriel.rendering.clients import Client
from courriel.rendering.renderer import Renderer
from courriel_studio.workspace.clients import as_shown_by
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.images import Image, add_image, images_of
from courriel_studio.workspace.live import Changes
from courriel_studio.workspace.renders import Previews, sample_names
from courriel_studio.workspace.reviews import Reviews
from courriel_studio.workspace.steps import Step
from courriel_studio.workspace.undo import Undo
from courriel_studio.workspace.watcher import watch_folders
from tests.support.limits import limited
from tests.support.projects import write_file, write_mail
from tests.support.waiting import wait_until


@pytest.fixture
def project():
    write_mail()
    return Project(Settings())


@pytest.fixture
def folders(project):
    return Folders(Settings())


def test_changes_are_still_seen_when_the_system_allows_no_more_watchers(project, caplog):
    changes, stop = [], threading.Event()
    watching = [project.root], lambda: changes.append(1), stop
    thread = threading.Thread(target=watch_folders, args=watching)
    try:
        with limited(resource.RLIMIT_NOFILE, 0):
            thread.start()
            wait_until(lambda: caplog.text or not thread.is_alive())
        assert "slow to update" in caplog.text
        wait_until(lambda: changes)
        changes.clear()
        write_mail("new")
        wait_until(lambda: changes)
    finally:
        stop.set()
        thread.join()


def test_only_images_that_can_be_read_are_listed(project, folders):
    write_file("templates/_assets/cut.svg", '<svg width="')
    write_file("templates/_assets/notes.txt", "")
    Path("templates/_assets/lost.png").symlink_to("gone.png")
    assert images_of(project, folders) == [Image("cut.svg", 12, 0, 0)]


def test_an_image_that_the_disk_has_no_room_for_leaves_no_file(project, folders):
    with pytest.raises(OSError, match="too large"), limited(resource.RLIMIT_FSIZE, 4):
        add_image(project, folders, "logo", ".svg", b"<svg></svg>")
    assert not list(Path("templates/_assets").iterdir())


def test_images_that_come_at_once_under_one_name_are_all_kept(project, folders):
    images, start = [b"<svg>%d" % number for number in range(8)], threading.Barrier(8)

    def add(data):
        start.wait()
        return add_image(project, folders, "logo", ".svg", data).name

    with ThreadPoolExecutor(8) as pool:
        names = list(pool.map(add, images))
    assert [Path("templates/_assets", name).read_bytes() for name in names] == images


def test_a_preview_follows_a_file_that_becomes_a_link_out_of_the_project(folders):
    previews, subject = Previews(Renderer(Settings()), folders), Path("templates/hello/subject.txt")
    assert previews.get("hello", "en", "default", {}).require().subject == "Hello"
    subject.symlink_to(subject.rename("elsewhere.txt").resolve())
    with pytest.raises(TemplateError, match="leads outside"):
        previews.get("hello", "en", "default", {}).require()


def test_a_name_that_is_refused_still_has_a_sample_to_show_its_error_with(project):
    assert sample_names(project, "../hello") == ["default"]


def test_a_step_writes_no_file_outside_the_folders(folders, tmp_path):
    with pytest.raises(TemplateError, match="outside the templates"):
        Step(folders, {}).write(tmp_path / "other.po", "")


def test_a_clients_view_that_cannot_be_made_says_why_in_the_frame():
    html = f'<p style="width:{"(" * 5000}">'
    mail = Mail(template="hello", locale="en", subject="", text="", html=html)
    assert "nests too deeply" in as_shown_by(Client.OUTLOOK, mail).html


def test_no_review_is_made_for_a_page_that_has_closed(folders):
    async def receive():
        return {"type": "http.disconnect"}

    reviews = Reviews(Renderer(Settings()), folders)
    assert asyncio.run(reviews.get(Request({"type": "http"}, receive), "hello")) is None


def test_the_trash_drops_its_oldest_deletions(project):
    old = [write_file(f".courriel/trash/2000-{number:02}/body.txt", "") for number in range(52)]
    Undo(Settings(), Changes()).discard([project.root / "hello/body.txt"])
    assert [path.exists() for path in old] == [False] * 2 + [True] * 50
