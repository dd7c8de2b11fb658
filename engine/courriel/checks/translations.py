"""Findings on translations: missing, fuzzy, broken or badly spaced."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from courriel.checks.findings import Finding
from courriel.errors import TemplateError
from courriel.i18n.locales import catalog_paths
from courriel.project.files import Files
from courriel.settings import Settings
from courriel.translating.extract import Use, uses_in
from courriel.translating.faults import SPACING
from courriel.translating.review import LocaleCatalogs, load_language


def translation_findings(
    settings: Settings, sources: Sequence[Path], files: Files
) -> list[Finding]:
    """For the strings of these templates, in every locale that has a catalog."""
    uses: list[Use] = []
    for path in sources:
        with suppress(TemplateError):  # rendering reports it
            uses += uses_in(files.read(path) or b"", path)
    findings = []
    paths = catalog_paths(settings)
    for locale, path in paths.items():
        try:
            language = load_language(settings, locale, paths, files)
        except TemplateError as error:
            findings.append(Finding.of("broken-catalog", error, path))
            continue
        if language:
            findings += [finding for use in uses for finding in _findings(use, language)]
    return list(dict.fromkeys(findings))


def _findings(use: Use, language: LocaleCatalogs) -> Iterator[Finding]:
    verdict = language.review(use.source, use.counters)
    if verdict.state == "translated" and not verdict.problems:
        return
    entry = verdict.entry
    path, line = (verdict.catalog.path, entry.line) if entry else (use.path, use.line)
    text = " ".join(use.source.singular.split())
    quoted = repr(text if len(text) <= 60 else f"{text[:59]}…")
    subject = f"the {verdict.catalog.locale} translation of {quoted}"
    if verdict.state == "missing":
        is_partial = entry and any(entry.translations)
        message = f"{subject} {'lacks a plural form' if is_partial else 'is missing'}"
        hint = "Translate it in the studio" + ("." if entry else ", or run `courriel i18n update`.")
        yield Finding("missing-translation", "error", path, line, message, hint)
    elif verdict.state == "fuzzy":
        hint = "Review it in the studio, or remove its fuzzy flag. Until then it is not used."
        yield Finding("fuzzy-translation", "error", path, line, f"{subject} is fuzzy", hint)
    else:
        for problem in verdict.problems:
            form = f", form {problem.form}" if use.source.plural else ""
            hint = "The studio fixes it in one click." if problem.id == SPACING else "Correct it."
            message = f"{subject}{form}: {problem.message}"
            yield Finding(problem.id, problem.level, path, line, message, hint)
