import json
import re
import shutil

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.accessibility import assert_accessible
from tests.support.projects import mjml, write_file, write_mail
from tests.support.studio import editor_text, expect_text, mail_body, type_over
from tests.support.waiting import wait_until


def open_editor(page, studio, name, file="body.mjml"):
    page.goto(f"{studio.url}/templates/{name}?edit=templates/{name}/{file}")
    expect(editor_text(page)).to_be_visible()


def test_a_draft_is_previewed_in_its_own_page_only_until_it_is_saved(studio, page, name):
    file = write_mail(name, text="Before", root=studio.root) / "body.mjml"
    open_editor(page, studio, name)
    expect(page.locator("code-editor .code-tag").first).to_be_visible()

    type_over(page, mjml("{{ _('Welcome') }}"))
    expect(mail_body(page, "fr")).to_have_text("Bienvenue")
    expect(page.locator("#files").get_by_label("Unsaved")).to_be_visible()
    assert "Before" in page.request.get(f"{studio.url}/preview/{name}.html").text()
    assert file.read_text() == mjml("Before")

    page.keyboard.press("Control+s")
    expect(page.locator("#files").get_by_label("Unsaved")).to_have_count(0)
    assert file.read_text() == mjml("{{ _('Welcome') }}")

    page.keyboard.type("a")
    page.keyboard.press("Control+s")
    page.keyboard.type("b")
    page.keyboard.press("Control+s")
    wait_until(lambda: file.read_text().endswith("\nab"))


def test_layouts_are_edited_too_and_drafts_survive_a_change_of_file(studio, page, name):
    layout = write_file(studio.root / "templates/_layouts/frame.mjml", mjml("Old"))
    write_mail(name, body="{% extends '_layouts/frame.mjml' %}", root=studio.root)
    open_editor(page, studio, name, "subject.txt")
    type_over(page, "New subject")

    page.get_by_role("button", name="frame.mjml").click()
    expect_text(page, mjml("Old"))
    type_over(page, mjml("New"))
    page.get_by_role("button", name="Save", exact=True).click()
    wait_until(lambda: layout.read_text() == mjml("New"))

    page.locator("#edit").click()
    expect(page.locator("#editor")).to_be_hidden()
    expect(page.locator("#column-en .subject")).to_have_text("New subject")


def test_a_partial_that_is_named_but_absent_is_written_in_the_browser(studio, page, name):
    write_mail(name, body=mjml("{% include '_partials/new/sign.mjml' %}"), root=studio.root)
    page.goto(f"{studio.url}/templates/{name}")
    page.get_by_role("button", name="Write sign.mjml").click()
    expect(page.locator("#editor-notice")).to_contain_text("does not exist yet")
    type_over(page, "Yours truly")
    expect(mail_body(page)).to_have_text("Yours truly")
    page.keyboard.press("Control+s")
    expect(page.locator("#editor-notice")).to_be_empty()
    assert (studio.root / "templates/_partials/new/sign.mjml").read_text() == "Yours truly"


def test_a_clean_editor_follows_the_disk(studio, page, name):
    folder = write_mail(name, root=studio.root)
    open_editor(page, studio, name, "body.txt")
    write_file(folder / "body.txt", "From another editor")
    expect_text(page, "From another editor")


def test_a_conflict_keeps_both_texts_until_one_is_chosen(studio, page, name):
    file = write_mail(name, root=studio.root) / "body.txt"
    open_editor(page, studio, name, "body.txt")
    type_over(page, "Same\nMine")
    write_file(file, "Same\nTheirs")
    expect(page.get_by_text("This file has changed on disk")).to_be_visible()

    page.keyboard.press("Control+s")
    expect(page.locator("#conflict .marked")).to_have_text(["Theirs", "Mine"])
    assert_accessible(page)
    page.get_by_role("button", name="Keep editing").click()
    expect_text(page, "Same\nMine")
    assert file.read_text() == "Same\nTheirs"

    page.keyboard.press("Control+s")
    page.get_by_role("button", name="Overwrite it with mine").click()
    expect(page.get_by_text("This file has changed on disk")).to_be_hidden()
    assert file.read_text() == "Same\nMine"

    type_over(page, "Mine again")
    write_file(file, "Theirs again")
    page.keyboard.press("Control+s")
    page.get_by_role("button", name="Take the text on disk").click()
    expect_text(page, "Theirs again")
    expect(page.get_by_label("Unsaved")).to_have_count(0)


def test_a_draft_outlives_its_folder(studio, page, name):
    folder = write_mail(name, root=studio.root)
    open_editor(page, studio, name, "body.txt")
    type_over(page, "An hour of work")
    shutil.rmtree(folder)
    expect(page.locator(".failure")).to_be_visible()
    expect_text(page, "An hour of work")
    expect(page.locator("#editor-notice")).to_contain_text("renamed or deleted")
    page.keyboard.press("Control+s")
    page.get_by_role("button", name="Write it again").click()
    expect(page.locator("#show-unsaved")).to_be_hidden()
    assert (folder / "body.txt").read_text() == "An hour of work"


def test_a_draft_outlives_a_view_that_is_refused(studio, page, name):
    write_mail(name, root=studio.root)
    open_editor(page, studio, name, "body.txt")
    page.evaluate("history.replaceState(null, '', location.search + '&sample=../x')")
    type_over(page, "An hour of work")
    expect(page.locator(".toast")).to_contain_text("is not a sample's name")
    expect_text(page, "An hour of work")


def test_a_save_that_the_disk_refuses_says_so_and_keeps_the_draft(studio, page, name):
    write_mail(name, root=studio.root)
    open_editor(page, studio, name, "body.txt/below_a_file.txt")
    type_over(page, "An hour of work")
    page.keyboard.press("Control+s")
    expect(page.locator(".toast.danger")).to_have_text(
        f"templates/{name}/body.txt: the disk refused: File exists"
    )
    expect(page.locator("#files").get_by_label("Unsaved")).to_be_visible()
    (studio.root / "templates" / name / "body.txt").unlink()
    page.keyboard.press("Control+s")
    expect(page.locator("#files").get_by_label("Unsaved")).to_have_count(0)
    expect(page.locator(".toast.danger")).to_have_count(0)


def test_the_keyboard_enters_and_leaves_the_editor(studio, page, name):
    write_mail(name, root=studio.root)
    page.goto(f"{studio.url}/templates/{name}")
    page.keyboard.press("e")
    expect(editor_text(page)).to_be_focused()
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Mark for translation")).to_be_focused()


def test_drafts_and_their_history_outlive_a_reload_and_a_closed_tab(studio, page, name):
    file = write_mail(name, text="One\n\n\nTwo", root=studio.root) / "body.txt"
    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    open_editor(page, studio, name, "body.txt")
    editor_text(page).click()
    page.reload()
    type_over(page, "First\n\n\nTwo")
    assert warnings == []

    page.reload()
    assert warnings == ["beforeunload"]
    expect_text(page, "First\n\n\nTwo")
    page.keyboard.press("Control+z")
    expect_text(page, "One\n\n\nTwo")
    page.keyboard.press("Control+y")
    expect_text(page, "First\n\n\nTwo")

    page.goto("about:blank")
    write_file(file, "One\n\n\nSecond")
    other = page.context.new_page()
    other.goto(f"{studio.url}/inbox")
    other.get_by_role("button", name="Save", exact=True).click()
    other.get_by_role("button", name="Keep both changes").click()
    wait_until(lambda: file.read_text() == "First\n\n\nSecond")


def test_a_step_shares_the_history_of_typing_and_undo_restores_the_bytes(studio, page, name):
    folder = write_mail(name, root=studio.root)
    original = "\ufeff😀\r\nHi {{ who }}\n\r\nEnd\r\n".encode()
    file, sample = write_file(folder / "body.txt", original), folder / "samples/default.json"
    open_editor(page, studio, name, "body.txt")
    editor_text(page).press("Control+End")
    page.keyboard.type("Bye")
    page.get_by_role("button", name="Mark for translation").click()
    expect(editor_text(page)).to_contain_text('{{ _("Hi %(who)s", who=who) }}')
    page.locator(".cm-lintRange-error").first.click()
    page.keyboard.press("Control+.")  # adds the variable to the sample, which is not open
    expect(page.locator("#unsaved-count")).to_have_text("2")

    page.keyboard.press("Control+s")
    expect(page.locator("#show-unsaved")).to_be_hidden()
    assert json.loads(sample.read_text()) == {"who": "Who"}
    assert file.read_bytes().endswith(b'{{ _("End") }}\r\n{{ _("Bye") }}')

    while page.locator("#undo").get_attribute("aria-disabled") == "false":
        page.locator("#undo").click()
    page.keyboard.press("Control+s")
    wait_until(lambda: (file.read_bytes(), sample.read_text()) == (original, "{}"))


def test_a_step_is_refused_if_the_text_changed_while_it_was_worked_out(studio, page, name):
    write_mail(name, root=studio.root)
    open_editor(page, studio, name, "body.txt")

    def answer_late(route):
        answer = route.fetch()
        type_over(page, "Typed meanwhile")
        route.fulfill(response=answer)

    page.route("**/editor/mark", answer_late)
    page.get_by_role("button", name="Mark for translation").click()
    expect(page.locator(".toast")).to_contain_text("The text changed meanwhile")
    expect_text(page, "Typed meanwhile")


def test_completion_fixes_and_search_work_by_keyboard(studio, page, name):
    body = mjml("😀</mj-text><mj-text colr='red'>")
    write_mail(name, body=body, sample={"user": {"name": "Zoé"}}, root=studio.root)
    loaded = []
    page.on("request", lambda request: loaded.append(request.url))
    page.goto(f"{studio.url}/templates/{name}?view=source")
    expect(page.locator("code-view .code-tag").first).to_be_visible()
    assert not [url for url in loaded if "codemirror" in url]

    page.goto(f"{studio.url}/templates/{name}?edit=templates/{name}/body.mjml&line=2&pane=code")
    expect(page.locator(".cm-lintRange-error")).to_have_text("colr")
    page.keyboard.press("Control+.")
    expect(editor_text(page)).to_contain_text("color='red'")

    page.keyboard.press("Control+f")
    page.keyboard.type("😀")
    page.get_by_role("textbox", name="Replace with").press_sequentially("Hi ")
    assert_accessible(page)
    page.get_by_role("button", name="Replace all").press("Enter")
    page.keyboard.press("Escape")
    page.keyboard.press("Control+Home")
    page.keyboard.press("ArrowDown")
    for _ in "<mj-text>Hi ":
        page.keyboard.press("ArrowRight")
    page.keyboard.type("{{ user.n")
    page.get_by_role("option", name="name Zoé").click()
    page.keyboard.type(" }}")
    expect(mail_body(page)).to_have_text("Hi Zoé")


def test_the_tab_of_another_mails_file_says_whose_it_is(studio, name):
    write_mail(name, root=studio.root)
    html = httpx.get(f"{studio.url}/templates/{name}?edit=templates/other/body.txt").text
    assert re.findall(r"^ +(\S*body\.txt)$", html, re.MULTILINE) == ["body.txt", "other/body.txt"]


def test_an_empty_new_partial_is_saved(studio, page, name):
    write_mail(name, body=mjml("Hi{% include '_partials/empty.mjml' %}"), root=studio.root)
    page.goto(f"{studio.url}/templates/{name}")
    page.get_by_role("button", name="Write empty.mjml").click()
    editor_text(page).press("Control+s")
    expect(mail_body(page)).to_have_text("Hi")
    assert (studio.root / "templates/_partials/empty.mjml").read_text() == ""


def test_a_seventh_visible_page_loads_and_all_of_them_stay_live(studio, page, name):
    file = write_mail(name, text="Before", root=studio.root) / "body.mjml"
    pages = [page, *(page.context.new_page() for _ in range(6))]
    for each in pages:
        each.goto(f"{studio.url}/templates/{name}?locale=en&alone=1")
    write_file(file, mjml("After"))
    for each in pages:
        expect(mail_body(each)).to_have_text("After")
        expect(each.locator("#offline")).to_be_hidden()


@pytest.mark.parametrize(
    "use",
    [
        "{{ v|sort }}",
        "{% for k, x in v.items() %}{{ x }}{% endfor %}",
        "{{ v|join }}",
        "{{ v|round }}",
    ],
)
def test_a_variable_is_added_in_the_shape_that_mends_the_mail(studio, name, use):
    folder = write_mail(name, text=use, root=studio.root)
    form = {"mail": name, "sample": "default", "variable": "v"}
    [edit] = httpx.post(f"{studio.url}/editor/variable", data=form).json()["edits"]
    write_file(studio.root / edit["file"], edit["after"])
    assert httpx.get(f"{studio.url}/preview/{name}.txt").is_success
    assert not isinstance(json.loads((folder / "samples/default.json").read_text())["v"], str)
    assert httpx.post(f"{studio.url}/editor/variable", data=form).json()["edits"] == []


@pytest.mark.parametrize(
    ("use", "line"),
    [
        ("{{ n|round }}", 3),
        ("{{ n|currency('EUR') }}", 3),
        ("{{ a.b }}", 2),
        ("{% set x = none %}\n{{ x.y }}", 1),
        ("{{ n|nope }}", None),
    ],
)
def test_an_error_about_a_value_leads_to_its_line_in_the_sample(studio, name, use, line):
    folder = write_mail(name, text=use, root=studio.root)
    write_file(folder / "samples/default.json", '{\n"a": null,\n"n": "many"\n}')
    html = httpx.get(f"{studio.url}/templates/{name}").text
    assert re.findall(r"default\.json&amp;line=(\d+)", html) == ([str(line)] if line else [])


def test_a_sample_with_a_slip_is_said_to_be_unreadable(studio, name):
    folder = write_mail(name, text="{{ who }}", root=studio.root)
    write_file(folder / "samples/default.json", '{"who": "Ada",}')
    html = httpx.get(f"{studio.url}/templates/{name}?panel=variables").text
    assert "The sample cannot be read" in html
    assert "Not in this sample" not in html


def test_an_edited_sample_is_saved_as_a_new_scenario(studio, page, name):
    folder = write_mail(name, text="{{ who }}", sample={"who": "Ada"}, root=studio.root)
    open_editor(page, studio, name, "samples/default.json")
    type_over(page, '{"who": "Zoé"}')
    expect(mail_body(page)).to_have_text("Zoé")

    page.get_by_role("button", name="Save as…").click()
    page.keyboard.type("default\n")
    expect(page.get_by_role("dialog")).to_contain_text("exists already")
    page.get_by_role("dialog").get_by_label("Name").fill("accented")
    page.keyboard.press("Enter")

    expect(page.locator("#sample")).to_have_value("accented")
    expect(page.get_by_label("Unsaved")).to_have_count(0)
    assert json.loads((folder / "samples/accented.json").read_text()) == {"who": "Zoé"}
    assert json.loads((folder / "samples/default.json").read_text()) == {"who": "Ada"}


def test_a_variable_that_the_sample_lacks_is_added_in_one_click(studio, page, name):
    text = "{{ who }} {% for line in order.lines %}{{ line.price | currency('EUR') }}{% endfor %}"
    write_mail(name, text=text, sample={"who": "Ada"}, root=studio.root)
    page.goto(f"{studio.url}/templates/{name}?panel=variables")
    expect(page.locator("#variables dt")).to_have_text(["order", "who"])
    expect(page.locator("#variables dd")).to_contain_text(["Not in this sample", '"Ada"'])
    assert_accessible(page)

    page.locator(".failure").get_by_role("button", name="Add order to the sample").click()
    expect(mail_body(page)).to_have_text("Ada €19.90")


def test_a_slow_or_failed_save_loses_nothing_that_was_typed(studio, page, name):
    file = write_mail(name, root=studio.root) / "body.txt"
    unsaved, held = page.locator("#files").get_by_label("Unsaved"), []
    open_editor(page, studio, name, "body.txt")
    page.route(f"{studio.url}/files", lambda route: held.append(route))

    def save():
        with page.expect_request(f"{studio.url}/files"):
            page.keyboard.press("Control+s")
        wait_until(lambda: page.evaluate("true") and held)  # Playwright runs handlers in its calls
        return held.pop()

    type_over(page, "One")
    slow = save()
    page.keyboard.type(" two")
    with page.expect_response(f"{studio.url}/files"):
        slow.continue_()
    assert file.read_text() == "One"
    expect_text(page, "One two")
    expect(unsaved).to_be_visible()

    page.expected_errors.append("ERR_FAILED")
    save().abort()
    expect(page.locator("#toasts")).to_contain_text("The studio did not answer")
    expect(unsaved).to_be_visible()

    save().continue_()
    expect(unsaved).to_have_count(0)
    assert file.read_text() == "One two"
