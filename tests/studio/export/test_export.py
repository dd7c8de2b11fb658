import resource
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from courriel import CourrielError, Settings
from courriel_studio.export.site import export_gallery
from tests.support.accessibility import assert_accessible
from tests.support.limits import limited
from tests.support.processes import run_courriel
from tests.support.projects import mjml, write_file, write_mail
from tests.support.studio import write_catalog


def test_a_reviewer_browses_every_locale_and_sample_from_disk(page, tmp_path):
    text = "{{ _('Hello') }} {{ who }}"
    folder = write_mail(
        "billing/reçu", subject="{{ _('Hello') }}", text=text, sample={"who": "Ada"}
    )
    write_file(folder / "samples/long name.json", '{"who": "Zoé"}')
    write_catalog(".", "fr", {"Hello": "Bonjour"})
    assert run_courriel("export", "out").returncode == 0

    page.goto((tmp_path / "out").rename(tmp_path / "moved").joinpath("index.html").as_uri())
    expect(page.frame_locator("iframe").locator("body")).to_have_text("Hello Ada")
    assert_accessible(page)
    page.get_by_role("link", name="billing/reçu").click()
    page.get_by_role("link", name="long name").click()
    french = page.get_by_role("region", name="French")
    expect(french.locator(".subject")).to_have_text("Bonjour")
    expect(french.frame_locator("iframe").locator("body")).to_have_text("Bonjour Zoé")
    assert_accessible(page)
    french.get_by_role("link", name="Text").click()
    expect(page.locator("body")).to_have_text("Bonjour Zoé")


def test_a_sample_named_like_a_render_keeps_its_page_and_links_open(page, tmp_path):
    body = mjml('<a href="https://shop.example/">{{ who }}</a>')
    folder = write_mail(body=body, sample={"who": "Ada"})
    write_file(folder / "samples/default.en.json", '{"who": "Zoé"}')
    export_gallery(Settings(), Path("out"))
    page.context.route("https://shop.example/", lambda route: route.fulfill(body="The shop"))

    page.goto((tmp_path / "out/mails/hello/default.html").as_uri())
    expect(page.frame_locator("iframe").locator("body")).to_have_text("Ada")
    page.get_by_role("link", name="default.en").click()
    with page.context.expect_page() as opened:
        page.frame_locator("iframe").get_by_role("link", name="Zoé").click()
    expect(opened.value.locator("body")).to_have_text("The shop")


def test_a_render_opened_on_its_own_runs_no_script(page):
    page.expected_errors.append("script-src 'none'")
    write_mail(body=mjml("Quiet<script>document.body.textContent = 'Loud'</script>"))
    export_gallery(Settings(), Path("out"))
    page.goto(Path("out/mails/hello/default.en.html").resolve().as_uri())
    expect(page.locator("body")).to_have_text("Quiet")
    expect(page.locator("html")).to_have_attribute("lang", "en")


def test_a_second_export_drops_deleted_mails_and_reports_broken_ones():
    old = write_mail("old")
    export_gallery(Settings(), Path("out"))
    shutil.rmtree(old)
    write_mail("broken", text="{{ missing }}")
    write_mail("good")

    result = run_courriel("export", "out")

    assert result.returncode == 1
    assert result.stderr.startswith("templates/broken/body.mjml:2: 'missing' is not in the context")
    assert sorted(path.name for path in Path("out/mails").iterdir()) == ["broken", "good"]


def test_an_export_that_fails_halfway_leaves_the_earlier_one_whole():
    write_mail()
    export_gallery(Settings(), Path("out"))
    before = sorted(Path("out").rglob("*"))
    with pytest.raises(OSError, match="too large"), limited(resource.RLIMIT_FSIZE, 1000):
        export_gallery(Settings(), Path("out"))
    assert sorted(Path("out").rglob("*")) == before


@pytest.mark.parametrize(
    ("folder", "refusal"),
    [
        ("site", "is not from an earlier export"),
        ("templates", "among the mails' own files"),
        ("locales/out", "among the mails' own files"),
    ],
)
def test_an_export_is_not_written_among_other_files(folder, refusal):
    write_mail()
    write_file("site/static/app.css", "theirs")
    before = sorted(Path().rglob("*"))
    with pytest.raises(CourrielError, match=refusal):
        export_gallery(Settings(), Path(folder))
    assert sorted(Path().rglob("*")) == before


def test_a_project_with_no_mail_is_refused():
    with pytest.raises(CourrielError, match="there is no mail in templates"):
        export_gallery(Settings(), Path("out"))
