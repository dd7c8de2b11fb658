import psycopg
from playwright.sync_api import expect

import courriel
from courriel.outbox.schema import migrate
from tests.support.accessibility import assert_accessible
from tests.support.projects import mjml, write_mail
from tests.support.studio import running_studio, type_over


def test_a_local_apps_mail_arrives_with_its_attachment_and_its_row(
    page, tmp_path, database_url, conn
):
    page.expected_errors.append("Blocked script execution")
    write_mail(subject="<i>Zoé</i>", text="Plain", body=mjml("Rich<script>top.ran = 1</script>"))
    mailer = courriel.Mailer(courriel.Settings(sender="Shop <shop@example.com>"))
    content = "reçu\r\n<script>\n".encode()

    with running_studio(tmp_path, database_url=database_url) as studio:
        page.goto(f"{studio.url}/inbox")
        expect(page.get_by_text("Worker running")).to_be_visible()
        expect(page.get_by_text("Nothing has arrived yet")).to_be_visible()
        assert_accessible(page)
        receipt = mailer.render_and_enqueue(
            conn,
            "hello",
            to="Zoé <zoé@example.com>",
            bcc="audit@example.com",
            attachments=[courriel.Attachment("reçu été.html", content)],
        )
        conn.commit()

        message = page.locator(".message")
        expect(message.locator("h2")).to_have_text("<i>Zoé</i>")
        expect(message.frame_locator("iframe").locator("body")).to_have_text("Rich")
        expect(message.locator(".facts")).to_contain_text("Zoé <zoé@example.com>")
        expect(message.locator(".facts")).to_contain_text("audit@example.com")
        expect(message.locator(".facts .badge")).to_have_text("Sent")
        assert page.evaluate("window.ran") is None
        assert_accessible(page)

        with page.expect_download() as download:
            page.get_by_role("link", name="reçu été.html").click()
        assert download.value.path().read_bytes() == content
        page.get_by_role("link", name="Text", exact=True).click()
        expect(message.locator("pre")).to_have_text("Plain")
        page.get_by_role("link", name=f"Row {receipt.id}").click()
        expect(page.locator("main")).to_contain_text("audit@example.com")

        page.goto(f"{studio.url}/inbox")
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Empty").click()
        expect(page.get_by_text("Nothing has arrived yet")).to_be_visible()
        page.close()


def test_with_an_smtp_url_tests_go_there_once_the_database_is_migrated(
    page, tmp_path, empty_database_url, mailpit
):
    write_mail(subject="Saved")
    with running_studio(
        tmp_path, database_url=empty_database_url, smtp_url=mailpit.smtp_url
    ) as studio:
        page.goto(f"{studio.url}/inbox")
        expect(page.locator(".empty")).to_contain_text("courriel migrate")
        with psycopg.connect(empty_database_url) as conn:
            migrate(conn)
        expect(page.get_by_text("Mails go to 127.0.0.1")).to_be_visible()

        page.goto(f"{studio.url}/templates/hello?edit=templates/hello/subject.txt")
        type_over(page, "Draft")
        expect(page.locator(".envelope .subject")).to_have_text("Draft")
        page.get_by_role("button", name="Send test").click()
        page.locator("#recipient input").fill("not an address")
        page.keyboard.press("Enter")
        expect(page.locator(".toast.danger")).to_contain_text("not an address")
        page.locator("#recipient input").fill("me@example.com")
        page.keyboard.press("Enter")
        expect(page.locator(".toast")).to_contain_text("Unsaved changes were left out")

        [mail] = mailpit.wait_for(1)
        assert (mail["Subject"], mail["To"][0]["Address"]) == ("Saved", "me@example.com")
        page.close()


def test_without_postgresql_previews_work_and_the_studio_says_what_to_install(page, tmp_path):
    write_mail(text="Still here")
    with running_studio(tmp_path, postgres_bin=tmp_path) as studio:
        page.goto(f"{studio.url}/templates/hello")
        expect(page.frame_locator("iframe").locator("body")).to_have_text("Still here")
        page.keyboard.press("t")
        expect(page.locator(".toast")).to_contain_text("holds no postgres and initdb")
        page.goto(f"{studio.url}/inbox")
        expect(page.locator(".empty")).to_contain_text("holds no postgres and initdb")
        assert_accessible(page)
        page.close()
