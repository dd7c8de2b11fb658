"""Findings on translations: missing, fuzzy, broken, badly spaced or against the glossary."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from courriel.checks.findings import Finding
from courriel.english import English, joined
from courriel.errors import TemplateError
from courriel.i18n.languages import catalog_paths, on_offer
from courriel.i18n.po import CatalogEntry
from courriel.i18n.source import Source
from courriel.project.files import Files
from courriel.rendering.marked import Use, readable_uses
from courriel.settings import Settings
from courriel.translating.faults import SPACING, Users
from courriel.translating.glossary import Glossary, glossary_or_empty
from courriel.translating.review import LocaleCatalogs, TranslationState, load_language
from courriel.translating.stand_ins import STAND_INS
from courriel.translating.terms import GLOSSARY_TERM, glossary_faults

_HINTS = {
    SPACING: English("The studio fixes it in one click."),
    GLOSSARY_TERM: English("Follow the glossary, or add this wording to it."),
}


def translation_findings(
    settings: Settings, sources: Sequence[Path], files: Files
) -> list[Finding]:
    """For the strings of these templates, in every locale that is on offer."""
    uses = readable_uses(sources, files)
    glossary, errors = glossary_or_empty(settings, files)
    findings = [
        replace(Finding.of("broken-glossary", error, glossary.path), level="warning")
        for error in errors
    ]
    paths = catalog_paths(settings)
    for locale in on_offer(paths, settings.languages):
        try:
            language = load_language(settings, locale, paths, files)
        except TemplateError as error:
            findings.append(Finding.of("broken-catalog", error, paths[locale]))
            continue
        if language:
            findings += [finding for use in uses for finding in _findings(use, language, glossary)]
    return list(dict.fromkeys(findings))


def _findings(use: Use, language: LocaleCatalogs, glossary: Glossary) -> Iterator[Finding]:
    assessment = language.review(use.source, Users(use.counters))
    entry, is_translated = assessment.entry, assessment.state is TranslationState.TRANSLATED
    is_markdown = is_translated and use.path.suffix == ".md"
    markdown_fault = _markdown_fault(use.source, entry) if is_markdown and entry else None
    faults = assessment.faults
    # The glossary is held only against the locale's own catalog. A parent's catalog is checked
    # under the parent's locale, and another package's wording is not ours to correct.
    if entry and assessment.catalog is language.catalogs[0]:
        faults += (*glossary_faults(glossary, use.source, entry.translations, language.locale),)
    if is_translated and not faults and not markdown_fault:
        return
    if not entry and use.source.singular in STAND_INS:
        return
    path, line = (assessment.catalog.path, entry.line) if entry else (use.path, use.line)
    text = " ".join(use.source.singular.split())
    quoted = repr(text if len(text) <= 60 else f"{text[:59]}…")
    subject = English(
        "the %(locale)s translation of %(quoted)s", locale=assessment.catalog.locale, quoted=quoted
    )
    if markdown_fault:
        hint = English(
            "Keep the links and the emphasis of the source, with no space inside their marks."
        )
        message = joined([subject, markdown_fault])
        yield Finding("translation-markup", "warning", path, line, message, hint)
    if assessment.state is TranslationState.MISSING:
        is_partial = entry and any(entry.translations)
        message = joined(
            [subject, English("lacks a plural form") if is_partial else English("is missing")]
        )
        hint = English("Translate it in the studio.")
        if not entry:
            hint = English("Translate it in the studio, or run `courriel i18n update`.")
        yield Finding("missing-translation", "error", path, line, message, hint)
    elif assessment.state is TranslationState.FUZZY:
        hint = English(
            "Review it in the studio, or remove its fuzzy flag. Until then it is not used."
        )
        message = English("%(subject)s is fuzzy", subject=subject)
        yield Finding("fuzzy-translation", "error", path, line, message, hint)
    else:
        for fault in faults:
            is_of_form = use.source.plural and fault.id != GLOSSARY_TERM
            form = English("form %(number)s", number=fault.form) if is_of_form else ""
            hint = _HINTS.get(fault.id, English("Correct it."))
            message = joined([joined([subject, form], ", "), fault.message], English(": "))
            yield Finding(fault.id, fault.level, path, line, message, hint)


def _markdown_fault(source: Source, entry: CatalogEntry) -> str | None:
    from courriel.rendering.markdown import elements_of  # late, since few mails are in Markdown

    allowed = elements_of(*source.texts)
    for form in filter(None, entry.translations) if allowed else ():
        if not elements_of(form) <= allowed:
            return English("has Markdown that its source lacks, so all of it will show as text")
        if not any(elements_of(form) >= elements_of(text) for text in source.texts):
            return English("loses a link or an emphasis")
    return None
