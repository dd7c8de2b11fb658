"""The brand's page. Each change is a step in the drafts, which the previews follow."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from courriel.editing.brand import GLOBALS, Brand
from courriel.editing.colors import ROLES, as_hex
from courriel.errors import CourrielError
from courriel.i18n.languages import available_locales
from courriel.project.mails import Project
from courriel.rendering.syntax import CONTROL_CHARACTERS
from courriel.scaffold.leftovers import is_made_up
from courriel.scaffold.starter import STARTER_SENDER
from courriel.settings import Settings
from courriel_studio.brand.contrast import contrasts, from_brand_color
from courriel_studio.shell.forms import Form, form_route
from courriel_studio.shell.language import gettext_for, told
from courriel_studio.shell.rendering import render
from courriel_studio.workspace.drafts import Drafts, page_of
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.frames import Frame
from courriel_studio.workspace.images import images_of
from courriel_studio.workspace.renders import Previews, sample_names
from courriel_studio.workspace.steps import Step

# Readers have these installed, or the next in the list. Gmail and Outlook load no other font.
FONTS = {
    "Inter": "Inter, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif",
    "Helvetica": "Helvetica, Arial, sans-serif",
    "Verdana": "Verdana, Geneva, sans-serif",
    "Trebuchet": "'Trebuchet MS', Helvetica, sans-serif",
    "Georgia": "Georgia, 'Times New Roman', serif",
    "Palatino": "Palatino, 'Palatino Linotype', Georgia, serif",
    "Courier": "'Courier New', Courier, monospace",
}
LOGO_HEIGHTS = 16, 120
MAX_TEXT = 300

_MAIL_ADDRESS = re.compile(r"(?:mailto:)?([^\s@:/]+@[\w-]+(?:\.[\w-]+)+)")
_WEB_ADDRESS = re.compile(r"""(https?://)?[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#][^\s"<>]*)?""")


@dataclass(frozen=True)
class BrandPage:
    settings: Settings
    project: Project
    folders: Folders
    drafts: Drafts
    previews: Previews

    def routes(self) -> list[Route]:
        return [Route("/brand", self.page), form_route("/brand", self.change)]

    def page(self, request: Request) -> Response:
        drafts = self.drafts.contents(page_of(request))
        brand = Brand.of(self.project, self.folders.files(drafts))
        mails, locales = self.project.mails(), available_locales(self.settings)
        mail = _one_of(request.query_params.get("mail"), mails)
        locale = _one_of(request.query_params.get("locale"), locales)
        sample = sample_names(self.project, mail)[0]
        images, logo, colors = images_of(self.project, self.folders), brand.logo(), brand.colors()
        context = {
            "brand": brand,
            "colors": colors,
            "contrasts": contrasts(colors),
            "fonts": FONTS,
            "logo": logo,
            "logo_image": next((each for each in images if logo and each.name == logo.image), None),
            "logo_heights": LOGO_HEIGHTS,
            "images": images,
            "max_text": MAX_TEXT,
            "overrides": {
                key: (name, self.settings.globals[name])
                for key, name in GLOBALS.items()
                if name in self.settings.globals
            },
            "is_made_up": is_made_up,
            "sender": self.settings.sender,
            "starter_sender": STARTER_SENDER,
            "mails": mails,
            "locales": locales,
            "frames": [Frame(mail, locale, sample, scheme) for scheme in ("light", "dark")],
            "preview": self.previews.get(mail, locale, sample, drafts) if mail else None,
        }
        return render(request, "brand/pages/brand.html", context)

    def change(self, request: Request, form: Form) -> Response:
        """A value that is wrong may only be half typed, so it is answered beside its field."""
        drafts = self.drafts.of(page_of(request))
        step = Step(self.folders, drafts)
        before = Brand.of(self.project, step.files, with_mails=form["key"] in ROLES, unsaved=drafts)
        value = " ".join(CONTROL_CHARACTERS.sub("", form["value"]).split())
        try:
            after = self._changed(before, form["key"], value[:MAX_TEXT], gettext_for(request))
        except CourrielError as error:
            return step.response(problem=told(request, error))
        for name, text in after.texts.items():
            if text != before.texts[name]:
                step.write(self.project.path(name), text)
        self.drafts.replace(page_of(request), step.drafts_after())
        return step.response()

    def _changed(self, brand: Brand, key: str, value: str, _: Callable[..., str]) -> Brand:
        if key in ROLES:
            if not (color := as_hex(value) or as_hex(f"#{value}")):
                raise CourrielError(_("Write a colour as #4f46e5."))
            chosen = from_brand_color(color, brand.colors()) if key == "button" else {key: color}
            for role, each in chosen.items():
                brand = brand.with_color(role, each)
            return brand
        if key in GLOBALS and not value:
            raise CourrielError(_("Every mail shows this, so it cannot be empty."))
        if key == "help_url":
            if not (link := _as_link(value)):
                raise CourrielError(_("Write a web address or an e-mail address."))
            return brand.with_text(key, link)
        if key in GLOBALS:
            return brand.with_text(key, value)
        if key == "font" and value in FONTS:
            return brand.with_font(FONTS[value])
        if key == "shows_name":
            return brand.with_name_shown(value == "true")
        logo, (least, most) = brand.logo(), LOGO_HEIGHTS
        if key == "logo_height" and logo:
            if not value.isdecimal() or not least <= int(value) <= most:
                raise CourrielError(_("Choose from %(least)s to %(most)s.", least=least, most=most))
            return brand.with_logo(logo.image, self._ratio(logo.image, _), int(value))
        return brand.with_logo(value, self._ratio(value, _)) if key == "logo" else brand

    def _ratio(self, name: str, _: Callable[..., str]) -> float:
        for image in images_of(self.project, self.folders):
            if image.name == name:
                return image.width / image.height if image.width and image.height else 1
        raise CourrielError(_("There is no image %(name)s.", name=name))


def _one_of(asked: str | None, choices: list[str]) -> str:
    return asked if asked and asked in choices else next(iter(choices), "")


def _as_link(typed: str) -> str | None:
    """People leave out the `https://` or the `mailto:`."""
    if address := _MAIL_ADDRESS.fullmatch(typed):
        return f"mailto:{address[1]}"
    if page := _WEB_ADDRESS.fullmatch(typed):
        return typed if page[1] else f"https://{typed}"
    return None
