"""The main job, with every real part: edit a mail, see it in two languages, send it, read it."""

from playwright.sync_api import expect

from tests.support.accessibility import assert_accessible
from tests.support.processes import run_courriel
from tests.support.studio import mail_body, running_studio
from tests.support.waiting import wait_until


def test_a_saved_change_shows_in_both_languages_and_arrives_in_the_inbox(page, tmp_path):
    assert run_courriel("init").returncode == 0
    body = tmp_path / "templates/password_reset/body.mjml"

    with running_studio(tmp_path) as studio:
        page.goto(studio.url)
        page.get_by_role("link", name="password_reset").click()
        expect(mail_body(page, "fr")).to_contain_text("Réinitialisez")

        added = "<mj-text>{{ 1234.5 | currency('EUR') }}</mj-text><mj-divider"
        body.write_text(body.read_text().replace("<mj-divider", added))
        expect(mail_body(page, "en")).to_contain_text("€1,234.50")
        expect(mail_body(page, "fr")).to_contain_text("1 234,50 €")

        page.get_by_role("button", name="Send test").click()
        expect(page.locator(".toast")).to_contain_text("2 tests queued")
        # The second half of a double click sends nothing, however late it comes.
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        page.get_by_role("link", name="Open the inbox").click()
        expect(page.locator("#arrivals a")).to_have_count(2)
        page.locator("#arrivals a", has_text="Réinitialisez").click()
        arrived = page.frame_locator(".message iframe")
        expect(arrived.locator("body")).to_contain_text("1 234,50 €")
        wait_until(lambda: arrived.locator("img").first.evaluate("logo => logo.naturalWidth"))
        expect(page.locator(".message .facts .badge")).to_have_text("Sent")
        assert_accessible(page)

        shown = page.request.get(studio.url + page.locator(".message iframe").get_attribute("src"))
        preview = page.request.get(
            f"{studio.url}/preview/password_reset.html?locale=fr&scheme=light"
        )
        assert shown.text().strip() == preview.text().strip()

        page.get_by_role("navigation", name="Studio").get_by_role("link", name="Outbox").click()
        page.wait_for_url("**/outbox/")
        expect(page.locator("main")).to_contain_text("Sent")
        page.close()
