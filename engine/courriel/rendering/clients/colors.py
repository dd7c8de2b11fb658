"""The colours that forced dark mode gives.

We know of no client that publishes its formula. This is `getDarkColor` of roosterjs, Microsoft's
editor: it inverts the lightness in CIELAB, and squeezes it so that white becomes #333333.
"""

from functools import lru_cache
from typing import Any

from tinycss2 import color4
from tinycss2.color3 import RGBA, parse_color

from courriel.rendering.clients import UNREADABLE

_DARKEST = 21.247  # the lightness of #333333

# Between linear sRGB and CIE XYZ, with each axis relative to the D65 white.
_TO_XYZ = (
    (0.433953, 0.376219, 0.189828),
    (0.212673, 0.715152, 0.072175),
    (0.017758, 0.109477, 0.872765),
)
_FROM_XYZ = (
    (3.079955, -1.537139, -0.542816),
    (-0.921258, 1.876011, 0.045247),
    (0.052887, -0.204026, 1.151139),
)
_KNEE = 6 / 29


def parse(color: Any) -> RGBA | None:
    """Read a string or a CSS token. `None` if it is not a colour, or is fully transparent."""
    try:
        parsed = parse_color(color) or _without_commas(color)
    except UNREADABLE:
        return None
    return parsed if isinstance(parsed, RGBA) and parsed.alpha > 0 else None


def _without_commas(color: Any) -> RGBA | None:
    """CSS now also allows `rgb(0 0 0 / 50%)`, and the like for `hsl`."""
    parsed: Any = color4.parse_color(color)
    if getattr(parsed, "space", None) not in ("srgb", "hsl", "hwb"):
        return None
    red, green, blue = (part or 0 for part in parsed.to("srgb").coordinates)
    return RGBA(red, green, blue, parsed.alpha)


def luminance(color: RGBA) -> float:
    """WCAG 2's relative luminance, from 0 for black to 1 for white."""
    red, green, blue = map(_linear, color[:3])
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@lru_cache(maxsize=1024)
def forced_dark(color: str, *, is_text: bool, is_partial: bool) -> str:
    """A partial inversion only lightens text, and only darkens what is behind it."""
    parsed = parse(color)
    if parsed is None:
        return color
    x, y, z = map(_compressed, _times(_TO_XYZ, [_linear(part) for part in parsed[:3]]))
    lightness = 116 * y - 16
    inverted = _DARKEST + (100 - lightness) * (100 - _DARKEST) / 100
    if is_partial and (inverted > lightness) != is_text:
        return color
    # CIELAB's a and b are differences between these three, so one shift keeps the hue.
    shift = (inverted - lightness) / 116
    linear = _times(_FROM_XYZ, [_expanded(each + shift) for each in (x, y, z)])
    red, green, blue = (round(255 * _encoded(part)) for part in linear)
    if parsed.alpha < 1:
        return f"rgba({red}, {green}, {blue}, {parsed.alpha:g})"
    return f"#{red:02x}{green:02x}{blue:02x}"


def _times(matrix: tuple[tuple[float, float, float], ...], vector: list[float]) -> list[float]:
    return [sum(a * b for a, b in zip(row, vector, strict=True)) for row in matrix]


def _linear(part: float) -> float:
    part = min(max(part, 0), 1)
    return part / 12.92 if part <= 0.04045 else float(((part + 0.055) / 1.055) ** 2.4)


def _encoded(part: float) -> float:
    part = min(max(part, 0), 1)
    return part * 12.92 if part <= 0.0031308 else float(1.055 * part ** (1 / 2.4) - 0.055)


def _compressed(value: float) -> float:
    return float(value ** (1 / 3)) if value > _KNEE**3 else value / (3 * _KNEE**2) + 4 / 29


def _expanded(value: float) -> float:
    return value**3 if value > _KNEE else 3 * _KNEE**2 * (value - 4 / 29)
