import pytest

from courriel.checks.checker import Checker
from courriel.project.files import Files
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from courriel_studio.workspace.documents import with_images_embedded
from tests.support.projects import REPOSITORY

NAMES = [
    "billing/invoice",
    "invitation",
    "login_code",
    "order_confirmation",
    "password_changed",
    "password_reset",
]
AXE = (REPOSITORY / "tests/studio/vendor/axe-core/axe.min.js").read_text(encoding="utf-8")
LOW_CONTRAST = """async () => (await axe.run({runOnly: ["color-contrast"]}))
    .violations.flatMap(violation => violation.nodes.map(node => node.html))"""


def starter(**settings):
    folders = {"templates": REPOSITORY / "templates", "locales": REPOSITORY / "locales"}
    return Renderer(Settings(**folders, **settings))


def show(page, name, sample, locale):
    renderer = starter()
    mail = renderer.render(name, renderer.project.sample(name, sample, Files()), locale=locale)
    page.set_content(with_images_embedded(mail.html, mail.images))


def test_the_starter_mails_give_no_finding():
    renderer = starter()
    assert renderer.project.mails() == NAMES
    for name in NAMES:
        assert renderer.project.samples(name) == ["default", "awkward"]
        assert Checker(renderer).mail(name) == []


def test_a_reset_needs_only_a_name_and_a_link():
    context = {"name": "Zoé", "url": "https://shop.example/r"}
    mail = starter().render("password_reset", context, locale="fr")
    assert mail.subject == "Réinitialisez votre mot de passe"
    assert mail.text.startswith("Bonjour Zoé,\n\nNous avons reçu")
    assert "\xa0:\nhttps://shop.example/r\n\nSi vous" in mail.text


@pytest.mark.parametrize("name", NAMES)
def test_globals_replace_every_trace_of_the_default_brand(name):
    brand = {"brand": "Brume & Co", "help_url": "https://brume.example", "postal_address": "Lyon"}
    renderer = starter(globals=brand)
    mail = renderer.render(name, renderer.project.sample(name, "default", Files()))
    assert "Brume & Co · Lyon" in mail.text
    assert "Brume &amp; Co · Lyon" in mail.html
    for default in ("Acme", "example.com/help", "Springfield"):
        assert default not in mail.subject + mail.html + mail.text


def test_awkward_data_fits_a_small_phone_and_reads_well_in_the_dark(page):
    page.set_viewport_size({"width": 320, "height": 600})
    page.emulate_media(color_scheme="dark")
    page.evaluate(AXE)
    for name in NAMES:
        show(page, name, "awkward", "fr")
        assert page.evaluate("document.documentElement.scrollWidth") == 320, name
        assert page.evaluate(LOW_CONTRAST) == [], name


def test_a_right_to_left_mail_is_the_mirror_of_the_english_one(page):
    def left_edges(locale):
        show(page, "order_confirmation", "default", locale)
        parts = [page.get_by_text("Stoneware mug"), page.locator('a[href$="/orders/4821"]')]
        return [part.bounding_box()["x"] for part in parts]

    assert max(left_edges("en")) < page.viewport_size["width"] / 2 < min(left_edges("ar_XB"))
