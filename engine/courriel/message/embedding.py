"""Images that belong to one mail, such as a QR code: `src="cid:qr.png"` names an attachment."""

import re
from base64 import b64encode
from collections.abc import Iterable, Mapping
from dataclasses import replace
from hashlib import sha256
from urllib.parse import unquote

from courriel.english import English
from courriel.errors import MessageError, did_you_mean
from courriel.html import attribute_text, cid_references
from courriel.mail import InlineImage, Mail
from courriel.message.attachments import Attachment

# A cid: URL in double quotes, in single quotes, or with none in an attribute or in CSS's url().
_CID_URL = re.compile(
    r"""(?<=")\s*+cid:[^"<>]*+ | (?<=')\s*+cid:[^'<>]*+ | (?<=[=(;])\s*+cid:[^\s"'<>)&]*+""",
    re.IGNORECASE | re.VERBOSE,
)
_CONTENT_ID = re.compile(r"[\w.-]+@[\w.-]+", re.ASCII)
_NOT_IN_AN_ID = re.compile(r"[^\w.-]|^\.|\.$|\.(?=\.)", re.ASCII)


def embed(mail: Mail, files: list[Attachment]) -> tuple[Mail, list[Attachment]]:
    """The mail with the files that its HTML shows among its images, and the files that are left."""
    images = {image.content_id: image for image in mail.images}
    for name in cid_references(mail.html):
        if name not in images:
            file = _named(name, files, mail)
            images[name] = InlineImage(name, name, file.content_type, file.data)
            files = [each for each in files if each is not file]
    renamed = {
        name: replace(image, content_id=_content_id(image))
        for name, image in images.items()
        if not _CONTENT_ID.fullmatch(name) or image not in mail.images
    }
    if not renamed:
        return mail, files
    urls = {name: f"cid:{image.content_id}" for name, image in renamed.items()}
    html = _with_urls(mail.html, urls)
    return replace(mail, html=html, images=tuple((images | renamed).values())), files


def with_data_urls(html: str, images: Iterable[InlineImage]) -> str:
    urls = {
        image.content_id: f"data:{image.content_type};base64,{b64encode(image.data).decode()}"
        for image in images
        if re.fullmatch(r"image/[\w.+-]+", image.content_type)
    }
    return _with_urls(html, urls)


def _named(name: str, files: list[Attachment], mail: Mail) -> Attachment:
    found = [file for file in files if file.filename == name]
    if len(found) != 1:
        cause = English("%(count)s attachments have that name", count=len(found))
        if not found:
            cause = English("no attachment has that name")
        near = None if found else did_you_mean(name, [file.filename for file in files])
        raise MessageError(
            English(
                "%(template)s shows the image %(image)s, and %(cause)s",
                template=mail.template,
                image=f"{f'cid:{name}'!r:.300}",
                cause=cause,
            ),
            hint=near
            or English(
                "Pass one, as attachments=[courriel.Attachment(%(name)s, data)].",
                name=f"{name!r:.300}",
            ),
        )
    if not found[0].content_type.lower().startswith("image/"):
        raise MessageError(
            English(
                "%(template)s shows %(name)r as an image, and its type is %(content_type)s",
                template=mail.template,
                name=name,
                content_type=found[0].content_type,
            ),
            hint=English('End its name with .png or the like, or pass content_type="image/png".'),
        )
    return found[0]


def _content_id(image: InlineImage) -> str:
    """The file's name is not enough: an id needs an `@`, and must be unique (RFC 2045, 7)."""
    name = _NOT_IN_AN_ID.sub("_", image.filename[:40])
    return f"{name}@{sha256(image.data).hexdigest()[:16]}.courriel"


def _with_urls(html: str, urls: Mapping[str, str]) -> str:
    def url_for(found: re.Match[str]) -> str:
        name = unquote(attribute_text(found[0]).partition(":")[2].strip())
        return urls.get(name, found[0])

    return _CID_URL.sub(url_for, html) if urls else html
