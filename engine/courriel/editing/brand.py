"""Reading a project's brand from its templates, and changing it by the smallest edit."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from courriel.editing.colors import WrittenValue, is_literal, markup_of, written_colors
from courriel.editing.jinja import ASSET, STRING
from courriel.editing.notation import literal, string_value
from courriel.errors import TemplateError
from courriel.html import Token, TokenKind, splice
from courriel.project.files import Files
from courriel.project.mails import TEMPLATE_SUFFIXES, Project
from courriel.utf8 import decode

BRAND_FILE = "_partials/brand.jinja"
GLOBALS = {"name": "brand", "address": "postal_address", "help_url": "help_url"}
"""The texts that the brand file holds, each with the global that takes its place."""

_USUAL_LAYOUT = "_layouts/base.mjml"
_NAME = r"\{\{\s*company\.name\s*\}\}"
_NAME_BESIDE_LOGO = re.compile(rf"&nbsp;\s*<strong\b[^<>]*>{_NAME}</strong>")
_WIDEST_LOGO = 280


@dataclass(frozen=True)
class Logo:
    image: str
    height: int | None
    """None where the layout sets no height, or it is not ours to change."""
    shows_name: bool | None
    """None where the header is not the starter's."""


@dataclass(frozen=True)
class Brand:
    """A value that the templates do not have in the usual place is None, or is left out."""

    texts: Mapping[str, str]
    """The templates by name: the layout, the other shared ones, then the mails."""
    layout: str | None

    @classmethod
    def of(
        cls,
        project: Project,
        files: Files,
        *,
        with_mails: bool = False,
        unsaved: Iterable[Path] = (),
    ) -> Self:
        """The brand is read from the shared templates. To change a colour, pass `with_mails`.

        `unsaved` are the files that have a draft, some of which are not on disk yet.
        """
        texts = {}
        drafted = (path for path in unsaved if path.is_relative_to(project.root))
        saved = project.template_files() if with_mails else _shared_files(project)
        for path in {*saved, *drafted}:
            name = path.relative_to(project.root).as_posix()
            if _is_shared(name) or (with_mails and path.suffix != ".txt"):
                with suppress(TemplateError):  # rendering reports it
                    texts[name] = decode(files.read(path) or b"", path)
        names = sorted(texts, key=lambda name: (name != _USUAL_LAYOUT, not _is_shared(name), name))
        layouts = (name for name in names if _is_shared(name) and "<mj-body" in texts[name])
        return cls({name: texts[name] for name in names}, next(layouts, None))

    def colors(self) -> dict[str, str]:
        """Each role's colour, as `#rrggbb`. A colour that only a mail sets is not the brand's."""
        colors: dict[str, str] = {}
        for name in filter(_is_shared, self.texts):
            for role, place in written_colors(self.texts[name]):
                colors.setdefault(role, place.value)
        return colors

    def with_color(self, role: str, color: str) -> Self:
        """Places that were given another colour on purpose keep it."""
        old, texts = self.colors().get(role), dict(self.texts)
        for name, text in texts.items() if old != color else ():
            places = (
                place for each, place in written_colors(text) if (each, place.value) == (role, old)
            )
            texts[name] = splice(text, ((place.start, place.end, color) for place in places))
        return replace(self, texts=texts)

    def text(self, key: str) -> str | None:
        place = self._written_text(key)
        return place.value if place else None

    def with_text(self, key: str, value: str) -> Self:
        place = self._written_text(key)
        if place is None or place.value == value:
            return self
        quote = self.texts[BRAND_FILE][place.start]
        return self._edited(BRAND_FILE, [(place.start, place.end, literal(value, quote))])

    def font(self) -> str | None:
        place = self._written_font()
        return place.value if place else None

    def with_font(self, family: str) -> Self:
        place = self._written_font()
        if place is None or self.layout is None:
            return self
        if self.texts[self.layout][place.start - 1] == "'":
            family = family.replace("'", '"')
        return self._edited(self.layout, [(place.start, place.end, family)])

    def logo(self) -> Logo | None:
        if not (found := self._logo_tag()):
            return None
        tag, image = found
        height = tag.get("height") or ""
        is_sized = tag.name == "img" and height.isdecimal() and (tag.get("width") or "").isdecimal()
        shows_name = None
        if _NAME_BESIDE_LOGO.match(self._layout_text, tag.end):
            shows_name = True
        elif tag.name == "img" and re.search(_NAME, self._layout_text[tag.start : tag.end]):
            shows_name = False
        return Logo(image.value, int(height) if is_sized else None, shows_name)

    def with_logo(self, image: str, ratio: float, height: int | None = None) -> Self:
        """`ratio` is the image's width over its height."""
        found, logo = self._logo_tag(), self.logo()
        if not found or not logo or not self.layout:
            return self
        tag, place = found
        edits = [(place.start, place.end, literal(image, self._layout_text[place.start]))]
        if logo.height:
            # Outlook goes by these two attributes, and a wide logo must still fit a phone.
            height = max(min(height or logo.height, int(_WIDEST_LOGO / ratio)), 1)
            width = max(round(height * ratio), 1)
            edits += _set_attributes(tag, width=str(width), height=str(height))
        brand = self._edited(self.layout, sorted(edits))
        # The starter's comment names the file.
        mention = re.escape(f"The logo is _assets/{logo.image}.")
        comments = re.finditer(mention, self.texts.get(BRAND_FILE, ""))
        edits = [(*comment.span(), f"The logo is _assets/{image}.") for comment in comments]
        return brand._edited(BRAND_FILE, edits) if edits else brand

    def with_name_shown(self, shown: bool) -> Self:
        """A logo that stands alone gets the name as its alternative text."""
        found, logo = self._logo_tag(), self.logo()
        if not found or not logo or not self.layout or logo.shows_name in (None, shown):
            return self
        tag, text = found[0], self._layout_text
        if name := _NAME_BESIDE_LOGO.match(text, tag.end):
            edits = [*_set_attributes(tag, alt="{{ company.name }}"), (*name.span(), "")]
        else:
            line = text[text.rfind("\n", 0, tag.start) + 1 : tag.start]
            indent = line.removesuffix(line.lstrip())
            style = f"color: {self.colors().get('heading', 'inherit')}; vertical-align: middle"
            added = f'&nbsp;\n{indent}<strong style="{style}">{{{{ company.name }}}}</strong>'
            edits = [*_set_attributes(tag, alt=""), (tag.end, tag.end, added)]
        return self._edited(self.layout, edits)

    @property
    def _layout_text(self) -> str:
        return self.texts[self.layout] if self.layout else ""

    def _edited(self, name: str, edits: list[tuple[int, int, str]]) -> Self:
        return replace(self, texts={**self.texts, name: splice(self.texts[name], edits)})

    def _written_text(self, key: str) -> WrittenValue | None:
        pattern = rf"""["']{key}["']\s*:\s*(?:\w+\s*\|\s*default\(\s*)?({STRING})\s*[,)}}]"""
        found = re.search(pattern, self.texts.get(BRAND_FILE, ""))
        return _written_string(found) if found else None

    def _written_font(self) -> WrittenValue | None:
        for tag in markup_of(self._layout_text):
            for each in tag.attributes if tag.name == "mj-all" else ():
                if each.name == "font-family" and each.quote and is_literal(each.raw_value):
                    return WrittenValue(
                        each.end - 1 - len(each.raw_value), each.end - 1, each.raw_value
                    )
        return None

    def _logo_tag(self) -> tuple[Token, WrittenValue] | None:
        """The layout's first image from `_assets/`."""
        for tag in markup_of(self._layout_text):
            is_image = tag.kind is TokenKind.START_TAG and tag.name in ("img", "mj-image")
            found = ASSET.search(self._layout_text, tag.start, tag.end) if is_image else None
            if found:
                return tag, _written_string(found)
        return None


def _shared_files(project: Project) -> list[Path]:
    """The layouts and partials, found without a walk through every mail's folder."""
    folders = (each for each in project.root.glob("_*/") if each.name != "_assets")
    paths = [*project.root.glob("*.*"), *(path for each in folders for path in each.rglob("*.*"))]
    return [p for p in paths if p.name[0] != "." and p.suffix.lower() in TEMPLATE_SUFFIXES]


def _is_shared(name: str) -> bool:
    return name.startswith("_") or "/" not in name


def _set_attributes(tag: Token, **values: str) -> list[tuple[int, int, str]]:
    return [
        (each.start, each.end, f'{each.spelling}="{values[each.name]}"')
        for each in tag.attributes
        if each.name in values
    ]


def _written_string(found: re.Match[str]) -> WrittenValue:
    return WrittenValue(*found.span(1), string_value(found[1]))
