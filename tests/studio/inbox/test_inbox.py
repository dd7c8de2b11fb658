import psycopg
from playwright.sync_api import expect

import courriel
from courriel.outbox.schema import migrate
from courriel_studio.workspace.sending import relay_host
from tests.support.accessibility import assert_accessible
from tests.support.projects import mjml, write_mail
from tests.support.relay import RecordingRelay
from tests.support.studio import running_studio, type_over


def mail_id(root):
    [path] = root.glob(".courriel/inbox/*.eml")
    return path.stem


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

        for width in (390, 683, 1024):
            page.set_viewport_size({"width": width, "height": 800})
            assert message.locator("mail-frame").bounding_box()["width"] > min(width - 30, 640)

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


def test_with_no_settings_a_test_can_be_left_complained_of_and_bounced(page, tmp_path):
    write_mail(subject="News", body=mjml('<a href="{{ unsubscribe_url }}">Leave</a>'))
    write_mail("plain")
    with running_studio(tmp_path) as studio:

        def send_test(mail="hello", to=""):
            return page.request.post(f"{studio.url}/tests", form={"mail": mail, "to": to}).text()

        assert "1 test queued" in send_test()
        page.goto(f"{studio.url}/inbox")
        link = page.frame_locator(".message iframe").get_by_role("link", name="Leave")
        assert "Unsubscribe from this list?" in page.request.get(link.get_attribute("href")).text()
        page.request.post(f"{studio.url}/inbox/{mail_id(tmp_path)}/bounce")  # as a colleague would
        expect(page.locator(".message .facts .badge")).to_have_text(["Sent", "Bounced"])
        posted = []
        page.on("request", lambda request: request.method == "POST" and posted.append(request))
        for button, shown in [("Unsubscribe", "Unsubscribed"), ("Complain", "Complained")]:
            page.get_by_role("button", name=button).dblclick()
            expect(page.locator(".message .facts .badge")).to_have_text(["Sent", shown])
        assert len(posted) == 2
        refusal = send_test()
        assert "is suppressed" in refusal
        assert '<a href="/outbox/suppressions">' in refusal
        for missing in ("1.eml", "1.html", f"{mail_id(tmp_path)}/attachments/0"):
            assert page.request.get(f"{studio.url}/inbox/{missing}").status == 404
        assert page.request.get(f"{studio.url}/inbox/{mail_id(tmp_path)}.eml").ok
        assert page.request.post(f"{studio.url}/inbox/1/bounce").status == 404
        page.get_by_role("link", name="See or lift it").click()
        expect(page.locator("tbody tr")).to_have_count(3)

        for mail in ("hello", "plain"):
            answer = send_test(mail, "Test@example.com, Sam <sam@example.com>")
            assert "1 test queued for sam@example.com." in answer
            assert "not in allowed_recipients: Test@example.com." in answer
        page.close()


def test_with_an_smtp_url_the_draft_goes_there_and_the_inbox_says_what_failed(
    page, tmp_path, empty_database_url
):
    write_mail(subject="Saved")
    with (
        RecordingRelay().listen() as relay,
        running_studio(tmp_path, database_url=empty_database_url, smtp_url=relay.url) as studio,
    ):
        relay.on_rcpt = lambda address: "550 5.1.1 No such user" if "no@" in address else None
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
        page.locator("#recipient input").fill(
            'me@example.com; "Roy, Zoé" <zoe@example.com> no@example.com'
        )
        page.keyboard.press("Enter")
        expect(page.locator(".toast")).to_contain_text("Your unsaved changes are in it")

        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("link", name="See how it went").click()
        expect(page.locator(".relay li .notice")).to_contain_text("no@example.com 550 5.1.1")
        assert_accessible(page)
        [mail] = relay.received
        assert mail.message["Subject"] == "Draft"
        assert mail.recipients == ["me@example.com", "zoe@example.com"]
        page.close()


def test_a_provider_is_named_without_its_key():
    assert relay_host(courriel.Settings(provider_url="postmark://SECRET")) == "postmark"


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
