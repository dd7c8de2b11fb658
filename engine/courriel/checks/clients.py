"""What the client views show to be lost: styles in Gmail, text or a logo in forced dark mode."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

from courriel.checks.contrast import Paint, Painted, contrast_ratio, place_of
from courriel.checks.findings import Finding
from courriel.checks.rendered import Rendered
from courriel.english import English
from courriel.errors import TemplateError
from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.rendering.clients.colors import forced_dark, parse
from courriel.rendering.clients.gmail import SHEET_BUDGET, dropped_styles
from courriel.rendering.clients.rules import Reason
from courriel.settings import Settings

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

# The colours are approximate, so these ask for far less than WCAG does.
_READABLE_TEXT = 2.5
_VISIBLE_SHAPE = 1.8
_MAX_PIXELS = 16_000_000
_LOOKED_AT = 400, 400
_URL = re.compile(r"""url\(\s*+["']?([^"')]*)""")
_COLOR_OR_WORD = re.compile(r"(?:rgb|hsl)a?\([^()]*+\)|#?[\w-]++")


def dropped_by_gmail(rendered: Rendered) -> Iterator[Finding]:
    for dropped in dropped_styles(rendered.mail.html):
        if "@gmail" in dropped.text:
            continue  # this is how MJML's accordion keeps its own sheet from Gmail
        cause, hint = _why_gmail_drops(dropped.rule.reason, dropped.text)
        what = English("style sheet") if dropped.tag.name == "style" else English("style attribute")
        message = English(
            "Gmail drops this whole %(what)s, because %(cause)s", what=what, cause=cause
        )
        yield Finding("gmail-styles", "warning", *rendered.locate(dropped.text), message, hint)


def _why_gmail_drops(reason: Reason, css: str) -> tuple[str, str]:
    return {
        Reason.OVER_BUDGET: (
            English("the sheets pass %(limit)d characters with it", limit=SHEET_BUDGET),
            English("Later sheets go too. Remove the rules that no mail uses, or inline them."),
        ),
        Reason.SHEET_IN_BODY: (English("it is in the body"), English("Move it to the head.")),
        Reason.SYNTAX_ERROR: (
            English("of a syntax error at `%(css)s`", css=css),
            English("Look for a missing brace, colon or semicolon."),
        ),
        Reason.NESTED_AT_RULE: (
            English("of an at-rule inside another, at `%(css)s`", css=css),
            English("Move it out, to the top level."),
        ),
        Reason.UPPERCASE_IMPORTANT: (
            English("`%(css)s` is not in lower case", css=css),
            English("Write %(example)s.", example="!important"),
        ),
        Reason.COLOR_SYNTAX: (
            English("`%(css)s` has no commas", css=css),
            English("Write rgb(1, 2, 3), or a hex colour."),
        ),
    }[reason]


def text_lost_in_the_dark(
    rendered: Rendered, painted: Painted, settings: Settings, files: Files
) -> Iterator[Finding]:
    for paint, element in painted:
        if not paint.is_visible_text:
            continue
        if paint.is_on_image:
            address = _URL.search(paint.background)
            found = address and _file(address[1], rendered, settings, files)
            fault = _fault_on_image(paint, found[1] if found else b"")
        else:
            fault = _fault_on_color(paint)
        if fault:
            yield Finding("dark-text", "warning", *place_of(paint, element, rendered), *fault)


@lru_cache(maxsize=64)
def _fault_on_image(paint: Paint, image: bytes) -> tuple[str, str] | None:
    """Forced dark leaves an image or a gradient as it is, and still changes the text on it."""
    color = forced_dark(paint.color, is_text=True, is_partial=False)
    is_gradient = "url(" not in paint.background
    behind = _stops(paint.background) if is_gradient else _colors_of(image)
    if behind:
        lost = [each for each in behind if _reads_on(paint.color, each) > _reads_on(color, each)]
        is_lost = len(lost) > len(behind) / 2
    else:
        # We cannot see it. Dark text needs a light picture, and every forced mode lightens that
        # text. Light text, as on most heroes, is darkened by few clients, and often still reads.
        is_lost = _reads_on(paint.color, "#ffffff") and not _reads_on(color, "#ffffff")
    if not is_lost:
        return None
    return (
        English(
            "forced dark mode turns %(color)s text to about %(forced)s, but leaves the "
            "image or gradient behind it",
            color=paint.color,
            forced=color,
        ),
        English("Give the text a plain background colour of its own, or move it off the image."),
    )


def _reads_on(color: str, background: str) -> bool:
    return (contrast_ratio(color, background) or 0) >= _READABLE_TEXT


def _stops(gradient: str) -> list[str]:
    words = _COLOR_OR_WORD.findall(gradient)
    return [each for each in words if (color := parse(each)) and color.alpha == 1]


@lru_cache(maxsize=64)
def _colors_of(data: bytes) -> list[str]:
    """The image's opaque colours, sampled on an even grid."""
    image = _opened(data, only_transparent=False) if data else None
    pixels = image.resize((16, 16)).tobytes() if image else b""
    return [f"#{pixels[i : i + 3].hex()}" for i in range(0, len(pixels), 4) if pixels[i + 3] > 200]


@lru_cache(maxsize=512)
def _fault_on_color(paint: Paint) -> tuple[str, str] | None:
    """Only a full inversion is tried: a partial one makes the same changes, or none."""
    color = forced_dark(paint.color, is_text=True, is_partial=False)
    background = forced_dark(paint.background, is_text=False, is_partial=False)
    before, after = contrast_ratio(paint.color, paint.background), contrast_ratio(color, background)
    if before and after and before >= paint.required_ratio and after < _READABLE_TEXT:
        return (
            English(
                "forced dark mode turns %(color)s on %(background)s to about %(forced)s on "
                "%(behind)s, which is hard to read",
                color=paint.color,
                background=paint.background,
                forced=color,
                behind=background,
            ),
            English("Move the two colours further apart in lightness."),
        )
    return None


def images_lost_in_the_dark(
    rendered: Rendered, painted: Painted, settings: Settings, files: Files
) -> Iterator[Finding]:
    for paint, element in painted:
        found = (
            paint.image and not paint.is_hidden and _file(paint.image, rendered, settings, files)
        )
        if found and _vanishes(found[1], paint.background):
            name = found[0]
            background = forced_dark(paint.background, is_text=False, is_partial=False)
            yield Finding(
                "dark-image",
                "warning",
                *((element.path, element.line) if element else rendered.locate(name)),
                English(
                    "%(name)s is transparent, and fades when forced dark mode turns "
                    "%(background)s behind it to about %(forced)s",
                    name=name,
                    background=paint.background,
                    forced=background,
                ),
                English("Give it an outline or a background of its own, in the image itself."),
            )


def _file(
    address: str, rendered: Rendered, settings: Settings, files: Files
) -> tuple[str, bytes] | None:
    """The name and content of an image of the project. Others are not fetched."""
    for image in rendered.mail.images:
        if address == f"cid:{image.content_id}":
            return image.filename, image.data
    hosted = f"{(settings.asset_url or '').rstrip('/')}/"
    if settings.asset_url and address.startswith(hosted):
        name = unquote(address.removeprefix(hosted))
        with suppress(TemplateError):  # an address may spell what is no file's name
            return name, files.read(Project(settings).path(f"_assets/{name}")) or b""
    return None


@lru_cache(maxsize=64)
def _vanishes(image: bytes, background: str) -> bool:
    """Whether a third of its outline shows on the background, and not on its inverse."""
    inverse = forced_dark(background, is_text=False, is_partial=False)
    outline = _outline(image)
    lost = sum(
        count
        for color, count in outline.items()
        if _shows_on(color, background) and not _shows_on(color, inverse)
    )
    return lost > sum(outline.values()) / 3


def _shows_on(color: str, background: str) -> bool:
    return (contrast_ratio(color, background) or 0) >= _VISIBLE_SHAPE


@lru_cache(maxsize=64)
def _outline(data: bytes) -> dict[str, int]:
    """The colours of the pixels that touch transparency, counted.

    An image that fills most of its box, such as a tile or a disc, brings its own background. Its
    edge may fade with no harm, so none of its pixels are counted.
    """
    from PIL import Image, ImageChops, ImageFilter

    image = _opened(data, only_transparent=True)
    if image is None:
        return {}
    image.thumbnail(_LOOKED_AT, Image.Resampling.NEAREST)
    ink = image.getchannel("A").point(lambda alpha: 255 * (alpha >= 128))
    drawn = ink.crop(ink.getbbox())
    if drawn.histogram()[255] > 0.75 * drawn.width * drawn.height:
        return {}
    edge = ImageChops.subtract(ink, ink.filter(ImageFilter.MinFilter(3)))
    pixels = image.tobytes()
    return Counter(
        f"#{pixels[4 * index : 4 * index + 3].hex()}"
        for index, is_edge in enumerate(edge.tobytes())
        if is_edge
    )


def _opened(data: bytes, *, only_transparent: bool) -> "Picture | None":
    # Late, to save mails with no image of their own 25 ms.
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "GIF", "WEBP", "JPEG")) as opened:
            is_wanted = opened.has_transparency_data or not only_transparent
            if is_wanted and opened.width * opened.height <= _MAX_PIXELS:
                return opened.convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        pass
    return None
