"""The one render path, shared by apps, the studio and `courriel check`."""

import re
from typing import Any
from zoneinfo import ZoneInfo

from courriel.errors import TemplateError
from courriel.i18n.languages import require_catalogs
from courriel.i18n.locales import source_locale
from courriel.i18n.translator import Translator
from courriel.mail import Mail
from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.rendering.assets import asset
from courriel.rendering.context import context_variables
from courriel.rendering.jinja.failures import explain
from courriel.rendering.jinja.loader import Loader
from courriel.rendering.jinja.sandbox import MailPart, Sandbox
from courriel.rendering.jinja.tag_lines import drop_tag_lines
from courriel.rendering.language import mail_translator
from courriel.rendering.mjml.compiler import Document, DocumentLanguage, compile_mjml
from courriel.rendering.state import RenderState, current
from courriel.settings import Settings


class Renderer:
    """Renders the mails of one project, from any thread, always from the current files."""

    def __init__(self, settings: Settings) -> None:
        require_catalogs(settings)
        self.settings = settings
        self.project = Project(settings)
        loader = Loader(self.project)
        values = {"asset": lambda name: asset(self.project, settings.asset_url, name)}
        values |= settings.globals
        self._sandboxes = {part: Sandbox(part, loader, values) for part in MailPart}

    def render(
        self,
        name: str,
        context: Any = None,
        *,
        locale: str | None = None,
        timezone: str | ZoneInfo | None = None,
        files: Files | None = None,
        translator: Translator | None = None,
    ) -> Mail:
        files = files or Files()
        translator = translator or self.translator(name, locale, files)
        return self.render_with_document(name, context, files, translator, timezone)[0]

    def translator(self, name: str, locale: str | None, files: Files) -> Translator:
        self.project.folder(name)  # it refuses what is no mail's name
        return mail_translator(self.settings, self.project, name, locale, files)

    def render_with_document(
        self,
        name: str,
        context: Any,
        files: Files,
        translator: Translator,
        timezone: str | ZoneInfo | None = None,
    ) -> tuple[Mail, Document]:
        self.project.require(name, files)
        state = RenderState(files, translator, _zone(timezone or self.settings.timezone))
        variables = {"locale": translator.locale, "dir": translator.direction}
        for key, value in context_variables(context).items():
            variables[key] = state.rereadable(value)
        token = current.set(state)
        try:
            with state.budget:
                subject, mjml, text = (self._render_part(name, p, variables) for p in MailPart)
        finally:
            current.reset(token)

        subject = re.sub("[ \t]+", " ", subject).strip(" ")
        if not subject:
            path = self.project.path(f"{name}/{MailPart.SUBJECT.value}")
            raise TemplateError("the subject is empty", path=path, line=1)
        language = DocumentLanguage(
            tag=translator.locale,
            direction=translator.direction,
            is_source=translator.locale == source_locale(self.settings.default_locale),
        )
        start = self.project.path(f"{name}/{MailPart.HTML.value}")
        document = compile_mjml(mjml, self.project.root, start, language)
        mail = Mail(
            template=name,
            locale=translator.locale,
            subject=subject,
            html=document.html,
            text=drop_tag_lines(text).strip("\n"),
            preheader=document.preheader,
            images=tuple(image for id, image in state.images.items() if id in document.html),
        )
        return mail, document

    def _render_part(self, name: str, part: MailPart, variables: dict[str, Any]) -> str:
        sandbox, start = self._sandboxes[part], f"{name}/{part.value}"
        try:
            return sandbox.get_template(start).render(variables)
        except Exception as error:
            known = [*variables, *sandbox.globals]
            explained = explain(error, self.project, self.project.path(start), known)
            if explained is error:
                raise
            raise explained from error


def _zone(timezone: str | ZoneInfo) -> ZoneInfo:
    try:
        return ZoneInfo(str(timezone))
    except (KeyError, ValueError, OSError):
        raise TemplateError(
            f"{timezone!r} is not a time zone", hint="Use a name such as 'Europe/Paris'."
        ) from None
