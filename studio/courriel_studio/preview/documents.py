"""A mail's HTML, as a browser frame shows it."""

import re
from base64 import b64encode
from collections.abc import Iterable
from urllib.parse import unquote

from starlette.responses import HTMLResponse

from courriel.mail import InlineImage, Mail

# No script, form or plug-in, even when the document is opened outside its frame.
FRAME_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline' https: http:; img-src data: https: http:; "
    "font-src data: https: http:; media-src https: http:; form-action 'none'; base-uri 'none'; "
    "frame-ancestors 'self'; sandbox allow-same-origin"
)

_CID = re.compile(r"""cid:([^\s"'<>()&]+)""", re.IGNORECASE)
_TAG_OR_STYLE = re.compile(r"<style\b.*?(?:</style|\Z)|<[a-z][^<>]*", re.IGNORECASE | re.DOTALL)
_SCHEME_QUERY = re.compile(r"\(\s*prefers-color-scheme\s*:\s*(light|dark)\s*\)", re.IGNORECASE)
_IMAGE_ATTRIBUTE = re.compile(
    r"""(?<=\s)(src|srcset|background|poster)\s*=\s*(?:"[^"]*"|'[^']*'|\S+)""", re.IGNORECASE
)
_IMAGE_URL = re.compile(r"(background[\w-]*\s*:[^(){}:]*)url\([^()]*\)", re.IGNORECASE)


def browser_html(mail: Mail) -> str:
    return with_images_embedded(mail.html, mail.images)


def frame_response(html: str) -> HTMLResponse:
    headers = {"Content-Security-Policy": FRAME_POLICY, "Referrer-Policy": "no-referrer"}
    return HTMLResponse(html, headers=headers)


def with_images_embedded(html: str, images: Iterable[InlineImage]) -> str:
    urls = {
        image.content_id: f"data:{image.content_type};base64,{b64encode(image.data).decode()}"
        for image in images
    }
    return _CID.sub(lambda cid: urls.get(unquote(cid[1]), cid[0]), html) if urls else html


def in_scheme(html: str, scheme: str) -> str:
    """Settle the mail's colour-scheme queries, which browsers answer from the system's theme."""

    def settle(query: re.Match[str]) -> str:
        return "(min-width:0)" if query[1].lower() == scheme else "(max-width:0)"

    def within(markup: re.Match[str]) -> str:
        return _SCHEME_QUERY.sub(settle, markup[0])

    return _TAG_OR_STYLE.sub(within, html)


def without_images(html: str) -> str:
    """An empty image is a broken one, which keeps its box and shows its alt text."""

    def within(markup: re.Match[str]) -> str:
        return _IMAGE_URL.sub(r"\1none", _IMAGE_ATTRIBUTE.sub(_emptied, markup[0]))

    return _TAG_OR_STYLE.sub(within, html)


def _emptied(attribute: re.Match[str]) -> str:
    return 'src="data:,"' if attribute[1].lower() == "src" else ""
