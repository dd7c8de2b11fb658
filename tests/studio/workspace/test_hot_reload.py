import shutil

from playwright.sync_api import expect

from tests.support.accessibility import assert_accessible
from tests.support.processes import free_port
from tests.support.projects import mjml, write_file, write_mail
from tests.support.studio import NO_DATABASE, mail_body, running_studio, type_over, write_catalog

LONG = "<p>filler</p>" * 120


def open_mail(page, studio, name):
    page.goto(f"{studio.url}/templates/{name}")
    expect(page.locator("#finding-counts .badge").first).to_be_visible()


def test_a_save_repaints_each_language_in_place_and_keeps_the_scroll(studio, page, name):
    folder = write_mail(name, body=mjml("{{ _('Hello') }}" + LONG), root=studio.root)
    open_mail(page, studio, name)
    mail_body(page).evaluate("body => { body.lastElementChild.kept = true; scrollTo(0, 500) }")

    write_file(folder / "body.mjml", mjml("{{ _('Welcome') }}" + LONG))
    write_file(folder / "subject.txt", "{{ _('Thanks') }}")

    expect(mail_body(page, "en")).to_contain_text("Welcome")
    expect(mail_body(page, "fr")).to_contain_text("Bienvenue")
    expect(page.locator(".envelope .subject")).to_have_text(["Thanks", "Merci"])
    state = "body => [body.lastElementChild.kept, Math.round(scrollY)]"
    assert mail_body(page).evaluate(state) == [True, 500]


def test_a_save_leaves_other_mails_alone(studio, page, name):
    mine = write_mail(name, root=studio.root)
    other = write_mail(f"{name}_other", root=studio.root)
    page.add_init_script(
        "paints = []; addEventListener('mail-frame:paint', (e) => paints.push(e.target.id))"
    )
    open_mail(page, studio, name)
    page.evaluate("paints.length = 0")

    with page.expect_response(f"**/templates/{name}"):
        write_file(other / "body.mjml", mjml("Elsewhere"))
    assert page.evaluate("paints") == []

    write_file(mine / "body.mjml", mjml("Here"))
    expect(mail_body(page)).to_contain_text("Here")
    assert page.evaluate("paints")


def test_the_last_content_wins_however_it_is_saved(studio, page, name):
    folder = write_mail(name, root=studio.root)
    open_mail(page, studio, name)

    write_file(folder / ".body.mjml.swp", mjml("By rename")).replace(folder / "body.mjml")
    expect(mail_body(page)).to_contain_text("By rename")

    for number in range(20):
        write_file(folder / "body.mjml", mjml(f"Save {number:02}."))
    expect(mail_body(page)).to_contain_text("Save 19.")


def test_a_change_that_raises_no_event_is_noticed(studio, page, name, tmp_path):
    folder = write_mail(name, root=studio.root)
    unwatched = tmp_path / "subject.txt"
    unwatched.hardlink_to(folder / "subject.txt")
    open_mail(page, studio, name)
    unwatched.write_text("As on a network share")
    expect(page.locator("#column-en .subject")).to_have_text("As on a network share")


def test_a_nested_partial_a_sample_and_a_catalog_each_repaint(studio, page, name):
    partials = studio.root / "templates/_partials"
    write_file(partials / "outer.mjml", "{% include '_partials/inner.mjml' %}")
    write_file(partials / "inner.mjml", "first")
    body = mjml("{% include '_partials/outer.mjml' %} {{ who }} {{ _('Hello') }}")
    folder = write_mail(name, body=body, sample={"who": "Ada"}, root=studio.root)
    open_mail(page, studio, f"{name}?locale=de")
    expect(page.get_by_text("Falls back to English")).to_be_visible()

    write_file(partials / "inner.mjml", "second")
    expect(mail_body(page, "de")).to_have_text("second Ada Hello")
    write_file(folder / "samples/default.json", '{"who": "Zoé"}')
    expect(mail_body(page, "de")).to_have_text("second Zoé Hello")
    catalog = write_catalog(studio.root, "de", {"Hello": "Hallo"})
    expect(mail_body(page, "de")).to_have_text("second Zoé Hallo")
    write_catalog(studio.root, "de", {"Hello": "Servus"})
    expect(mail_body(page, "de")).to_have_text("second Zoé Servus")
    shutil.rmtree(catalog.parents[1])
    expect(mail_body(page, "de")).to_have_text("second Zoé Hello")


def test_an_error_shows_at_its_line_over_the_last_good_render_then_clears(studio, page, name):
    folder = write_mail(name, text="Good", root=studio.root)
    open_mail(page, studio, name)

    write_file(folder / "body.mjml", mjml("{% if %}"))
    failure = page.locator(".failure")
    expect(failure.get_by_role("link")).to_have_text(f"templates/{name}/body.mjml:2")
    expect(failure.locator(".marked")).to_have_text("<mj-text>{% if %}</mj-text>")
    page.reload()
    expect(failure).to_have_count(1)
    expect(mail_body(page)).to_have_text("Good")
    assert_accessible(page)

    write_file(folder / "body.mjml", mjml("Mended"))
    expect(failure).to_have_count(0)
    expect(mail_body(page)).to_have_text("Mended")


def test_folders_that_appear_or_are_replaced_are_watched(page, tmp_path):
    def listed():
        return page.locator(".cards h2")

    with running_studio(tmp_path, database_url=NO_DATABASE) as studio:
        page.goto(studio.url)
        expect(page.get_by_text("No mails yet")).to_be_visible()
        write_mail("first")
        expect(listed()).to_have_text(["first"])

        shutil.rmtree("templates")  # as `git checkout` does
        write_mail("second")
        expect(listed()).to_have_text(["second"])
        write_mail("third")
        expect(listed()).to_have_text(["second", "third"])

        open_mail(page, studio, "third")
        write_catalog(tmp_path, "fr", {"Hello": "Bonjour"})
        expect(page.locator("#column-fr")).to_be_visible()
        page.close()


def test_a_page_and_its_draft_outlive_a_restart_of_the_studio(page, tmp_path):
    page.expected_errors += ["net::ERR_", "Failed to fetch"]
    folder = write_mail("hello")
    options = {"port": free_port(), "database_url": NO_DATABASE}
    with running_studio(tmp_path, **options) as studio:
        open_mail(page, studio, "hello?edit=templates/hello/subject.txt")
        type_over(page, "Unsaved")
        expect(page.locator(".envelope .subject")).to_have_text("Unsaved")
    expect(page.get_by_text("Studio stopped")).to_be_visible()
    write_file(folder / "body.mjml", mjml("Saved meanwhile"))

    with running_studio(tmp_path, **options):
        expect(mail_body(page)).to_have_text("Saved meanwhile")
        expect(page.get_by_text("Studio stopped")).to_be_hidden()
        write_file(folder / "body.mjml", mjml("Saved afterwards"))
        expect(mail_body(page)).to_have_text("Saved afterwards")
        expect(page.locator(".envelope .subject")).to_have_text("Unsaved")


def test_a_save_of_an_included_file_repaints(studio, page, name):
    body = '<mjml><mj-body><mj-include path="./part.mjml" /></mj-body></mjml>'
    part = write_file(studio.root / "templates" / name / "part.mjml", mjml("Before"))
    write_mail(name, body=body, root=studio.root)
    open_mail(page, studio, name)
    expect(mail_body(page)).to_contain_text("Before")
    write_file(part, mjml("{{ _('Welcome') }}"))
    expect(mail_body(page, "fr")).to_contain_text("Bienvenue")
