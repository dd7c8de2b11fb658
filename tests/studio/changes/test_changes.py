import pytest
from playwright.sync_api import expect

from tests.support.accessibility import assert_accessible
from tests.support.git import commit_all
from tests.support.processes import run_courriel
from tests.support.projects import mjml, write_file, write_mail
from tests.support.starters import studio_client
from tests.support.studio import NO_DATABASE, running_studio

HOSTILE = "<script>top.hacked=1</script><img src=data:, onerror=top.hacked=1>"


def write_footer(root, words):
    write_file(root / "templates/_partials/footer.mjml", f"<p>{words}</p>")


@pytest.fixture
def root(tmp_path):
    write_footer(tmp_path, "Goodbye")
    for name in ("one", "two"):
        write_mail(name, body=mjml('<p>Hello</p>{% include "_partials/footer.mjml" %}'))
    commit_all()
    return tmp_path


def outlined(page, side):
    return page.frame_locator(f"#side-{side} iframe").locator("[data-changed]")


def test_the_tab_follows_saves_and_commits_and_works_by_keyboard(page, root):
    with running_studio(root, database_url=NO_DATABASE) as studio:
        page.goto(f"{studio.url}/changes")
        expect(page.get_by_text("No mail has changed")).to_be_visible()

        write_footer(root, "Farewell")
        expect(page.locator("#edits ins")).to_have_text("Farewell")
        expect(outlined(page, "before")).to_have_text("Goodbye")
        expect(outlined(page, "after")).to_have_text("Farewell")
        assert_accessible(page)

        page.keyboard.press("2")
        with page.expect_navigation():
            page.keyboard.press("j")
        expect(page.locator("#shown-mail")).to_have_text("two")
        write_footer(root, "So long")
        expect(outlined(page, "after")).to_have_text("So long")
        expect(page.locator("#shown-mail")).to_have_text("two")
        expect(page.get_by_role("slider")).to_be_visible()

        commit_all()
        page.evaluate("dispatchEvent(new Event('focus'))")
        expect(page.get_by_text("No mail has changed")).to_be_visible()
        for revision, answer in (("HEAD~1", "1 change · 2 mails"), ("-x", "git has no revision")):
            page.get_by_role("combobox", name="Compare with").fill(revision)
            page.keyboard.press("Enter")
            expect(page.get_by_text(answer)).to_be_visible()
        page.context.close()


def test_each_of_many_revisions_shows_its_own_past_and_a_new_mail_has_none(root):
    for number in range(4):
        write_footer(root, f"Footer {number}")
        commit_all()
    write_mail("new", text="Brand new")
    client = studio_client()

    def frame(mail, side, back=0):
        query = {"mail": mail, "was": mail, "locale": "en", "sample": "default", "side": side}
        return client.get("/changes/frame", params=query | {"rev": f"HEAD~{back}"}).text

    for back in (0, 1, 2, 3, 0):  # more than the studio keeps in memory
        assert f"Footer {3 - back}" in frame("one", "before", back)
    assert ["Brand new" in frame("new", side) for side in ("before", "after")] == [False, True]


def test_the_report_opens_from_disk_and_runs_nothing_of_a_mails(page, root):
    write_footer(root, f"Farewell{HOSTILE}")
    write_file(root / "templates/one/subject.txt", HOSTILE)
    assert run_courriel("diff", "--out", "report").returncode == 0
    page.expected_errors.append("sandboxed")
    page.goto((root / "report/index.html").as_uri())
    expect(outlined(page, "after").first).to_contain_text("Farewell")
    expect(page.locator(".subject ins")).to_have_text(HOSTILE)
    page.get_by_role("button", name="Overlaid").click()
    expect(page.get_by_role("slider")).to_be_visible()
    assert page.evaluate("window.hacked") is None
    page.get_by_role("link", name="two").click()
    expect(page.locator("#shown-mail")).to_have_text("two")
