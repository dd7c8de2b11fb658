import re
from pathlib import Path

import pytest

from courriel_studio.workspace.images import Image, safe_stem
from tests.support.projects import REPOSITORY, mjml, write_file, write_mail
from tests.support.starters import contents, studio_client

PNG = (REPOSITORY / "templates/_assets/logo.png").read_bytes()
SVG = b'<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"><script>1</script></svg>'


def upload(client, name, data):
    return client.post("/assets", params={"name": name}, content=data).json()


@pytest.mark.parametrize(
    ("filename", "stem"),
    [
        ("Logo Été (2).PNG", "logo-ete-2"),
        ("../../.env", "env"),
        ("C:\\Users\\a\\b'}}.png", "b"),
        ("图.png", "image"),
        ("NUL.png", "nul-image"),
    ],
)
def test_a_files_name_is_made_safe(filename, stem):
    assert safe_stem(filename) == stem


def test_an_upload_overwrites_nothing_and_says_so():
    write_file("templates/_assets/Logo.png", PNG)
    client = studio_client()

    assert upload(client, "logo.png", PNG)["name"] == "Logo.png"
    other = upload(client, "logo.jpg", PNG + b"\0")

    assert "Added as logo-2.png, since another image is named logo.png" in other["toast"]
    assert contents() == {
        "templates/_assets/Logo.png": PNG,
        "templates/_assets/logo-2.png": PNG + b"\0",
    }


def test_weight_and_type_are_warned_of_and_what_is_no_image_is_refused():
    client = studio_client()
    assert "At 302.3 kB, it slows" in upload(client, "a.png", PNG + bytes(300_000))["toast"]
    assert "Gmail does not show SVG" in upload(client, "b.svg", SVG)["toast"]
    assert "sandbox" in client.get("/assets/b.svg").headers["content-security-policy"]

    for data, reason in [(b"", "not a PNG"), (PNG[:12], "not a PNG"), (PNG * 2500, "over 5 MB")]:
        answer = upload(client, "<c>.png", data)
        assert answer["name"] is None
        assert re.search(f"&lt;c&gt;.png was not added: it is {reason}", answer["toast"])
    assert len(contents()) == 2


def test_only_an_unused_image_can_be_deleted_and_that_can_be_undone():
    write_mail(body=mjml("""<img src="{{ asset('used.png') }}">{# asset('old.png') #}"""))
    for name in ("used", "old"):
        write_file(f"templates/_assets/{name}.png", PNG)
    before, client = contents(), studio_client()
    assert client.get("/images").text.count("Unused") == 1

    assert "hello/body.mjml uses" in client.post("/images/delete", data={"name": "used.png"}).text
    page = client.post("/images/delete", data={"name": "old.png"}).headers["hx-redirect"]
    assert not Path("templates/_assets/old.png").exists()
    assert "nothing here" in client.get("/assets/old.png").text
    assert "nothing here" in client.post("/images/delete", data={"name": "old.png"}).text
    client.post("/undo", data={"token": page.partition("undo=")[2]})
    assert contents() == before

    write_mail("chosen", body=mjml("""<img src="{{ asset(plan ~ '.png') }}">"""))
    assert "chooses an image from its data" in client.get("/images").text


@pytest.mark.parametrize(
    ("data", "size"),
    [
        (b'<?xml version="1.0"?><svg width="120px" height="40.2" viewBox="0 0 3 1">', (120, 40)),
        (b'<svg width="100%" height="100%" viewBox="0, 0, 300, 100">', (300, 100)),
        (SVG, (0, 0)),
        (PNG, (96, 96)),
        (PNG[:12], (0, 0)),
    ],
    ids=["svg", "view box", "no size", "png", "cut short"],
)
def test_an_images_size_is_read_from_its_file(data, size):
    image = Image.of("logo", data)
    assert (image.width, image.height) == size
