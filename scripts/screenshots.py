"""Take the manual's pictures again: python -m scripts.screenshots

Those of the tutorial come from following its steps. Install the font Inter first (Debian's
fonts-inter), which the studio prefers.
"""

import io
import subprocess
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect

from tests.support import tutorial
from tests.support.browsers import running_browser
from tests.support.processes import Process
from tests.support.studio import mail_body

IMAGES = Path(__file__).parent.parent / "docs/images"


def take(page: Page, name: str) -> None:
    """With 256 colours, a picture of the studio looks the same at a third of the size."""
    page.mouse.move(0, 0)
    page.wait_for_timeout(1500)  # for the parts of the page that follow the previews
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(
        IMAGES / f"{name}.png", optimize=True
    )


def the_tutorial(page: Page, studio: Process) -> None:
    def at_the_button(words: str) -> None:
        if words == "Open my account":
            take(page, "tutorial-design")
        elif words == "Ouvrir mon compte":
            take(page, "tutorial-translate")

    tutorial.design(page, studio, on_typed=at_the_button)
    tutorial.translate(page, studio, on_typed=at_the_button)
    tutorial.send(page, studio)
    take(page, "tutorial-inbox")


def the_studio(page: Page, url: str) -> None:
    page.goto(f"{url}/templates/order_confirmation?client=all")
    expect(page.get_by_text("Checks pass")).to_be_visible()
    take(page, "studio")


def designing(page: Page, url: str) -> None:
    page.goto(f"{url}/templates/invitation?edit=templates/invitation/body.mjml&pane=design")
    expect(page.locator("#design")).to_contain_text("In this mail")
    mail_body(page).get_by_text("Accept the invitation").click()
    expect(page.get_by_text("Corners")).to_be_visible()
    take(page, "designing")


def changes(page: Page, url: str, root: Path) -> None:
    git = ["git", "-c", "user.name=Acme", "-c", "user.email=hello@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "--message=Add the welcome mail"]):
        subprocess.run([*git, *arguments], cwd=root, check=True, capture_output=True)
    layout = root / "templates/_layouts/base.mjml"
    layout.write_text(layout.read_text().replace("#4f46e5", "#0f766e"))
    page.goto(f"{url}/changes")
    expect(page.frame_locator("iframe").last.locator("body")).to_contain_text("Acme")
    take(page, "changes")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, running_browser("chromium") as browser:
        root = Path(folder)
        root.chmod(0o711)  # as root, the studio's PostgreSQL is another user
        page = browser.new_page(viewport={"width": 1280, "height": 720}, locale="en-US")
        with tutorial.opened_studio(root) as studio:
            the_tutorial(page, studio)
            page.set_viewport_size({"width": 1440, "height": 880})
            the_studio(page, studio.url)
            designing(page, studio.url)
            changes(page, studio.url, root)
            page.close()


if __name__ == "__main__":
    main()
