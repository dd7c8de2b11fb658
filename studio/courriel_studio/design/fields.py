"""The panel's field for each attribute, and what is made of a value typed into one."""

import re
from dataclasses import dataclass

from courriel.editing.attributes import (
    SIDES,
    ValueForm,
    WrittenAttribute,
    sides_of,
    written_attributes,
)
from courriel.editing.colors import as_hex
from courriel.editing.inspection import Setting
from courriel.editing.notation import SlipError
from courriel.editing.wording import wordings_of
from courriel.rendering.clients import colors
from courriel.rendering.mjml.vocabulary import ATTRIBUTES
from courriel_studio.design.scene import DesignScene, Selection, TemplateNode
from courriel_studio.design.texts import Text

_SECTION = "background-color border-radius padding"
# What designers reach for comes first. The panel folds the rest of an element's attributes away.
_FOREMOST = {
    "mj-text": "color font-size font-weight line-height align padding",
    "mj-button": "href background-color color font-size border-radius align padding inner-padding",
    "mj-image": "src alt href width border-radius align padding",
    "mj-divider": "border-color border-width border-style width padding",
    "mj-spacer": "height",
    "mj-table": "color font-size line-height padding",
    "mj-column": "width vertical-align background-color padding",
    "mj-section": _SECTION,
    "mj-wrapper": _SECTION,
    "mj-hero": f"background-url {_SECTION}",
    "mj-body": "background-color width",
    "mj-social-element": "href src",
    "mj-navbar-link": "href color",
    "mj-carousel-image": "src alt href",
    "a": "href",
    "img": "src alt",
}
_CHOICES = {
    "border-style": ("solid", "dashed", "dotted"),
    "font-style": ("normal", "italic"),
    "font-weight": ("400", "500", "600", "700"),
    "text-decoration": ("none", "underline"),
    "text-transform": ("none", "uppercase"),
    "vertical-align": ("top", "middle", "bottom"),
}
_KINDS = {
    "colour": r".*color",
    "spacing": r"(inner-)?padding",
    "length": r"(.*-)?(width|height|size|radius)|letter-spacing|(inner-)?padding-\w+",
    "alignment": r"(text-)?align",
    "link": r"href",
    "image": r"src|background-url",
}
# What MJML uses when no one says otherwise, so that changing one side keeps the three others.
_PADDINGS = {
    **dict.fromkeys(("mj-section", "mj-wrapper"), "20px 0"),
    **dict.fromkeys(("mj-column", "mj-hero", "mj-spacer", "mj-navbar", "mj-class", "mj-all"), "0"),
    **dict.fromkeys(("mj-accordion-title", "mj-accordion-text"), "16px"),
    "mj-navbar-link": "15px 10px",
    "mj-social-element": "4px",
}
_USUAL_PADDING = "10px 25px"

_HEX = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6})", re.IGNORECASE)
_LENGTH = re.compile(r"(-?\d{1,5}(?:[.,]\d{1,4})?) ?(px|%|em|)|auto|normal|none")


@dataclass(frozen=True)
class AttributeField:
    name: str
    kind: str
    value: str
    written: WrittenAttribute | None
    """The attribute as it is written on the element, if it is."""
    origin: TemplateNode | None = None
    """The rule that it inherits the value from."""
    text: Text | None = None
    """The string, if the value is a translated one."""
    sides: tuple[str, ...] = ()

    @property
    def is_computed(self) -> bool:
        if not self.written or self.written.form is ValueForm.LITERAL:
            return False
        editable = {ValueForm.ASSET: ("image",), ValueForm.VARIABLES: ("link", "image", "text")}
        return self.kind not in editable.get(self.written.form, ())

    @property
    def choices(self) -> list[str]:
        return list(dict.fromkeys(["", *_CHOICES[self.name], self.value]))

    @property
    def swatch(self) -> str:
        """The value for a colour picker. It is empty if the value is no opaque colour."""
        return as_hex(self.value) or ""


def fields_of(
    scene: DesignScene, selection: Selection
) -> tuple[list[AttributeField], list[AttributeField]]:
    """The fields that the panel shows first, and those under "More attributes"."""
    place = selection.place
    if place.is_call:
        return [], []
    tag, written = place.node.tag, written_attributes(place.tree, place.node)
    settings = scene.settings_of(selection.spots)
    foremost, others = _FOREMOST.get(tag, "").split(), sorted(ATTRIBUTES.get(tag, ()))
    if place.is_rule:
        foremost = sorted(written.keys() - {"name"}, key=lambda name: written[name].start)
        others = sorted(ATTRIBUTES["mj-text"]) if tag in ("mj-all", "mj-class") else others
    others = [name for name in others if name not in foremost and "padding-" not in name]
    if not scene.inspection:
        # While the mail has an error, inherited spacing is unknown. Setting one side would lose it.
        foremost, others = (
            [name for name in names if name in written or _kind_of(name) != "spacing"]
            for names in (foremost, others)
        )
    return (
        [_field(scene, place, name, written.get(name), settings) for name in foremost],
        [_field(scene, place, name, written.get(name), settings) for name in others],
    )


def shorthand_of(place: TemplateNode, name: str, settings: dict[str, Setting]) -> str:
    """The `padding` or `inner-padding` that holds for the element."""
    written = written_attributes(place.tree, place.node).get(name)
    usual = _PADDINGS.get(place.node.tag, _USUAL_PADDING)
    return settings[name].value if name in settings else written.text if written else usual


def tidy(name: str, typed: str) -> str:
    """What the person meant: `16` is 16px, `f80` is #f80, and `example.com` is a web address."""
    typed, kind = typed.strip(), _kind_of(name)
    if typed and kind == "colour":
        if digits := _HEX.fullmatch(typed):
            return f"#{digits[1]}"
        if typed.lower() not in ("none", "inherit", "transparent") and not colors.parse(typed):
            raise SlipError("colour", typed)
    elif kind in ("length", "spacing"):
        return " ".join(_length(name, each) for each in re.split(r"\s+(?!px|%|em)", typed) if each)
    elif kind == "link" and re.fullmatch(r"[\w.+-]+@[\w-]+(\.[\w-]+)+", typed):
        return f"mailto:{typed}"
    elif kind in ("link", "image") and re.match(r"[\w-]+(\.[\w-]+)+(/|\?|$)", typed):
        return f"https://{typed}"
    return typed


def _length(name: str, typed: str) -> str:
    found = _LENGTH.fullmatch(typed.lower())
    if not found:
        raise SlipError("size", typed)
    if not found[1]:
        return found[0]
    number = found[1].replace(",", ".")
    is_ratio = name == "line-height" and float(number) < 4
    return number + (found[2] or ("" if is_ratio else "px"))


def _kind_of(name: str) -> str:
    if name in _CHOICES:
        return "choice"
    kinds = (kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, name))
    return "text" if name in ("full-width", "background-size") else next(kinds, "text")


def _field(
    scene: DesignScene,
    place: TemplateNode,
    name: str,
    written: WrittenAttribute | None,
    settings: dict[str, Setting],
) -> AttributeField:
    kind, setting = _kind_of(name), settings.get(name)
    value = written.text if written else setting.value if setting else ""
    is_inherited = setting and not written and setting.origin not in ("", place.spot)
    origin = scene.place(setting.origin) if setting and is_inherited else None
    text, sides = None, []
    if written and scene.inspection:
        within = [w for w in wordings_of(place.tree) if written.start <= w.start < written.end]
        text = Text(place.template, place.tree, within[0]) if len(within) == 1 else None
    if kind == "spacing":
        shorthand = sides_of(shorthand_of(place, name, settings))
        longhands = (settings.get(f"{name}-{side}") for side in SIDES)
        sides = [a.value if a else b for a, b in zip(longhands, shorthand, strict=True)]
    return AttributeField(name, kind, value, written, origin, text, tuple(sides))
