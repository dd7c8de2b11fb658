"""Running every check on a mail, in every locale and with every sample."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from courriel.checks import clients, links, markup, references, text_part
from courriel.checks.contrast import low_contrast, paints
from courriel.checks.excerpts import read_excerpts
from courriel.checks.findings import CHECK_IDS, Finding
from courriel.checks.rendered import Rendered, inbox_findings
from courriel.checks.support import unsupported_features, unsupported_images
from courriel.checks.translations import translation_findings
from courriel.checks.untranslated import untranslated_text
from courriel.english import English, as_reason, joined
from courriel.errors import CourrielError, SettingsError, TemplateError, did_you_mean, location
from courriel.i18n.languages import available_locales
from courriel.project.files import Files
from courriel.project.mails import SUBJECT_FILE, TEXT_FILE, BodyFormat, MailFiles
from courriel.rendering.jinja.failures import MissingVariableError
from courriel.rendering.limits import RunawayError
from courriel.rendering.outline import outline
from courriel.rendering.renderer import Renderer
from courriel.rendering.sources import Usage, usages_by_part
from courriel.rendering.syntax import GETTEXT_SIGNATURES

_Usages = dict[Path, Usage | None]

_FATAL = ("render", "unknown-element", "unknown-block", "broken-catalog")


class Checker:
    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer
        self._settings, self._project = renderer.settings, renderer.project
        for id in set(self._settings.ignore_checks).difference(CHECK_IDS):
            hint = did_you_mean(id, CHECK_IDS) or English("Remove it.")
            message = English("ignore_checks names %(name)r, which is not a check", name=id)
            raise SettingsError(message, hint=hint)

    def mails(self) -> list[str]:
        """Every mail. Having none is an error, or a wrong folder would pass every check."""
        names = self._project.mails()
        if not names:
            raise TemplateError(
                English("there is no mail in %(path)s", path=location(self._project.root)),
                hint=English("Run `courriel init`, or correct the templates setting."),
            )
        return names

    def mail(self, name: str, files: Files | None = None) -> list[Finding]:
        files = files or Files()
        parts, by_part = self._parts(name, files)
        html = {} if parts.body is BodyFormat.TEXT else by_part.get(parts.body.value, {})
        text = by_part.get(TEXT_FILE, {})
        every = by_part.get(SUBJECT_FILE, {}) | text | html
        locales = available_locales(self._settings)
        is_translated = len(locales) > 1 or any(
            not GETTEXT_SIGNATURES.keys().isdisjoint(each.words) for each in _parsed(every)
        )

        findings = translation_findings(self._settings, list(every), files)
        findings += self._source_findings(by_part, files)
        reported = {finding.message for finding in findings}
        inputs = {each.path: each.data for each in _parsed(html | text)}
        for result in self._renders(name, parts, locales, inputs, files):
            if isinstance(result, Finding):
                findings.append(result)
                continue
            findings += inbox_findings(result)
            findings += links.unusable_links(result)
            findings += links.missing_images(result)
            findings += (f for f in unsupported_images(result) if f.message not in reported)
            if result.mail.locale != locales[0]:
                continue  # a translation changes words only, so the rest would come out the same
            findings += self._design_findings(result, files)
            if html and text:
                findings += text_part.links_not_in_text(result)
                findings += text_part.variables_not_in_text(result, _parsed(html), _parsed(text))

        ignored = {*self._settings.ignore_checks, *(() if is_translated else ["untranslated-text"])}
        return distinct(finding for finding in findings if finding.id not in ignored)

    def ensure(self) -> None:
        """Raise if a mail cannot render. A missing translation or a poor look does not raise."""
        locales, files = available_locales(self._settings), Files()
        found: list[Finding] = []
        for name in self.mails():
            parts, by_part = self._parts(name, files)
            renders = self._renders(name, parts, locales, {}, files, needs_sample=False)
            found += (result for result in renders if isinstance(result, Finding))
            found += self._source_findings(by_part, files)
        failures = distinct(finding for finding in found if finding.id in _FATAL)
        if failures:
            first, others = failures[0], len(failures) - 1
            more = English("`courriel check` lists %(count)s more.", count=others)
            hint = joined([first.hint, more if others else ""])
            raise TemplateError(first.message, path=first.path, line=first.line, hint=hint)

    def _parts(self, name: str, files: Files) -> tuple[MailFiles, dict[str, _Usages]]:
        try:
            return self._project.mail_files(name, files), usages_by_part(self._project, name, files)
        except TemplateError:  # rendering reports a name that is refused, or a file it cannot read
            return MailFiles(BodyFormat.MJML, has_text=False), {}

    def _source_findings(self, by_part: dict[str, _Usages], files: Files) -> Iterator[Finding]:
        """The findings that need no render. They also cover branches that no sample takes."""
        for file, usages in by_part.items():
            is_markup = file not in (SUBJECT_FILE, TEXT_FILE)
            if all(usages.values()):
                yield from references.unknown_blocks(_parsed(usages))
            for path, used in usages.items():
                yield from _template_findings(files.seen[path] or b"", path, is_markup)
                if used:
                    yield from references.missing_files(used, self._project, files)

    def _design_findings(self, rendered: Rendered, files: Files) -> Iterator[Finding]:
        painted = paints(rendered)
        yield from low_contrast(rendered, painted)
        yield from clients.dropped_by_gmail(rendered)
        yield from clients.text_lost_in_the_dark(rendered, painted, self._settings, files)
        yield from clients.images_lost_in_the_dark(rendered, painted, self._settings, files)
        if rendered.document:
            yield from markup.misplaced_mjml(rendered.document)
            yield from markup.incomplete_elements(rendered.document)
            yield from markup.ignored_attributes(rendered.document)
        else:
            yield from markup.mjml_in_html(rendered)

    def _renders(
        self,
        name: str,
        parts: MailFiles,
        locales: list[str],
        inputs: dict[Path, bytes],
        files: Files,
        *,
        needs_sample: bool = True,
    ) -> Iterator[Rendered | Finding]:
        folder = self._project.path(name)
        body = folder / parts.body.value
        try:
            samples = self._project.samples(name)
        except TemplateError as error:
            yield Finding.of("render", error, folder)
            return
        for sample in samples or ["default"]:
            sample_path = self._project.sample_path(name, sample)
            context = None
            for locale in locales:
                label = _label(sample, None if locale == locales[0] else locale)
                try:
                    if context is None:
                        context = self._project.sample(name, sample, files)
                    translator = self._renderer.translator(name, locale, files)
                    if locale != locales[0] and translator.locale == locales[0]:
                        continue  # not translated yet, so it is the mail that was just checked
                    mail, document = self._renderer.render_with_document(
                        name, context, files, translator
                    )
                except CourrielError as error:
                    if samples or needs_sample or not isinstance(error, MissingVariableError):
                        finding = Finding.of("render", error, body)
                        if finding.path.suffix not in (".po", ".json"):
                            message = joined([as_reason(finding.message), label], "")
                            finding = replace(finding, message=message)
                        yield finding
                    if isinstance(error, RunawayError):
                        return  # each further try would take as long
                else:
                    with_sample = inputs | {sample_path: files.seen[sample_path] or b""}
                    yield Rendered(mail, document, context, body, with_sample, label)


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """In the order of files and lines, with one finding where several renders made the same."""
    first: dict[tuple[object, ...], Finding] = {}
    for finding in findings:
        # These messages quote the sample or the locale, and so differ for one and the same fault.
        varies = finding.id in ("long-subject", "gmail-clip", "link-not-in-text")
        # Reading a file and rendering it can meet the same error, and give it different ids.
        kind = "fatal" if finding.id in _FATAL else (finding.id, "" if varies else finding.message)
        first.setdefault((finding.path, finding.line, kind), finding)
    return sorted(first.values(), key=lambda finding: (finding.path, finding.line, finding.id))


@lru_cache(maxsize=4096)
def _template_findings(data: bytes, path: Path, html: bool) -> tuple[Finding, ...]:
    try:
        excerpts = read_excerpts(outline(data, path), html=html)
    except TemplateError as error:
        return (Finding.of("render", error, path),)
    return (
        *markup.unknown_mjml(excerpts),
        *markup.html_images_without_alt(excerpts),
        *untranslated_text(excerpts),
        *links.unencoded_values(excerpts),
        *unsupported_features(excerpts),
    )


def _parsed(usages: _Usages) -> list[Usage]:
    return [each for each in usages.values() if each]


def _label(sample: str, locale: str | None) -> str:
    name = English("sample %(name)s", name=sample) if sample != "default" else ""
    return English(" (%(label)s)", label=joined([name, locale], ", ")) if name or locale else ""
