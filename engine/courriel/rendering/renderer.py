"""The one render path, shared by apps, the studio and `courriel check`."""

import re
from dataclasses import replace
from typing import Any, NoReturn
from zoneinfo import ZoneInfo

from courriel.english import English
from courriel.errors import TemplateError
from courriel.i18n.languages import require_catalogs
from courriel.i18n.locales import source_locale
from courriel.i18n.translator import Translator
from courriel.mail import Mail
from courriel.project.files import Files
from courriel.project.mails import SUBJECT_FILE, TEXT_FILE, MailFiles, Project
from courriel.project.samples import Sample
from courriel.rendering import stand_ins
from courriel.rendering.app_filters import app_filters
from courriel.rendering.assets import asset
from courriel.rendering.context import context_variables
from courriel.rendering.jinja.failures import MissingVariableError, explain
from courriel.rendering.jinja.loader import Loader
from courriel.rendering.jinja.sandbox import MailPart, Sandbox
from courriel.rendering.jinja.tag_lines import drop_tag_lines
from courriel.rendering.language import mail_translator
from courriel.rendering.mjml.compiler import Document, DocumentLanguage, compile_mjml
from courriel.rendering.state import RenderState, current
from courriel.rendering.text import html_to_text, preheader_of
from courriel.settings import Settings

_SPACES = re.compile("[ \t]{2,}|\t")
_MARKDOWN_FILE = MailPart.MARKDOWN.value


class Renderer:
    """Renders the mails of one project, from any thread, always from the current files."""

    def __init__(self, settings: Settings) -> None:
        require_catalogs(settings)
        self.settings = settings
        self.project = Project(settings)
        filters = app_filters(settings)
        loader = Loader(self.project, filters)
        values = {"asset": lambda name: asset(self.project, settings.asset_url, name)}
        values |= settings.globals
        # There is one sandbox for each of a mail's files, under that file's name.
        self._sandboxes = {part.value: Sandbox(part, loader, values, filters) for part in MailPart}

    def render(
        self,
        name: str,
        context: Any = None,
        *,
        locale: str | None = None,
        timezone: str | ZoneInfo | None = None,
        files: Files | None = None,
        translator: Translator | None = None,
        unsubscribe_url: str | None = None,
    ) -> Mail:
        files = files or Files()
        translator = translator or self.translator(name, locale, files)
        return self.render_with_document(
            name, context, files, translator, timezone, unsubscribe_url
        )[0]

    def subject(self, name: str, context: Any, *, locale: str | None, files: Files) -> str:
        """Render only the subject, which takes far less time than the whole mail."""
        state = RenderState(
            files, self.translator(name, locale, files), _zone(self.settings.timezone)
        )
        with state:
            return self._subject(name, _variables(context, state))

    def translator(self, name: str, locale: str | None, files: Files) -> Translator:
        self.project.folder(name)  # raises an error if this cannot be the name of a mail
        return mail_translator(self.settings, self.project, name, locale, files)

    def render_with_document(
        self,
        name: str,
        context: Any,
        files: Files,
        translator: Translator,
        timezone: str | ZoneInfo | None = None,
        unsubscribe_url: str | None = None,
    ) -> tuple[Mail, Document | None]:
        """The mail and its compiled MJML, which is `None` for a mail that has no MJML."""
        parts = self.project.require(name, files)
        zone = _zone(timezone or self.settings.timezone)

        if not isinstance(context, Sample):
            state = RenderState(files, translator, zone)
            return self._render(name, parts, context, unsubscribe_url, state)

        def render(link: str | None) -> tuple[Mail, Document | None]:
            return self._render(name, parts, context, link, RenderState(files, translator, zone))

        # An app's call would bring the link to unsubscribe and the attachments. A sample cannot.
        is_list_mail = stand_ins.names_unsubscribe_url(self.project, name, parts, files)
        if is_list_mail and "unsubscribe_url" not in self.settings.globals:
            unsubscribe_url = unsubscribe_url or stand_ins.UNSUBSCRIBE_URL
        try:
            mail, document = render(unsubscribe_url)
        except MissingVariableError as error:
            if error.name != "unsubscribe_url":
                raise
            mail, document = render(stand_ins.UNSUBSCRIBE_URL)  # its layout needs the link
        images = stand_ins.sample_images(self.project, name, mail.html, files)
        return replace(mail, images=(*mail.images, *images)), document

    def _render(
        self,
        name: str,
        parts: MailFiles,
        context: Any,
        unsubscribe_url: str | None,
        state: RenderState,
    ) -> tuple[Mail, Document | None]:
        body, variables = parts.body.value, _variables(context, state)
        if unsubscribe_url:
            variables.setdefault("unsubscribe_url", unsubscribe_url)
        with state:
            subject = self._subject(name, variables)
            markup_part, markup = self._markup(name, body, subject, variables)
            text = self._run(name, TEXT_FILE, variables) if parts.has_text else ""

        translator = state.translator
        is_source = translator.locale == source_locale(self.settings.default_locale)
        language = DocumentLanguage(translator.locale, translator.direction, is_source)
        start = self.project.path(f"{name}/{body}")
        html, preheader, document = "", "", None
        if markup_part is MailPart.MJML:
            document = compile_mjml(markup, self.project.root, start, language)
            html, preheader = document.html, document.preheader
        elif markup_part is MailPart.HTML:
            # Imported here, so that other mails do not wait 10 ms for the CSS libraries.
            from courriel.rendering.html_body import finish_html

            html = finish_html(markup, self.project.root, start, language)
            preheader = preheader_of(html)

        text = drop_tag_lines(text).strip("\n") or html_to_text(html)
        if not html and not text.strip():
            raise TemplateError(English("the mail has no text, and no HTML"), path=start, line=1)
        images = tuple([image for id, image in state.images.items() if id in html])
        return Mail(name, translator.locale, subject, html, text, preheader, images), document

    def _subject(self, name: str, variables: dict[str, Any]) -> str:
        subject = _SPACES.sub(" ", self._run(name, SUBJECT_FILE, variables)).strip(" ")
        if not subject:
            path = self.project.path(f"{name}/{SUBJECT_FILE}")
            raise TemplateError(English("the subject is empty"), path=path, line=1)
        return subject

    def _markup(
        self, name: str, body: str, subject: str, variables: dict[str, Any]
    ) -> tuple[MailPart | None, str]:
        """The body after Jinja, and whether that is MJML or HTML."""
        if body == TEXT_FILE:
            return None, ""
        if body != _MARKDOWN_FILE:
            return self._sandboxes[body].part, self._run(name, body, variables)

        # Imported here, so that other mails do not wait 25 ms for Markdown's parser.
        from courriel.rendering.markdown_layout import MarkdownInLayout

        start, layout = f"{name}/{body}", self.project.markdown_layout
        part = MailPart.HTML if layout.lower().endswith(".html") else MailPart.MJML
        try:
            if current.get().files.read(self.project.path(layout)) is None:
                hint = English("Add it, or correct the markdown_layout setting.")
                raise TemplateError(
                    English("there is no %(layout)s to set this Markdown in", layout=layout),
                    hint=hint,
                )
            markdown = self._sandboxes[body].get_template(start)
            page = self._sandboxes[part.value].get_template(layout)
            return part, MarkdownInLayout(markdown, page, subject).render(variables)
        except Exception as error:
            self._raise_explained(error, start, variables)

    def _run(self, name: str, file: str, variables: dict[str, Any]) -> str:
        start = f"{name}/{file}"
        try:
            return self._sandboxes[file].get_template(start).render(variables)
        except Exception as error:
            self._raise_explained(error, start, variables)

    def _raise_explained(self, error: Exception, start: str, variables: dict[str, Any]) -> NoReturn:
        known = [*variables, *self._sandboxes[TEXT_FILE].globals]
        explained = explain(error, self.project, self.project.path(start), known)
        if explained is error:
            raise error
        raise explained from error


def _variables(context: Any, state: RenderState) -> dict[str, Any]:
    variables = {"locale": state.translator.locale, "dir": state.translator.direction}
    for key, value in context_variables(context).items():
        variables[key] = state.rereadable(value)
    return variables


def _zone(timezone: str | ZoneInfo) -> ZoneInfo:
    try:
        return ZoneInfo(str(timezone))
    except (KeyError, ValueError, OSError):
        raise TemplateError(
            English("%(timezone)r is not a time zone", timezone=timezone),
            hint=English("Use a name such as 'Europe/Paris'."),
        ) from None
